import { join } from "node:path";
import { grade } from "ringleader";
import { expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";

const lock = ({ mayEnter = "!s.held", fair = "weak", enter = "s.held = true;" } = {}) => `
import { machine } from "ringleader";
export default machine({
  start: () => [{ held: false, inside: [false, false] }],
  actions: {
    enter: { each: [0, 1], fair: "${fair}", when: (s, i) => !s.inside[i] && ${mayEnter}, run(s, i) { ${enter} s.inside[i] = true; } },
    leave: { each: (s) => [0, 1].filter((i) => s.inside[i]), run(s, i) { s.held = s.inside[i] = false; } },
  },
});`;

const ASSIGNMENT = `
import { assignment, invariant, spec } from "ringleader";
import automaton from "./reference.ts";
const properties = [invariant("one inside", ({ state }) => state.inside.includes(false))];
export default assignment({ spec: spec({ name: "lock", automaton, properties }) });`;

test("a machine that has actions is graded", async () => {
  const folder = folderWith({
    "lock.ts": ASSIGNMENT,
    "reference.ts": lock(),
    "class/a-right.ts": lock(),
    "class/b-may-forget.ts": lock({ enter: "s.held = arguments[2].choose([true, false]);" }),
    "class/c-does-nothing.ts": lock({ mayEnter: "false" }),
    "class/d-strongly-fair.ts": lock({ fair: "strong" }),
    "class/e-throws.ts": lock({ mayEnter: "s.missing.field" }),
    "class/f-next.ts": `import { machine } from "ringleader"; export default machine({ start: () => [0], next: () => [] });`,
    "class/g-variants.ts": lock({
      mayEnter: '"held" in s && !s.held',
      enter: "return { inside: [i === 0, i === 1] };",
    }),
  });
  const { submissions } = await grade(join(folder, "lock.ts"), [join(folder, "class")], { workers: 1 });
  expect(submissions).toMatchObject([
    { status: "passed", score: 1, flagged: false },
    { status: "failed", score: 0, properties: [{ verdict: "violated" }] },
    { score: 0 },
    { status: "invalid", message: expect.stringContaining('"enter" has fair: "strong"') },
    { status: "failed", score: 0 },
    { status: "invalid", message: expect.stringContaining("must have actions") },
    { status: "passed", score: 1, flagged: false },
  ]);
});
