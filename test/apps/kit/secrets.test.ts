// Every secret here has "secret" in its name, or is the number 7919.
import { join } from "node:path";
import { expect, test } from "vitest";
import { kitFor } from "../../../src/apps/kit/kit.ts";
import { loadAssignment } from "../../../src/platform/load-assignment.ts";
import { folderWith } from "../../support/cli.ts";
import { COURSE } from "./course.js";

const SECRET = /secret|7919/i;

/** `shown` and `hidden` are bounds on messages. The visible one is to be 2n. */
async function kitWith({
  top = "",
  shown = "({ n }) => 2 * n",
  hidden = "() => 7919",
  starter = "",
  ...files
}) {
  const folder = folderWith({
    ...COURSE,
    "starter.ts": `${starter}\n${COURSE["starter.ts"]}`,
    "task.ts": `import { assignment, maxMessages, rings, spec } from "ringleader";
      import automaton from "./relay.ts";
      ${top}
      const properties = [maxMessages("loose", ${shown}), maxMessages("a secret bound", ${hidden})];
      export default assignment({
        spec: spec({ name: "few", automaton, scope: rings({ maxNodes: 3 }), properties }),
        hidden: ["a secret bound"],
      });`,
    ...files,
  });
  return kitFor(await loadAssignment(join(folder, "task.ts")));
}

const CALLS = { shown: "({ n }) => B.loose(n)", hidden: "({ n }) => B.secret(n)" };

test.each([
  [
    "a shared object",
    { top: "const B = { loose: (n) => 2 * n, secret: () => 7919 };", ...CALLS },
    ["B.loose"],
  ],
  [
    "a nested object",
    { top: "const C = { per: { node: 2, secret: 7919 } };", shown: "({ n }) => C.per.node * n" },
    ["C.per.node"],
  ],
  [
    "an object that is taken apart",
    { top: "const C = { k: 2, secret: 7919 };", shown: "({ n }) => { const { k } = C; return k * n; }" },
    ["C.k"],
  ],
  [
    "an object that has a visible list",
    {
      top: "const C = { ks: [1, 1], secret: 7919 };",
      shown: "({ n }) => C.ks.reduce((a, k) => a + k * n, 0)",
      hidden: "() => C.secret",
    },
    ["C.ks"],
  ],
  ["an array", { top: "const K = [2, 7919];", shown: "({ n }) => K[0] * n" }, ["K.0"]],
  [
    "an object whose method reads this",
    { top: "const B = { k: 2, loose(n) { return this.k * n; }, secret: () => 7919 };", ...CALLS },
    ["B.loose", "B.k"],
  ],
  [
    "a class",
    { top: "class B { static loose(n) { return 2 * n; } static secret() { return 7919; } }", ...CALLS },
    ["B.loose"],
  ],
  [
    "a closure beside the visible one",
    {
      top: "const make = (k, secret) => [({ n }) => k * n, () => secret]; const [a, b] = make(2, 7919);",
      shown: "a",
      hidden: "b",
    },
    ["k"],
  ],
  [
    "a closure's other branch",
    {
      top: "const secretly = () => 7919; const bound = (tight) => ({ n }) => { if (tight) return secretly(); return 2 * n; };",
      shown: "bound(false)",
      hidden: "bound(true)",
    },
    ["tight"],
  ],
  [
    "a branch that an option picks",
    {
      top: "const bound = (options) => ({ n }) => (options.tight ? 7919 : options.k * n);",
      shown: "bound({ k: 2 })",
      hidden: "bound({ tight: true })",
    },
    ["options.tight", "options.k"],
  ],
  [
    "a table that a closure looks up",
    {
      top: "const K = { loose: 2, secret: 7919 }; const bound = (kind) => ({ n }) => K[kind] * n;",
      shown: 'bound("loose")',
      hidden: 'bound("secret")',
    },
    ["kind", "K.loose"],
  ],
  ["a comment", { shown: "({ n }) => /*! secret */ 2 * n // @license secret\n" }, []],
  [
    "a file that only the assignment imports",
    {
      "bounds.ts": "export const twice = (n) => 2 * n; export const secret = () => 7919;",
      top: 'import { twice, secret } from "./bounds.ts";',
      shown: "({ n }) => twice(n)",
      hidden: "({ n }) => secret(twice(n))",
    },
    ['twice (which the hidden "a secret bound" uses too)'],
  ],
])("a secret in %s stays out of the kit", async (_, parts, names) => {
  const kit = await kitWith(parts);
  const { "playground.html": page, ...texts } = kit.texts;
  expect(JSON.stringify(texts) + /id="content-data".*/.exec(page)[0]).not.toMatch(SECRET);
  expect(kit.names.toSorted()).toEqual(names.toSorted());
  const folder = folderWith({ "copy.ts": texts["grader/specs/few/assignment.ts"] });
  const [loose] = (await loadAssignment(join(folder, "copy.ts"))).assignment.spec.properties;
  expect(Object.values(loose.checks[0]).find((part) => typeof part === "function")({ n: 5 })).toBe(10);
});

const COMMON =
  "export type Out = number; export const twice = (n) => 2 * n; export const secret = () => 7919;";
const SHARING = { top: 'import { secret } from "./common.ts";', hidden: "secret", "common.ts": COMMON };
const TABLE = {
  top: 'import B from "./b.json";',
  hidden: "() => B.secret",
  "b.json": '{ "k": 2, "secret": 7919 }',
};

test.each([
  [
    "a type-only import",
    { ...SHARING, starter: 'import type { Out } from "./common.ts";' },
    "use twice and secret.",
  ],
  ["a shared file", { ...SHARING, starter: 'import { twice } from "./common.ts";' }, "does not use secret"],
  [
    "a namespace",
    { ...SHARING, starter: 'import * as c from "./common.ts"; c.twice(1);' },
    "does not use secret",
  ],
  [
    "a file that is passed on",
    {
      ...SHARING,
      "all.ts": 'export { twice, secret } from "./common.ts";',
      starter: 'import { twice } from "./all.ts";',
    },
    "does not use secret",
  ],
  [
    "the types of a file that nothing runs",
    { "common.ts": COMMON, starter: 'import { type Out } from "./common.ts";' },
    "use twice and secret.",
  ],
  ["an object in a shared file", { ...TABLE, starter: 'import B from "./b.json"; B.k;' }, ".secret."],
  [
    "CommonJS",
    { ...SHARING, "common.ts": "exports.secret = () => 7919;", starter: 'import "./common.ts";' },
    "The starter does not use",
  ],
  [
    "a Map",
    {
      top: 'const K = new Map([["loose", 2], ["secret", 7919]]);',
      shown: '({ n }) => K.get("loose") * n',
      hidden: '() => K.get("secret")',
    },
    '"loose" uses K as a whole, and the hidden "a secret bound" uses it too',
  ],
  [
    "a table behind a helper",
    {
      top: "const B = { loose: ({ n }) => 2 * n, secret: () => 7919 }; const at = (key, net) => B[key](net);",
      shown: '(net) => at("loose", net)',
      hidden: "B.secret",
    },
    "uses B as a whole",
  ],
])("no kit is made with a secret in %s", async (_, parts, message) => {
  await expect(kitWith(parts)).rejects.toThrow(message);
});

test("a file that the starter imports only in a comment stays out of the kit", async () => {
  const { given, texts } = await kitWith({ ...SHARING, starter: '// import "./common.ts";' });
  expect([given, "common.ts" in texts]).toEqual([["starter.ts", "handout.md"], false]);
});

test.each([
  ["const = 1;", "starter.ts:1 does not compile"],
  ['import { a } from "./missing.ts";', 'imports "./missing.ts", which students would not have'],
])("no kit is made from a starter with %s", async (starter, message) => {
  await expect(kitWith({ starter })).rejects.toThrow(message);
});

test("a starter brings its types, its library, and a shared file all of which it uses", async () => {
  const { given, texts } = await kitWith({
    "types.ts": "export type Out = number;",
    "lib/tools.ts": "export const first = ([a]) => a; export const last = (list) => list.at(-1);",
    "common.ts": "const K = 2; export const twice = (n) => K * n;",
    top: 'import { twice } from "./common.ts";',
    shown: "({ n }) => twice(n)",
    starter: `import type { Out } from "./types.ts";
      import { first } from "./lib/tools.ts";
      import { twice } from "./common.ts";`,
  });
  expect(given).toEqual(["starter.ts", "handout.md", "types.ts", "lib/tools.ts", "common.ts"]);
  expect(Object.keys(texts)).toEqual(expect.arrayContaining(given.slice(2)));
});

const bounds = (top, shown, hidden) => ({
  top,
  shown: `({ n }) => ${shown}`,
  hidden: `({ n }) => ${hidden}`,
});
const PICK = 'const f = (kind, n) => (kind === "tight" ? 7919 : 2 * n);';
const MODES = ['f("loose", n)', 'f("tight", n)'];

test.each([
  [PICK, ...MODES],
  [
    'function f(k, n) { switch (k) { case "tight": return 7919; case "loose": return 2 * n; } throw Error(k); }',
    ...MODES,
  ],
  ['function f(k, n) { const isTight = k === "tight"; if (isTight) return 7919; return 2 * n; }', ...MODES],
  ["const f = (k, n) => ({ loose: 2 * n, tight: 7919 })[k];", ...MODES],
  [
    "const K = { loose: 2, tight: 7919 }; const f = (k) => K[k]; const t = f('tight');",
    'f("loose") * n',
    "t",
  ],
  ["const f = (n, tight = false) => (tight ? 7919 : 2 * n);", "f(n)", "f(n, true)"],
  ["const f = (n, loose) => (!loose ? 7919 : 2 * n);", "f(n, true)", "f(n)"],
  ["const f = (n, { tight }) => (tight ? 7919 : 2 * n);", "f(n, { tight: false })", "f(n, { tight: true })"],
  ["const f = (o) => (o.tight ? 7919 : 2 * o.n);", "f({ n })", "f({ n, tight: true })"],
  [
    "enum M { A, B } const B = { f(m, n) { return m === M.B ? 7919 : 2 * n; } };",
    "B.f(M.A, n)",
    "B.f(M.B, n)",
  ],
  [`${PICK} const g = (n, k) => f(k, n); const T = "tight";`, 'g(n, "loose")', "g(n, T)"],
  [`${PICK} const g = (k) => (n) => f(k, n); const [a, b] = [g("loose"), g("tight")];`, "a(n)", "b(n)"],
  ["const f = (n) => ({ loose: 2 * n, tight: 7919 * n });", "f(n).loose", "f(n).tight"],
  [`${PICK} const g = (n, k) => f(k, n);`, 'g(n, "loose")', 'f("tight", n)'],
  [
    "const f = (n) => { const tight = 7919; return { loose: 2 * n, tight }; };",
    "f(n).loose",
    "{ const b = f(n); return b.tight; }",
  ],
  ["class B { loose(n) { return 2 * n; } tight() { return 7919; } }", "new B().loose(n)", "new B().tight()"],
])("no kit is made with the helper %s", async (...parts) => {
  await expect(kitWith(bounds(...parts))).rejects.toThrow("Move that part to a function of its own");
});

test.each([
  ["const K = { a: 2, b: 7919 }; const t = K.b + 1;", "Object.values(K)[0] * n", "t"],
  ["const K = { a: 2, b: 7919 };", "Object.values(K)[0] * n", "K.b"],
  ["const K = [2, 7919]; const [, t] = K;", "Math.min(...K) * n", "t"],
  ['const K = new Map([["a", 2], ["b", 7919]]); const t = K.get("b");', 'K.get("a") * n', "t"],
  [
    "const K = { a: 2, b: 7919 }; const t = K.b; const f = ((o) => () => Object.values(o)[0])(K);",
    "f() * n",
    "t",
  ],
])("no kit is made with the table %s", async (...parts) => {
  await expect(kitWith(bounds(...parts))).rejects.toThrow("hidden code takes a number from it");
});

test.each([
  ["const f = (n, k) => (k === 0 ? 1 : (f(n - 1, k - 1) * n) / k);", "f(n, 2)", "f(n, 3)"],
  [
    "const f = (xs, s) => { let c = 0; for (const x of xs) if (x && x.is === s) c++; return c; };",
    'f([n], "a")',
    'f([n], "b")',
  ],
  ["const f = (n, up) => (up ? Math.ceil(n) : Math.floor(n));", "f(n, true)", "f(n / 2, true)"],
  ['const f = (s) => (s === "a" ? 1 : 0);', "[n].map((s) => f(s))[0]", 'f("a")'],
  ["const f = (n) => { const c = { a: 0, b: 0 }; c[n]++; return c; };", "f(n).a", "f(n).b"],
  ["const f = (xs, i) => xs[i];", "f([n], 0)", "f([n, n], 1)"],
  ["const f = (n, k) => Math.max(n, k || 1);", "f(n, 2)", "f(n, 3)"],
  ["const f = (n) => ({ min: Math.min(n), max: Math.max(n) });", "f(n).min", "f(n).max"],
  ["const K = [1, 2]; const t = 2;", "Math.max(...K) * n", "t * n"],
  ['const K = { a: "x", b: "y" };', "Object.values(K).length * n", "K.a.length"],
])("both sides may share %s", async (...parts) => {
  await expect(kitWith(bounds(...parts))).resolves.toBeDefined();
});

const TYPES = {
  top: 'import type { Out } from "./types.ts";',
  starter: 'import type { Out } from "./types.ts";',
};

test("a shared file loses its comments, and keeps its strings and types", async () => {
  const { texts } = await kitWith({
    ...TYPES,
    "types.ts":
      '/** The secret. */\nexport type Out = "http://a" /* secret */ | In; // It\'s 7919.\ntype In = 1;',
  });
  expect(texts["types.ts"]).toBe('\nexport type Out = "http://a" | In;\ntype In = 1;');
});

test("no kit is made with a shared file's type that the starter does not use", async () => {
  const types = "export type Out = number; export interface Secret { news: boolean }";
  await expect(kitWith({ ...TYPES, "types.ts": types })).rejects.toThrow("does not use the type Secret.");
});

test("no kit is made with a bound that is also the helper of a hidden one", async () => {
  const top = "const f = ({ n }, tight) => (tight ? 7919 : 2 * n);";
  await expect(kitWith({ top, shown: "f", hidden: "(net) => f(net, true)" })).rejects.toThrow(
    "uses f, which",
  );
});
