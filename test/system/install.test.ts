import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folderWith, ROOT } from "../support/cli.ts";
import { inFull } from "../support/size.ts";

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

const FILES = {
  "package.json": '{ "private": true, "type": "module" }',
  "automaton.ts": `import { synchronous } from "ringleader";
export default synchronous<{ send: number | null; status: "unknown" | "leader" }, number>({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: (state) => state.send,
  trans(state, [seen], { uid }) {
    state.send = seen != null && seen > uid ? seen : null;
    if (seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});`,
  "spec.ts": `import { invariant, rings, spec, terminates } from "ringleader";
import automaton from "./automaton.ts";
export default spec({
  name: "mine",
  automaton,
  scope: rings({ maxNodes: 4 }),
  properties: [
    invariant("one leader", ({ outputs }) => outputs.filter((o) => o.status === "leader").length <= 1),
    // @ts-expect-error the types reach the predicate, so a misspelt field is refused
    invariant("typed", ({ states }) => states[0].sent === undefined),
    terminates(),
  ],
});`,
  "spec.test.ts": `import { testSpec } from "ringleader/vitest";
import spec from "./spec.ts";
testSpec(spec);`,
};

function packed() {
  const folder = folderWith();
  // The build is already there, and making it again would pull it from under the other tests.
  const args = ["pack", "--ignore-scripts", "--json", "--pack-destination", folder];
  const copy = folderWith();
  execFileSync("cp", ["-r", ..."package.json README.md LICENSE dist specs docs examples".split(" "), copy], {
    cwd: ROOT,
  });
  execFileSync("npm", ["pkg", "delete", "scripts.prepare"], { cwd: copy });
  const [{ filename }] = JSON.parse(execFileSync("npm", args, { cwd: copy, encoding: "utf8" }));
  return join(folder, filename);
}

test.for([["npm pack", packed], ...inFull(["a git URL", () => `git+${pathToFileURL(ROOT)}`])])(
  "installed from %s, it works in an empty folder",
  { timeout: 900_000 },
  ([, source]) => {
    const cwd = folderWith(FILES);
    const run = (command, ...args) => {
      const { status, stdout, stderr } = spawnSync(command, args, {
        cwd,
        encoding: "utf8",
        env: { ...process.env, NO_COLOR: "1" },
      });
      expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
      return stdout;
    };
    const installed = (bin, ...args) => run(join(cwd, "node_modules/.bin", bin), ...args);
    run(
      "npm",
      "install",
      source(),
      ...["vitest", "typescript"].map((name) => `${name}@${devDependencies[name]}`),
    );

    expect(installed("ringleader", "check", "lcr")).toContain("lcr: holds");
    expect(installed("ringleader", "check", "spec.ts")).toContain("mine: holds");
    expect(
      JSON.parse(installed("ringleader", "grade", "lcr", "automaton.ts", "--json")).submissions,
    ).toMatchObject([{ status: "passed" }]);
    installed("ringleader", "run", "yoyo", "--graph", "1-3 2-3", "--html", "run.html");
    expect(readFileSync(join(cwd, "run.html"), "utf8")).toContain('type="range"');
    const flags = "--noEmit --strict --module nodenext --target es2023 --allowImportingTsExtensions".split(
      " ",
    );
    installed("tsc", ...flags, "spec.ts");
    expect(installed("vitest", "run")).toMatch(/Tests +3 passed/);

    expect(existsSync(join(cwd, "node_modules/bullmq"))).toBe(false);
    installed("ringleader", "check", "lcr", "--checkpoint", "lcr.json");
    // The address is refused once the queue has loaded, so nothing is connected to.
    const withQueue = (...args) => {
      const bin = join(cwd, "node_modules/.bin/ringleader");
      const { status, stdout, stderr } = spawnSync(bin, [...args, "--redis", "nowhere"], {
        cwd,
        encoding: "utf8",
      });
      expect(status).toBe(2);
      return stdout + stderr;
    };
    const [, packages] = /run: npm install (.*)/.exec(withQueue("worker"));
    expect(withQueue("check", "lcr")).toContain(`npm install ${packages}`);
    run("npm", "install", ...packages.split(" "));
    expect(withQueue("worker")).toContain("--redis takes redis://");
  },
);
