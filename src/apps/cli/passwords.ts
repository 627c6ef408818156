import type { Command } from "commander";

/** A server's URL in the wrong place on the command line would be echoed in an error, password and all. */
export function hidingPasswords(program: Command): Command {
  return program
    .configureOutput({ outputError: (text, write) => write(text.replace(/:\/\/.*@/, "://…@")) })
    .hook("preAction", (_, command) => {
      const { redis, ...others } = command.opts();
      if ([...command.args, ...Object.values(others)].some((word) => /^rediss?:\/\//i.test(String(word))))
        command.error("error: a server's URL goes after --redis");
    });
}
