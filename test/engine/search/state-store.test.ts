import fc from "fast-check";
import { expect, test } from "vitest";
import { StateStore } from "../../../src/engine/search/state-store.ts";

const host = { checkMemory() {} };

function add(store, states) {
  const numbers = new Int32Array(states.length);
  store.addAll(Int32Array.from(states.flat()), states.length, numbers);
  return [...numbers];
}

const stored = (store, index, width) => [
  ...store.page(index).subarray(store.offset(index), store.offset(index) + width),
];

test("states are numbered in order of arrival, as a Map would, however often the store is reused", () => {
  const store = new StateStore(host);
  const word = fc.oneof(fc.nat(2), fc.integer());
  const batchesOf = (width) =>
    fc.array(fc.array(fc.array(word, { minLength: width, maxLength: width }), { size: "medium" }));
  const runs = fc
    .integer({ min: 1, max: 4 })
    .chain((width) => fc.tuple(fc.constant(width), batchesOf(width)));
  const agrees = fc.property(runs, ([width, batches]) => {
    store.clear(width);
    const model = new Map();
    for (const batch of batches) {
      for (const state of batch) if (!model.has(`${state}`)) model.set(`${state}`, model.size);
      expect(add(store, batch)).toEqual(batch.map((state) => model.get(`${state}`)));
    }
    expect(Array.from({ length: store.size }, (_, i) => `${stored(store, i, width)}`)).toEqual([
      ...model.keys(),
    ]);
  });
  fc.assert(agrees, { seed: 1 });
});

// Enough that several pairs share all 32 bits of any hash, and that they fill several pages.
test("300,000 distinct states stay distinct, and are all found again", () => {
  const store = new StateStore(host);
  store.clear(2);
  const states = Array.from({ length: 300_000 }, (_, i) => [Math.imul(i, i), i]);
  for (const pass of ["added", "found"]) {
    for (let first = 0; first < states.length; first += 1000) {
      const numbers = add(store, states.slice(first, first + 1000));
      expect(
        numbers.every((number, i) => number === first + i),
        pass,
      ).toBe(true);
    }
  }
  expect(store.size).toBe(300_000);
  expect(stored(store, 299_999, 2)).toEqual(states[299_999]);
});

test("it asks the host before it grows large", () => {
  const store = new StateStore({
    checkMemory() {
      throw new Error("no room");
    },
  });
  store.clear(1);
  expect(() =>
    add(
      store,
      Array.from({ length: 100_000 }, (_, i) => [i]),
    ),
  ).toThrow("no room");
});
