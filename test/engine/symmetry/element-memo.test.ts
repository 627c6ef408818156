import { expect, test } from "vitest";
import { ElementMemo } from "../../../src/engine/strategies/symmetry/element-memo.ts";

const recalled = (memo, ...state) => {
  const into = new Int32Array(1000);
  return [...into.subarray(0, memo.recall(Int32Array.from(state), into))];
};

test("a list is recalled by the nodes' slots alone", () => {
  const memo = new ElementMemo(2);
  expect(recalled(memo, 1, 2, 3)).toEqual([]);
  memo.keep(Int32Array.of(4, 0, 9), 2);
  expect([recalled(memo, 1, 2, 8), recalled(memo, 2, 1, 3)]).toEqual([[4, 0], []]);
});

test("a memo that has filled up forgets, and never gives another state's list", () => {
  const memo = new ElementMemo(1);
  for (let state = 0; state < 3000; state++) {
    expect(recalled(memo, state)).toEqual([]);
    memo.keep(new Int32Array(1000).fill(state), 1000);
  }
  expect([recalled(memo, 0), recalled(memo, 2999)]).toEqual([[], Array(1000).fill(2999)]);
});
