import fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "../../src/value/encode.ts";
import { Terms } from "../../src/value/terms.ts";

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
