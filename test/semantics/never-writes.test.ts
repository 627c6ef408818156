import { expect, test } from "vitest";
import { neverWrites } from "../../src/semantics/ordinary-code.ts";

const within = (body) => `function* next(s) { ${body}\n}`;
const isCleared = (body) => neverWrites({ texts: [within(body)], usesLibrary: false });

/** Runs the code, to see that it really does or does not write. */
function writes(body) {
  const state = { n: 1, é: 1, éb: 1, xs: [2, 1], name: "pop" };
  const before = JSON.stringify(state);
  Array.from(new Function(`return ${within(body)}`)()(state));
  return JSON.stringify(state) !== before;
}

test.each([
  "s.n = 2",
  "s.n=2",
  "s . n = 2",
  "s.\n  n = 2",
  "s./* c */n = 2",
  "s. // c\n n = 2",
  "s.éb = 2",
  "s.\\u006e = 2",
  "(s.n) = 2",
  "s.xs[0] += 1",
  "s.n <<= 1",
  "s.n >>= 1",
  "s.n >>>= 1",
  "s.n &&= 2",
  "s.m ??= 2",
  "s.n++",
  "s.n--;",
  "--s.xs[0];",
  "let i = 0; s.xs[i++] = 7",
  "let i = 0\n i\n ++s.n;",
  "s.xs.length = 0",
  "[s.n] = [2]",
  "({ a: s.n } = { a: 2 })",
  "const [a = s.n = 2] = []",
  "for (const [i] of s.xs.entries()) s.xs[i] = 0",
  "for (const [i] of s.xs = []);",
  "for (s.n of [2]);",
  "for (s.n in s);",
  "delete s.n",
  "s.xs.sort()",
  "s.xs.fill(0)",
  "s.xs[s.name]()",
  "s.xs[s.name]?.()",
  "const f = s.xs[s.name]; f.call(s.xs)",
  "Object.assign(s, { n: 2 })",
  'Reflect.set(s, "n", 2)',
  "with (s) n = 2",
])("code that writes is not cleared: %s", (body) => {
  expect([writes(body), isCleared(body)]).toEqual([true, false]);
});

test.each([
  'const { xs, n: count } = s; yield ["a", { ...s, xs: xs.with(0, count) }]',
  "for (const [i, x] of s.xs.entries()) if (x >= i && x !== 3) yield [i, s]",
  "let sum = 0; for (let i = 0; i < 2; i++) sum += s.xs[i]; yield [sum <= 3, s]",
  'const [first, ...rest] = s.xs.toSorted((a, b) => a - b); yield ["a", { ...s, xs: [...rest, first] }]',
])("code that only builds new values is cleared: %s", (body) => {
  expect([writes(body), isCleared(body)]).toEqual([false, true]);
});

test("code that calls a library is not cleared", () => {
  expect(neverWrites({ texts: [within("yield* moves(s)")], usesLibrary: true })).toBe(false);
});
