import { expect, test } from "vitest";
import { StateGraph } from "../../../src/engine/search/state-graph.ts";

const SLOTS = 40;

/** One path of states. Two slots count its steps, and each of the others turns 1 at its own step, if it has one. */
const stateAt = (step, firstUses) =>
  Array.from({ length: SLOTS }, (_, slot) =>
    slot < 2 ? [step % 1000, Math.floor(step / 1000)][slot] : Number(step >= firstUses[slot]),
  );

test.each([
  ["soon after it was dropped", { 7: 15_000, 9: 15_000, 30: 18_000 }, 20_000],
  ["in a large search", { 7: 110_000, 30: 110_010 }, 110_020],
])("a slot that has long been zero keeps its value when it is first used %s", (_, firstUses, steps) => {
  const emit = (step, sink) => {
    sink.begin();
    for (const [slot, value] of stateAt(step, firstUses).entries()) sink.set(slot, value);
    sink.end(0);
  };
  const graph = new StateGraph({ checkMemory() {}, checkInterrupt() {} });
  graph.open({
    slots: SLOTS,
    bound: () => 1000,
    fire: (_state, _event, _pick, sink) => emit(0, sink),
    expand: (state, sink) => emit(state[0] + 1000 * state[1] + 1, sink),
  });
  graph.resolve();
  for (let index = 0; index < steps; index++) graph.edges(index, () => {});
  expect(graph.size).toBe(steps + 1);
  for (const step of [0, 9999, 10_000, ...Object.values(firstUses).flatMap((at) => [at - 1, at]), steps])
    expect([...graph.load(step)]).toEqual(stateAt(step, firstUses));
});
