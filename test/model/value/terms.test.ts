import fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "../../../src/model/value/encode.ts";
import { Terms } from "../../../src/model/value/terms.ts";

const leaf = fc.constantFrom(
  0,
  -0,
  1,
  -1,
  0.5,
  2 ** 27,
  Number.NaN,
  "",
  "1",
  "a",
  true,
  false,
  null,
  undefined,
  1n,
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    leaf,
    fc.array(tie("value"), { maxLength: 2 }),
    fc.sparseArray(leaf, { maxLength: 2 }),
    fc.dictionary(fc.constantFrom("b", "a", "10", "9", "constructor", "__proto__"), tie("value"), {
      maxKeys: 3,
    }),
    fc.array(leaf, { maxLength: 2 }).map((members) => new Set(members)),
  ),
}));

test.each([false, true])(
  "two values have one term just if they have one text (keeping order: %s)",
  (keepsOrder) => {
    fc.assert(
      fc.property(fc.array(value, { maxLength: 40, size: "max" }), (values) => {
        const terms = new Terms(keepsOrder, () => {});
        const byText = new Map();
        let like = -1;
        for (const each of [...values, ...values.toReversed()]) {
          const text = encode(each, "state", keepsOrder);
          like = terms.intern(each, like);
          expect([terms.text(like), like]).toEqual([text, byText.get(text) ?? like]);
          byText.set(text, like);
        }
      }),
      { seed: 1, numRuns: 150 },
    );
  },
);

/** The value with one place replaced, sharing all else. */
function edited(old, path, replacement) {
  const keys = Array.isArray(old) || old?.constructor === Object ? Object.keys(old) : [];
  if (path.length === 0 || keys.length === 0 || keys.includes("__proto__")) return replacement;
  const key = keys[path[0] % keys.length];
  return Object.assign(Array.isArray(old) ? old.slice() : { ...old }, {
    [key]: edited(old[key], path.slice(1), replacement),
  });
}

test("a value that shares objects with a copy of another gets the term of its text", () => {
  const edit = fc.tuple(fc.array(fc.nat(5), { minLength: 1, maxLength: 4 }), value);
  const first = fc.record({ a: fc.array(value), b: fc.array(leaf), c: value }, { noNullPrototype: true });
  fc.assert(
    fc.property(first, fc.array(fc.array(edit, { maxLength: 2 }), { size: "medium" }), (start, steps) => {
      const terms = new Terms(false, () => {});
      let like = terms.intern(start);
      for (const edits of steps) {
        const copy = terms.value(like);
        const next = edits.reduce((old, [path, replacement]) => edited(old, path, replacement), copy);
        terms.forgetQueued();
        [like] = terms.resolved([terms.enqueue(next, like, copy)]);
        expect([terms.text(like), like]).toEqual([encode(next, "state"), terms.intern(next)]);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});
