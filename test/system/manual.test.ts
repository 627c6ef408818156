import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bin, folderWith, ROOT } from "../support/cli.ts";
import { FENCE, PAGES, read } from "../support/pages.ts";

/** A block whose first line is a comment such as `// spec.ts` is that file. */
function blocksOf(page) {
  return [...read(page).matchAll(FENCE)].map(([, language, text]) => ({
    language,
    text,
    file: /^\/\/ ([\w.-]+\.\w+)\n/.exec(text)?.[1],
  }));
}

/** A reader's own folder, with the packages installed. */
function project(files = {}) {
  const folder = folderWith({ "package.json": '{ "type": "module" }', ...files });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/ringleader"));
  for (const name of ["fast-check", "immer", "ts-pattern", "vitest"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));
  }
  return folder;
}

/**
 * What a command prints. This `npx` starts at once, and never downloads anything. It lifts Vitest's limit of five
 * seconds a test, which a busy machine can pass.
 */
async function shell(command, cwd) {
  const script = `exec 2>&1
    npx() {
      name=$1; shift
      case $name in
        ringleader) "$BIN" "$@" ;;
        vitest) "$TOOLS/vitest" "$@" --testTimeout 600000 ;;
        *) "$TOOLS/$name" "$@" ;;
      esac
    }
    ${command}`;
  const env = { PATH: process.env.PATH, NO_COLOR: "1", BIN: bin(), TOOLS: join(ROOT, "node_modules/.bin") };
  const child = spawn("sh", ["-c", script], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  const [chunks] = await Promise.all([child.stdout.setEncoding("utf8").toArray(), once(child, "close")]);
  // On a slow machine a check takes long enough to report its progress, or to warn of a long wait.
  return chunks.join("").replace(/^[\w-]+: (\d+%, |this scope has ).*\n/gm, "");
}

/** Any time will do. "…" stands for any lines where it is alone on one, and otherwise for part of a line. */
function patternFor(transcript) {
  const source = transcript
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\d+\\\.\d\d s\b/g, "[\\d.]+ s")
    .replace(/^…\n/gm, "(?:.*\\n)*?")
    .replaceAll("…", ".*");
  return new RegExp(`^${source}$`);
}

const withTranscripts = PAGES.filter((page) => blocksOf(page).some(({ language }) => language === "console"));

test.each(withTranscripts)("the commands in %s print what it shows", async (page) => {
  const folder = project();
  for (const { language, text, file } of blocksOf(page)) {
    if (file) writeFileSync(join(folder, file), text);
    if (language !== "console") continue;
    for (const entry of text.split(/^\$ /m).slice(1)) {
      const [, command, shown] = /^(.*?)\n(.*)$/s.exec(entry);
      const printed = await shell(command, folder);
      // Compared as text only on a mismatch, for the sake of the diff.
      if (!patternFor(shown).test(printed)) expect(printed, command).toBe(shown);
    }
  }
});

test("the examples type-check, under the tutorial's tsconfig.json", async () => {
  const files = {};
  for (const page of PAGES) {
    for (const [place, { language, text, file }] of blocksOf(page).entries()) {
      if (file === "tsconfig.json") files[file] = text;
      if (language !== "ts" || text.includes("// …")) continue;
      expect(
        file,
        `a TypeScript block in ${page} needs a file name, or "// …" if it is a part`,
      ).toBeDefined();
      // A page may give a file twice, and both versions are checked.
      files[`${page}/${place}-${file}`] = files[`${page}/${file}`] = text;
    }
  }
  expect(
    await shell(`node ${JSON.stringify(join(ROOT, "node_modules/typescript/bin/tsc"))}`, project(files)),
  ).toBe("");
});
