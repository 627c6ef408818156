import { produce } from "immer";
import { match, P } from "ts-pattern";
import { expect, test } from "vitest";
import { nodeHost } from "../../src/platform/node-host.ts";
import { sum } from "../naive/data.ts";

const { codeOf } = nodeHost();
const SENTINEL = 999;
const LIMITS = { most: [70] };
const clamp = (uid) => Math.min(uid, LIMITS.most[0]);

test("a function's code has its helpers, from any of the user's files, and the numbers that they capture", () => {
  const { words, numbers, isPartial } = codeOf([
    (uid) => sum([clamp(uid), SENTINEL, 2 ** 16, 0x10]) + [3, 4, 5, 6, 7]["8"],
  ]);
  expect([...words]).toEqual(expect.arrayContaining(["most", "reduce"]));
  expect(numbers).toEqual([
    [65_536, 16, 2, 0],
    [999, 70, 7, 6, 5, 4, 3],
  ]);
  expect(isPartial).toBe(false);
});

test("an object stands for its methods and constants", () => {
  expect(codeOf([{ rounds: 12, clamp }]).numbers[1]).toEqual([70, 12]);
});

test("a library is noted but not entered, unless it is one that we supply", () => {
  expect(codeOf([() => expect(1)])).toMatchObject({
    isPartial: true,
    mayIgnoreOrder: false,
    isOrdinary: false,
  });
  expect(codeOf([(x) => match(produce(x, () => {})).with(P.number, () => 1)]).isPartial).toBe(false);
});

test.each([
  ["s.seen.delete(1); s.best = Math.max(s.a, 1); s.text = 'Object.keys';", true, true],
  ["return Object.keys(s).length + Object.keys(s).sort()[0];", true, true],
  ["return Object.values(s).sort();", false, true],
  ["for (const key in s) return key;", false, true],
  ["return JSON.stringify(s);", false, true],
  ["return { get x() { return 1; } };", true, false],
  ["Object.freeze(s.list);", true, false],
  ["s.x = { get y() { return 1; } };", true, false],
  ["console.log(s);", true, false],
  ["return s.constructor.keys(s);", false, false],
  ["return Reflect.ownKeys(s);", false, false],
  ["const O = Object; return O.is(s, 1);", false, false],
  ["const Object = { keys: () => 1 }; return Object.keys(s);", true, true],
])("%s may ignore the order of keys: %s, and is ordinary: %s", (body, mayIgnoreOrder, isOrdinary) => {
  expect(codeOf([new Function("s", body)])).toMatchObject({ mayIgnoreOrder, isOrdinary });
});

test.each([
  ["return s.role === 'leader' || s.list.length !== s.n || s.list.includes(1);", "never"],
  ["for (let i = 0; i < 3; i++) if (s.list.some((_, j) => j === s.at || s.at === i)) return;", "never"],
  ["return s.a === s.b;", "silently"],
  ["const { a = 1 } = s; return a === s.b;", "silently"],
])("%s compares objects: %s", (body, compares) => {
  expect(codeOf([new Function("s", body)]).compares).toBe(compares);
});
