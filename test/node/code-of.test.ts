import { produce } from "immer";
import { match, P } from "ts-pattern";
import { expect, test } from "vitest";
import { codeOf } from "../../src/node/code-of.ts";
import { sum } from "../naive/data.ts";

const SENTINEL = 999;
const LIMITS = { most: [70] };
const clamp = (uid) => Math.min(uid, LIMITS.most[0]);

test("a function's code has its helpers, from any of the user's files, and the numbers that they capture", () => {
  const { texts, numbers, isPartial } = codeOf([(uid) => sum([clamp(uid), SENTINEL])]);
  expect(texts).toEqual(expect.arrayContaining([String(clamp), String(sum)]));
  expect(numbers.toSorted()).toEqual([70, 999]);
  expect(isPartial).toBe(false);
});

test("an object stands for its methods and constants", () => {
  const { texts, numbers } = codeOf([{ rounds: 12, clamp }]);
  expect(texts).toEqual([String(clamp)]);
  expect(numbers.toSorted()).toEqual([12, 70]);
});

test("a library is noted but not entered, unless it is one that we supply", () => {
  expect(codeOf([() => expect(1)])).toMatchObject({ texts: [expect.any(String)], isPartial: true });
  expect(codeOf([(x) => match(produce(x, () => {})).with(P.number, () => 1)]).isPartial).toBe(false);
});
