import { expect, test } from "vitest";
import { check, invariant, machine, spec, terminates } from "../../../src/api/index.ts";

test("a cycle found in the middle of a large search leaves the counts exact", async () => {
  const LEAVES = 25_000;
  const automaton = machine({
    start: () => ["root"],
    *next(state) {
      if (state === "root") yield ["go", "wide"];
      if (state === "root" || state === "loop") yield ["go", "loop"];
      for (let leaf = 0; state === "wide" && leaf < LEAVES; leaf++) yield ["go", leaf];
    },
  });
  const properties = [terminates(), invariant("true", () => true)];
  const result = await check(spec({ name: "wide", automaton, properties }), { keepGoing: true });
  expect(result.properties).toMatchObject([{ counterexample: { steps: 2 } }, { verdict: "holds" }]);
  expect(result.sizes).toMatchObject([{ states: LEAVES + 3, transitions: LEAVES + 3 }]);
});
