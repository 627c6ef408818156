// Variants of LCR that do one thing, in many spellings. Each verdict is what plain JavaScript makes of that thing.
import fc from "fast-check";
import { lcrFile } from "./files.ts";

const MEMBERS = [
  (owner, name) => ["", `${owner}.${name}`],
  (owner, name) => ["", `${owner}?.${name}`],
  (owner, name) => ["", `${owner}["${name}"]`],
  (owner, name) => ["", `(${owner} as Record<string, Function>).${name}`],
  (owner, name) => ["", `globalThis.${owner}.${name}`],
  (owner, name) => [`const Alias = ${owner};`, `Alias.${name}`],
  (owner, name) => [`const { ${name}: taken } = ${owner};`, "taken"],
  (owner, name) => [`const tools = { it: ${owner}.${name} };`, "tools.it"],
];

const COMPARISONS = [
  "a === b",
  "!(a !== b)",
  "a == b",
  "[a].includes(b)",
  "[a]?.indexOf(b) >= 0",
  "new Set([a, b]).size === 1",
  "new Map([[a, true]]).has(b)",
  "Object.is(a, b)",
  "(() => { switch (a) { case b: return true; } return false; })()",
  "[b].some(Set.prototype.has, new Set([a]))",
];

/** Each gives the other file, the declarations, and the expression that calls `code` with `(a, b)`. */
const PLACES = [
  (top, code) => ["", top, `(${code})`],
  (top, code) => ["", `${top} const helper = ${code};`, "helper"],
  (top, code) => [`${top} export const helper = ${code};`, 'import { helper } from "./other.ts";', "helper"],
  (top, code) => [
    `${top} export const helper = ${code};`,
    'import * as other from "./other.ts";',
    "other?.helper",
  ],
  (top, code) => ["", `${top} const table = { first: ${code} }; const pick = "first";`, "table[pick]"],
  (top, code) => ["", `${top} const table = new Map([[1, ${code}]]);`, "table.get(1)"],
  (top, code) => ["", `${top} const helper = ((inner) => (a, b) => inner(a, b))(${code});`, "helper"],
  (top, code) => [
    "",
    `${top} class Tools { use(a, b) { return (${code})(a, b); } } const kit = new Tools();`,
    "kit.use",
  ],
];

const member = (owner, name, body) =>
  fc.constantFrom(...MEMBERS).map((spell) => {
    const [top, callee] = spell(owner, name);
    return [top, `(a, b) => ${body(callee)}`];
  });
const comparison = fc.constantFrom(...COMPARISONS).map((test) => ["", `(a, b) => ${test}`]);

/** `stored` goes into the state as `[a, b]` in the first round. In later ones the test is made on it. */
const THINGS = [
  {
    stored: "[{ z: 1, b: 2 }]",
    isTrue: true,
    code: member("Object", "keys", (keys) => `${keys}(a)[0] === "z"`),
  },
  {
    stored: "[{ z: 1, b: 2 }]",
    isTrue: false,
    code: member("Object", "values", (values) => `${values}(a)[0] === 2`),
  },
  {
    stored: "[{ z: 1, b: 2 }, { b: 2, z: 1 }]",
    isTrue: false,
    code: member("JSON", "stringify", (stringify) => `${stringify}(a) === ${stringify}(b)`),
  },
  { stored: "[{ id: 1 }, { id: 1 }]", isTrue: false, code: comparison },
  { stored: "Array(2).fill({ id: 1 })", isError: true, code: comparison },
];

const variants = fc
  .constantFrom(...THINGS)
  .chain((thing) => fc.tuple(fc.constant(thing), thing.code, fc.constantFrom(...PLACES), fc.boolean()))
  .map(([{ stored, isTrue, isError }, [top, code], place, throwsIfTrue]) => {
    const [other, declarations, callee] = place(top, code);
    const test = `${callee}(...state.pair)`;
    const statement = `if (!state.pair) state.pair = ${stored}; else if (${throwsIfTrue ? "" : "!"}${test}) throw new Error("no");`;
    const verdict = isError ? "error" : isTrue === throwsIfTrue ? "violated" : "holds";
    return {
      verdict,
      files: { "mine.ts": `${declarations}\n${lcrFile(statement)}`, "other.ts": other },
      /** The same test as a property, of an automaton that only stores. */
      asProperty: `${declarations}
        import * as r from "ringleader";
        export default r.spec({ name: "mine", scope: r.rings({ maxNodes: 1 }),
          automaton: r.synchronous({ start: () => ({ pair: ${stored} }), msgs: () => null, trans() {}, output: () => 0 }),
          properties: [r.everyNode("mine", ({ state }) => ${throwsIfTrue ? "!" : ""}${test})] });`,
    };
  });

export const spellings = (count, seed) => fc.sample(variants, { numRuns: count, seed });
