import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { inBuild } from "./build.ts";
import { folderWith, ROOT } from "./cli.ts";

/** The source of a spec on rings of up to two nodes, whose `receive` runs a statement at node 2. */
export function specWith(statement: string, properties = "terminates()", more = ""): string {
  return `import { asynchronous, given, invariant, maxMessages, rings, spec, terminates } from "ringleader";
export default spec({ name: "endless", scope: rings({ maxNodes: 2 }), automaton: asynchronous({
  start: () => ({ got: false }), output: (s) => s, wake(_, { send }) { send(0, 1); },
  receive(s, m, port, { uid }) { if (uid === 2) { ${statement} } s.got = true; } }),
  properties: [${properties}], ${more} });`;
}

/** Flags for Node. */
export const FAST_CLOCK = ["--require", join(ROOT, "test/system/fast-clock.cjs")];

export const FILL_A_LIST = "const list = []; for (;;) list.push(1);";

/** Hub 1 asks node 4 once 2 or 3 has reported, so no run has the answer before a report. The certificate tries that. */
export function unrealStep(statement: string): string {
  return `import { asynchronous, given, spec, terminates } from "ringleader";
export default spec({
  name: "unreal", scope: given({ name: "star", networks: ["1-2 1-3 1-4"] }), properties: [terminates()],
  automaton: asynchronous({
    start: () => ({ reports: 0 }),
    wake(_, { uid, send }) { if (uid === 2 || uid === 3) send(0, "report"); },
    receive(s, m, port, { send }) {
      if (m === "report" && ++s.reports === 1) send(2, "ask");
      if (m === "ask") send(port, "answer");
      if (m === "answer" && s.reports === 0) { console.log("unreal"); ${statement} }
    },
    output: (s) => s,
  }),
});`;
}

export function machineWith(statement: string): string {
  return `import { invariant, machine, spec } from "ringleader";
    export default spec({ name: "machine", properties: [invariant("true", () => true)],
      automaton: machine({ start: () => [0], *next(state) { ${statement} } }) });`;
}

/** A user's project with these files, in which the build is installed. */
export function withRingleader(files: Record<string, string>): string {
  inBuild();
  const folder = folderWith({
    "package.json": '{ "type": "module" }',
    "vitest.config.js": "export default { test: { server: { deps: { external: [/\\/dist\\//] } } } };",
    ...files,
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/ringleader"), "junction");
  return folder;
}
