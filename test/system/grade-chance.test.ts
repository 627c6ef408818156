import { readFileSync } from "node:fs";
import { join } from "node:path";
import { grade } from "ringleader";
import { expect, test } from "vitest";
import { folderWith, ROOT } from "../support/cli.ts";

test("the sandbox tells a flip from a choice", async () => {
  const right = readFileSync(join(ROOT, "examples/ben-or/automaton.ts"), "utf8");
  const folder = folderWith({
    "consensus.ts": `import * as r from "ringleader";
      import automaton from "./reference.ts";
      export default r.assignment({ spec: r.spec({ name: "consensus", automaton, scope: r.cluster(3), knows: ["input"],
        inputs: [0, 1], properties: [r.almostSurely("all decide", ({ outputs }) => !outputs.includes(null))] }) });`,
    "reference.ts": right,
    "class/a.ts": right,
    "class/b.ts": right.replace("({ flip }) => flip(", "({ choose }) => choose("),
  });
  const { submissions } = await grade(join(folder, "consensus.ts"), [join(folder, "class")], { workers: 1 });
  expect(submissions.map(({ score }) => score)).toEqual([1, 0]);
});
