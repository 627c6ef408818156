import { join } from "node:path";
import { grade } from "ringleader";
import { expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";

test("a role's accepts is graded in the sandbox", async () => {
  const automaton = (accepts) => `import { asynchronous, roles } from "ringleader";
    const client = asynchronous({ start: () => 0, wake: (_, node) => node.sendTo(3, 0), receive() {}, output: () => 0 });
    const server = asynchronous({ start: () => [], accepts: (heard, _, node) => ${accepts},
      receive: (heard, _, __, node) => [...heard, node.sender], output: (heard) => heard.join() });
    export default roles({ client, server });`;
  const right = automaton("node.sender === heard.length + 1");
  const folder = folderWith({
    "order.ts": `import * as r from "ringleader";
      import automaton from "./reference.ts";
      export default r.assignment({ spec: r.spec({ name: "order", automaton, scope: r.cluster({ client: 2, server: 1 }),
        properties: [r.atEnd("in order", ({ outputs }) => outputs[2] === "1,2")] }) });`,
    "reference.ts": right,
    "class/a.ts": right,
    "class/b.ts": automaton("node.sender === 1"),
    "class/c.ts": automaton("heard.push(0) > 0"),
  });
  const { submissions } = await grade(join(folder, "order.ts"), [join(folder, "class")], { workers: 1 });
  expect(submissions.map(({ score }) => score)).toEqual([1, 0, 0]);
  expect(JSON.stringify(submissions[2])).toContain("which accepts may only read");
});
