import fc from "fast-check";
import { conforms } from "ringleader";
import { instantiate } from "ringleader/runtime";
import { expect, test } from "vitest";
import { forRandom } from "../../support/differential.ts";
import { buildCase, CLUSTERS } from "../../support/naive-runs.ts";
import { refusingProtocol } from "../../support/random-protocols.ts";

const oneOf = fc.constantFrom;
const cases = fc.record({
  automaton: refusingProtocol({ throws: 0, fuel: 2, actions: [{ optional: true, guarded: true }] }),
  place: CLUSTERS,
  environment: fc.record({ crashes: oneOf(0, 1), restarts: oneOf(1), unordered: fc.boolean() }),
  seed: fc.nat(),
});

test("the runtime conforms to a random model, though it makes its own choices, unless it drops a message", async () => {
  const seen = new Set();
  const agrees = async (recipe) => {
    const { spec, random } = buildCase(recipe);
    let dropped = false;
    const running = (drops) => ({
      create: (node) =>
        instantiate(spec.automaton, {
          ...{ uid: node.uid, neighbours: node.neighbours, members: node.members },
          ...(spec.automaton.roles && { role: node.role }),
          random: () => random.below(2 ** 30) / 2 ** 30,
          send(to, message) {
            if (drops) dropped = true;
            else node.sendTo(to, message);
          },
        }),
      apply(own, { kind, name, sender, message }) {
        if (kind === "action") own.fire(name);
        else own[kind](sender, message);
      },
      observe: ({ output }) => output,
    });
    const options = { maxStates: 300, runs: 4 };
    const right = await conforms(spec, running(false), options);
    // A choice that the output does not show may decide whether a later event can be given.
    const isUntested = recipe.automaton.chooses > 0 && right.message.includes("cannot be observed");
    expect(right.verdict, right.message).toBe(isUntested ? "inconclusive" : "sampled");
    const { verdict } = await conforms(spec, running(true), options);
    // A model that chooses may have an outcome in which nothing is sent.
    if (recipe.automaton.chooses === 0) expect(verdict).toBe(dropped ? "violated" : "sampled");
    seen.add(verdict);
  };
  await forRandom(cases, 10, agrees, { seen, features: ["violated"] });
});
