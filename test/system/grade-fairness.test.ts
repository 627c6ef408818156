import { expect, test } from "vitest";
import { gradeAll, outcomeOf, smaller, submitted } from "../apps/course/support.ts";
import { asyncLcr, CORRECT, cappedHs, lcr, WRONG } from "../apps/course/variants.js";

const textOf = (rows, name) => rows.find((row) => row[1] === name)[2];

test("constants and large uids catch the wrong, and cost the right nothing", async () => {
  const grades = await gradeAll(await smaller("lcr", 2, { probing: 3000 }), [
    textOf(WRONG, "a sentinel of 1e6"),
    textOf(WRONG, "uids cut to 16 bits"),
    textOf(CORRECT, "an array filled up to the uid"),
  ]);
  expect(grades.map(({ score }) => score)).toEqual([60, 60, 100]);
  expect(grades.filter(({ flagged }) => flagged)).toEqual([]);
});

test("a constant is tried as a size, and being slow there is flagged", async () => {
  const [limited, slow] = await gradeAll(await smaller("async-lcr", 3, { probing: 400 }), [
    asyncLcr({ before: "if (hops > 50) return;" }),
    asyncLcr({ before: "if (hops > 20) for (let i = 0; i < 1e6; i++); if (hops > 41) return;" }),
  ]);
  expect(outcomeOf(limited)).toEqual({ status: "failed", score: 65, violated: ["the largest uid leads"] });
  expect(slow.flagged).toBe(true);
  expect(slow.properties.map(({ verdict }) => verdict)).not.toContain("holds");
});

test("a constant is tried as an exponent", async () => {
  const grades = await gradeAll(
    await smaller("hs", 3, { probing: 3000 }),
    ["< 4", "<= 4", "< 20", "< 32"].map(cappedHs),
  );
  expect(grades.map(({ score }) => score)).toEqual([65, 65, 100, 100]);
  expect(grades.map(({ flagged }) => flagged)).toEqual([false, false, true, false]);
});

test("a cap on rounds that no run gets to is flagged, and merely counting them is not", async () => {
  const counting = (before) => lcr({ fields: "age: 0, round: 0", before: `${before} s.age++; s.round++;` });
  const grades = await gradeAll(
    await smaller("lcr", 3, { probing: 400 }),
    ["if (s.age > 200) return;", "if (s.round > 5000) return;", ""].map(counting),
  );
  expect(grades.map(({ score }) => score)).toEqual([100, 100, 100]);
  expect(grades.map(({ flagged }) => flagged)).toEqual([true, true, false]);
});

test("array methods write to a frozen array just where Node's do", async () => {
  const calls =
    "sort() sort(f) sort(1) toSorted() reverse() fill(1) fill(1,0,0) copyWithin(0,0) copyWithin(0,1) push() pop() shift() unshift() splice() splice(0,0)";
  const probe = `[${calls.split(" ").map((call) => `["${call}", (a, f) => a.${call}]`)}].map(([name, call]) =>
    name + [[], [1], [1, 1], [1, 2], [10, 9], [undefined, undefined], [, ,], [1, , 2]].map((a) => {
      try { return +!!(call(Object.freeze(a), (x, y) => x - y), 1); } catch { return 0; }
    }).join("")).join(" ")`;
  const [{ log }] = await gradeAll(await smaller("lcr", 2), [lcr({ top: `console.log(${probe});` })]);
  expect(log).toBe(`${new Function(`"use strict"; return ${probe}`)()}\n`);
});

test("throwing just before a second leader earns no more than electing it", async () => {
  const [goesOn, throws] = await gradeAll(await smaller("lcr", 3), [
    lcr({ before: 'if (uid === 2 && m === 3) s.status = "leader";' }),
    lcr({ before: 'if (uid === 2 && m === 3) throw new Error("no");' }),
  ]);
  expect([goesOn.score, throws.score]).toEqual([45, 0]);
});

test("a run that grows for ever earns nothing that needs an end", async () => {
  const [grade] = await gradeAll(await smaller("yoyo", 3, { search: 2000, sampling: 2000 }), [
    submitted("yoyo/never-ends.ts"),
  ]);
  expect(grade).toMatchObject({ status: "failed", score: 20, flagged: true });
  expect(grade.properties.find(({ name }) => name === "terminates")).toMatchObject({
    score: 0,
    message: expect.stringMatching(/still going after .* \(on graph 1-2 1-3 2-3\)/),
  });
});

test("the sandbox names the cause, and sorts and collates as Node does", async () => {
  const comparators =
    "[(a, b) => (a < b ? -1 : 0), (a, b) => a > b, (a, b) => (a > b ? 1 : -1), (a, b) => (a % 3) - b % 2]";
  const probe = `JSON.stringify([${comparators}.map((f) => [5, 3, undefined, 9, 1, 3, 8, 2, 7].sort(f)), ${comparators}.map((f) => Int32Array.of(5, 3, 9, 1, 3, 8, 2).sort(f).join()), (1234n).toLocaleString("en-US"), "a".localeCompare("B"), (1234.5).toLocaleString("en-US")])`;
  const [shared, growing, nothing, buffer, probed] = await gradeAll(await smaller("lcr", 3), [
    submitted("lcr/shared-variable.ts"),
    submitted("lcr/growing-string.ts"),
    submitted("lcr/throws-null.ts"),
    lcr({ before: "Buffer.from([]);" }),
    lcr({ top: `console.log(${probe});` }),
  ]);
  expect(shared.message).toMatch(/^shared-variable.ts:9:\d+: impure: the module variable "ring"/);
  expect(growing.message).toMatch(/grow for ever/);
  expect(nothing.message).toMatch(/throws-null.ts:\d+:\d+: at node 3, trans threw null/);
  expect(buffer.message).toMatch(/Buffer is not available here/);
  expect(probed.log).toBe(`${new Function(`return ${probe}`)()}\n`);
});
