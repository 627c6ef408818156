import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { objectsIn } from "../../../src/model/value/containers.ts";
import { decode, decodeFrozen, decodeLike } from "../../../src/model/value/decode.ts";
import { encode } from "../../../src/model/value/encode.ts";
import { ValueTable } from "../../../src/model/value/value-table.ts";

const text = (value) => encode(value, "state");

const key = fc.oneof(
  fc.string(),
  fc.constantFrom("#set", "##set", "#", "#undefined", "__proto__", "0", "10", "9"),
);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      fc.constantFrom(null, undefined, true, false),
      fc.double(),
      fc.bigInt(),
      fc.string({ unit: "binary" }),
    ),
    fc.array(tie("data"), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie("data")), { maxLength: 4 }).map(Object.fromEntries),
    fc.array(tie("data"), { maxLength: 4 }).map((members) => new Set(members)),
    fc.array(fc.tuple(tie("data"), tie("data")), { maxLength: 4 }).map((entries) => new Map(entries)),
  ),
}));

test("data survives the round trip", () => {
  const survives = fc.property(data, (value) => {
    const copy = decode(text(value));
    return (
      isDeepStrictEqual(copy, value) &&
      text(copy) === text(value) &&
      text(decodeFrozen(text(value))) === text(value)
    );
  });
  fc.assert(survives, { seed: 1, numRuns: 1000 });
});

test("a copy of a frozen value is the same data, and can be edited at every depth", () => {
  const plain = [JSON.parse('{"__proto__":{"a":[1]}}'), { b: [{ c: null }], a: "" }];
  for (const value of [...plain, ...fc.sample(data, { seed: 1, numRuns: 100 })]) {
    const copy = decodeLike(text(value), decodeFrozen(text(value)));
    expect(isDeepStrictEqual(copy, value)).toBe(true);
    expect(objectsIn(copy).some(Object.isFrozen)).toBe(false);
  }
});

test.each([5, 30])("%i keys are sorted", (count) => {
  const keys = Array.from({ length: count }, (_, i) => `k${100 + i}`);
  const mixed = Object.fromEntries(keys.map((_, i) => [keys[(7 * i + 3) % count], 0]));
  expect(Object.keys(JSON.parse(text(mixed)))).toEqual(keys);
});

test("the order of an object's keys is not part of its value", () => {
  const entries = fc.uniqueArray(fc.tuple(key, data), { selector: ([name]) => name });
  const ignoresOrder = fc.property(entries, (fields) => {
    expect(text(Object.fromEntries(fields.toReversed()))).toBe(text(Object.fromEntries(fields)));
  });
  fc.assert(ignoresOrder, { seed: 1 });
});

test("values that a handler could tell apart are interned apart, and equal ones together", () => {
  const values = () => [
    ...[null, undefined, Number.NaN, Infinity, -Infinity, 0, -0, 0n, false, "", "0", "null", "NaN"],
    ...[[], {}, new Set(), new Map(), [undefined], [null], { a: undefined }, { "#set": [] }, { "##set": [] }],
    ...[new Set([1, 2]), new Set([2, 1]), [1, 2], ["1,2"], new Map([[1, 2]]), new Map([["1", 2]]), { 1: 2 }],
    ...[new Map(Object.entries({ a: 1, b: 1 })), new Map(Object.entries({ b: 1, a: 1 }))],
  ];
  const table = new ValueTable();
  const ids = () => values().map((value) => table.intern(text(value)));
  expect(ids()).toEqual([...values().keys()]);
  expect(ids()).toEqual([...values().keys()]);
});

test("a hole stays a hole, and a part used twice is no cycle", () => {
  const part = { a: 1 };
  expect(decode(text([new Array(1), part, part]))).toStrictEqual([new Array(1), { a: 1 }, { a: 1 }]);
});

test("a frozen value refuses writes at any depth", () => {
  const { list, set, map } = decodeFrozen(text({ list: [[]], set: new Set(), map: new Map([[1, []]]) }));
  for (const write of [
    () => list[0].push(1),
    () => set.add(1),
    () => map.clear(),
    () => map.get(1).push(1),
  ]) {
    expect(write).toThrow(/not extensible|frozen/);
  }
});

const cycle = { next: [] };
cycle.next.push(cycle);

test.each([
  [{ a: [0, () => 1] }, "state.a[1] is a function"],
  [{ a: Symbol() }, "state.a is a symbol"],
  [{ when: new Date(0) }, "state.when is an instance of Date"],
  [{ queue: new (class Queue extends Array {})() }, "state.queue is an instance of Queue"],
  [{ later: Promise.resolve() }, "state.later is a promise"],
  [cycle, "state.next[0] is a cycle"],
  [new Set([1, /x/]), "state.<member 1> is an instance of RegExp"],
  [{ list: Object.assign([], { "-1": 1 }) }, 'state.list is an array with the stray field "-1"'],
  [{ map: Object.assign(new Map(), { 3: 1 }) }, 'state.map is a Map with the stray field "3"'],
  [{ [Symbol()]: 1 }, "state is an object with a symbol"],
  [Object.defineProperty({}, "x", { get: () => 1, enumerable: true }), "state is an object with a getter"],
])("what is not data is refused with its path (%#)", (value, message) => {
  expect(() => text(value)).toThrow(message);
});
