import fc from "fast-check";
import { expect, test } from "vitest";
import * as r from "../../../src/api/index.ts";
import { follow } from "../../naive/follow.ts";
import { trappedIn } from "../../naive/judge.ts";
import { forRandom } from "../../support/differential.ts";

// Most random automata end in every run or in none. These pass tokens round a ring by a random table, so that many have
// both ends and loops.

const outcome = fc.record({ next: fc.nat(2), passes: fc.constantFrom(true, true, true, false) });
const recipes = fc.record({
  table: fc.array(fc.array(outcome, { minLength: 1, maxLength: 2 }), { minLength: 3, maxLength: 3 }),
  tick: fc.option(fc.record({ from: fc.nat(2), to: fc.nat(2), optional: fc.boolean() }), { freq: 2 }),
  environment: fc.constantFrom({}, {}, {}, { loss: 1 }, { crashes: 1 }),
});

function build({ table, tick, environment }) {
  const automaton = r.asynchronous({
    start: () => 0,
    wake: (_, { send }) => send(0, "token"),
    receive(state, token, _, { send, choose }) {
      const { next, passes } = choose(table[state]);
      if (passes) send(0, token);
      return next;
    },
    ...(tick && {
      actions: {
        tick: { optional: tick.optional, when: (state) => state === tick.from, run: () => tick.to },
      },
    }),
    output: () => null,
  });
  return { name: "tokens", automaton, environment, knows: [] };
}

test("a trap is found with and without reductions just where the naive explorer has one", async () => {
  const seen = new Set();
  async function agrees(recipe) {
    const model = build(recipe);
    const spec = r.spec({ ...model, properties: [r.atEnd("any", () => true)] });
    // A run that has only started gives the network, in the naive explorer's terms.
    const { story } = await r.run(r.spec({ ...model, properties: [r.invariant("no", () => false)] }), {
      ring: "1,2,3",
    });
    const { graph } = follow(model, story);
    const trapped = trappedIn(graph);
    for (const reduction of [true, false]) {
      const [{ verdict, trap, methods }] = (await r.check(spec, { ring: "1,2,3", reduction })).properties;
      expect(verdict).toBe(trapped.length > 0 ? "inconclusive" : "holds");
      expect(trap !== undefined).toBe(trapped.length > 0 && graph.vertices.some(({ ends }) => ends));
      seen.add(`${trap ? "a trap" : verdict} by ${methods ?? "full search"}`);
      if (trap === undefined) continue;
      expect(trapped.includes(follow(model, trap.story).path.at(-1))).toBe(true);
      if (!reduction) expect(trap.steps).toBe(trapped[0].depth);
    }
  }
  const methods = ["full search", "persistent sets", "symmetry"];
  const features = methods.flatMap((method) => [`a trap by ${method}`, `holds by ${method}`]);
  await forRandom(recipes, 15, agrees, { seen, features, always: ["a trap by full search"] });
});
