import { readFileSync } from "node:fs";
import { join } from "node:path";
import { costs, falseClaim, maxMessages, maxRounds, rings, spec } from "ringleader";
import { expect, test } from "vitest";
import lcr from "../../../specs/lcr/automaton.ts";
import { folderWith, ringleader } from "../../support/cli.ts";
import { lcrFile } from "../../support/files.ts";

const HOSTILE = {
  "a.ts": lcrFile(),
  "s.ts": `import { maxMessages, rings, spec } from "ringleader";
    import automaton from "./a.ts";
    export default spec({ name: "=1+1<script>", automaton, scope: rings({ minNodes: 3, maxNodes: 3 }),
      properties: [maxMessages('@a,"b"\\n<img src=x>', 5)] });`,
};

test("the bound is the tightest true claim, on the worst instance", async () => {
  const properties = [
    maxMessages("loose", 1000),
    maxMessages("second uid", ({ uids }) => 10 * uids[1]),
    falseClaim(maxMessages("false", 1)),
    maxMessages("elsewhere", 1, { scope: rings({ maxNodes: 1 }) }),
    maxRounds("rounds", ({ n }) => 2 * n),
  ];
  const { sizes } = await costs(
    spec({ name: "s", automaton: lcr, scope: rings({ maxNodes: 4 }), properties }),
    { nodes: 4 },
  );
  expect(sizes).toMatchObject([
    {
      messages: { worst: "ring 1,4,3,2", bound: { value: 40, property: "second uid" } },
      rounds: { bound: { value: 8, property: "rounds" } },
    },
  ]);
});

test("the table judges nothing, but marks a cost over its bound", async () => {
  const { code, stdout } = await ringleader(["costs", "s.ts"], folderWith(HOSTILE));
  expect(code).toBe(0);
  expect(stdout).toMatch(/3 +2 +5 +5\.5 +6 +5 +11 +ring 1,3,2 \(over the bound\)/);
  expect(stdout).not.toContain("holds");
});

test("names stay text in the CSV and in the chart", async () => {
  const folder = folderWith(HOSTILE);
  const { stdout } = await ringleader("costs s.ts --format csv --html c.html".split(" "), folder);
  expect(stdout.split("\n")).toEqual([
    "spec,measure,nodes,instances,min,mean,max,bound,total,worst,claim,complete",
    `'=1+1<script>,messages,3,2,5,5.5,6,5,11,"ring 1,3,2","'@a,""b""\\u000a<img src=x>",yes`,
    `'=1+1<script>,rounds,3,2,3,3,3,,6,"ring 1,2,3",,yes`,
    "",
  ]);
  const page = readFileSync(join(folder, "c.html"), "utf8");
  expect(page).not.toMatch(/<script|<img|NaN/);
  // Four lines for messages, and no bound for rounds.
  expect(page.match(/<circle/g)).toHaveLength(7);
});

test("a chart does not replace a spec, and a failure prints no CSV", async () => {
  const folder = folderWith({ ...HOSTILE, "b.ts": lcrFile("throw new Error('oops');") });
  expect((await ringleader("costs s.ts --html a.ts".split(" "), folder)).code).toBe(2);
  expect(readFileSync(join(folder, "a.ts"), "utf8")).toBe(HOSTILE["a.ts"]);
  expect(await ringleader("costs s.ts --automaton b.ts --format csv".split(" "), folder)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("oops"),
  });
});
