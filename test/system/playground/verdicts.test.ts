// The playground must say what the command says, down to the counts of states and the steps of a failure.

import { basename, join } from "node:path";
import { check } from "ringleader";
import { expect, test } from "vitest";
import { resultLines } from "../../../src/report/result-text.ts";
import { EXPECTED } from "../../apps/course/expected.js";
import { submissionFile } from "../../apps/course/submissions.js";
import { MUTANTS } from "../../mutants/index.js";
import { folderWith, ROOT } from "../../support/cli.ts";
import { lcrFile, specFile } from "../../support/files.ts";
import { inFull, representatives, sized } from "../../support/size.ts";
import { spellings } from "../../support/spellings.ts";
import { GALLERY, playground } from "./playground.ts";

const timeless = (text) => text.replace(/[\d.]+ s\)/, "s)").replace(/[\w./-]*\/(?=[\w-]+\.ts:\d)/g, "");

async function expectSame(user, spec, automaton, settings, root) {
  await user.follow(spec, automaton, settings, root);
  const [here, verdict] = await Promise.all([
    check(spec, { ...settings, automaton, workers: 1 }),
    user.judge(),
  ]);
  expect
    .soft(timeless(await user.page.textContent("#results pre")), automaton ?? spec)
    .toBe(timeless(resultLines(here, false).join("\n")));
  return verdict;
}

/** One of each model, with a relabelling, a simulation and faults among them. */
const SOME_MUTANTS = representatives(MUTANTS, ({ spec, file }) => `${spec} ${basename(file, ".ts")}`, [
  "lcr compares-as-text",
  "opt-floodmax compares-after-update",
  "yoyo sources-claim-early",
  "yoyo-lazy never-flips",
  "floodset decides-at-once",
]);

test("mutants", { timeout: 1_800_000 }, async () => {
  const user = await playground();
  for (const { spec, file, nodes } of SOME_MUTANTS)
    await expectSame(user, join(ROOT, "specs", spec, "spec.ts"), file, { maxNodes: nodes });
});

test("entries of the gallery open and can be driven", async () => {
  const user = await playground();
  for (const { name } of GALLERY.filter((_, place) => place % sized(4, 1) === 0)) {
    await user.choose(name);
    await user.press("Drive");
    await user.page.waitForSelector('#driving[aria-busy="false"], #outcome');
    expect.soft(await user.page.innerText("#side"), name).toContain("After step 0");
  }
});

test("bundled specs and examples", async () => {
  const user = await playground();
  for (const file of [
    ...inFull("specs/yoyo/spec"),
    "specs/opt-floodmax-proof/spec",
    "examples/raft/forgotten-vote",
    "examples/abd/no-write-back",
    "examples/token-ring/too-few-states",
  ]) {
    const settings = file.startsWith("specs") ? { maxNodes: 3 } : {};
    await expectSame(user, join(ROOT, `${file}.ts`), undefined, settings);
  }
});

/** Declarations, and a statement for the start of LCR's `trans`. A counter is too slow for repeated calls to show. */
const HIDDEN_STATE = [
  ["let n = 0;", "if (++n > 1e6) return;"],
  ["let flag = false;", "flag = !flag;"],
  ["const deep = { a: { best: 0 } };", "deep.a.best = node.uid;"],
  ["const seenBy = new Set();", "seenBy.add(node.uid);"],
  ["const tick = ((n) => () => n++)(0);", "tick();"],
  [
    "const make = ({ from: [n] }) => ({ up({ by = 1 } = {}) { n += by; } }); const c = make({ from: [0] });",
    "c.up();",
  ],
  ["class Ids { static count = 0; }", "Ids.count++;"],
  ["let n = 0; class Log { constructor() { n++; } }", "new Log();"],
  ["let n = 0; const ids = { get next() { return n++; } };", "if (ids.next > 1e6) return;"],
  [
    "class Ids { #n = 0; late() { return ++this.#n > 1e6; } } const ids = new Ids();",
    "if (ids.late()) return;",
  ],
  ["const weak = new WeakMap(), key = {};", "weak.set(key, (weak.get(key) ?? 0) + 1);"],
  ["const ids = (function* () { for (;;) yield 1; })();", "ids.next();"],
  ["let n = 0; function* count() { yield n++; }", "[...count()];"],
  ["const push = Array.prototype.push.bind([]);", "push(1);"],
  ["let n = 0;", 'eval("n++");'],
  ["", "globalThis.mine = (globalThis.mine ?? 0) + 1;"],
  ["", "Math.last = node.uid;"],
  ["", "this.elected = true;"],
  ["const { random } = Math;", "random();"],
  ["", "try { Date.now(); } catch {}"],
];
const HARMLESS = [
  ["function* both() { yield 1; yield 2; }", "[...both()];"],
  ["let limit = 3; const table = new Map([[1, [2]]]);", "if (table.size > limit) return;"],
  ["let count = 0; export const unused = () => count++;", "let count = 0; count++;"],
  ['import { match, P } from "ts-pattern";', "match(seen).with(P.number, () => 1).otherwise(() => 0);"],
  [
    "class Box { #n = 0; up() { return ++this.#n; } }",
    "a: for (const _ of [1]) do { new Box().up(); continue a; } while (true);",
  ],
];
const BROKEN = [
  ["const inClosure = ((bad) => (uid) => uid === bad)(700 + 77);", "if (inClosure(node.uid)) return;"],
  ["", "self.count = 1;"],
  ["", "if (name) return;"],
];

test.each([
  ["error", HIDDEN_STATE],
  ["holds", HARMLESS],
  ["violated", BROKEN],
])("purity: %s", async (verdict, cases) => {
  const user = await playground();
  for (const [number, [declarations, statement]] of cases.entries()) {
    const file = join(
      folderWith({ [`a${number}.ts`]: `${declarations}\n${lcrFile(statement)}` }),
      `a${number}.ts`,
    );
    expect
      .soft(await expectSame(user, join(ROOT, "specs/lcr/spec.ts"), file, { maxNodes: 3 }), statement)
      .toBe(verdict);
  }
});

const PREDICATES = [
  ["error", 'r.everyNode("mine", () => ++n < 1e6)'],
  ["error", 'r.everyNodeByRound("mine", 1, () => ++n < 1e6)'],
  ["error", 'r.allOf("mine", [r.atMostOne("one", () => ++n > 1e6)])'],
  [
    "error",
    'r.invariant("mine", ({ network }) => weak.set(network, (weak.get(network) ?? 0) + 1).get(network) < 1e6)',
  ],
  ["holds", 'r.invariant("mine", ({ network }) => weak.set(network, network.n).get(network) > 0)'],
];

test("a predicate's purity", async () => {
  const user = await playground();
  for (const [number, [verdict, property]] of PREDICATES.entries()) {
    const text = specFile(`automaton: lcr, scope: r.rings({ maxNodes: 3 }), properties: [${property}]`);
    const folder = folderWith({
      "lcr.ts": lcrFile(),
      [`spec${number}.ts`]: `${text}\nimport lcr from "./lcr.ts";\nlet n = 0; const weak = new WeakMap();`,
    });
    expect
      .soft(await expectSame(user, join(folder, `spec${number}.ts`), undefined, {}, folder), property)
      .toBe(verdict);
  }
});

test("newer built-ins work on the page as under the command", async () => {
  const works = `state.set ??= new Set([1]); state.map ??= new Map([[1, 2]]);
    const { 3: [sum] } = Object.groupBy(state.map.values().map((x) => x + state.set.union(state.set).size), String);
    if (new TextEncoder().encode(btoa(sum)).length !== 4) return;`;
  const file = join(folderWith({ "a.ts": lcrFile(works) }), "a.ts");
  const lcr = join(ROOT, "specs/lcr/spec.ts");
  expect(await expectSame(await playground(), lcr, file, { maxNodes: 3 })).toBe("holds");
});

/** The other assignments take longer, and a third of their submissions will do. */
const SUBMISSIONS = Object.entries(EXPECTED).flatMap(([name, rows]) =>
  rows
    .filter((_, i) => name === "lcr" || i % 3 === 0)
    .map((row) => ({ ...row, name, path: `${name}/${row.file}` })),
);

test("submissions get their grades", { timeout: 1_800_000 }, async () => {
  const user = await playground();
  const some = [
    "lcr/siblings.ts",
    "lcr/compares-as-text.ts",
    "lcr/shared-variable.ts",
    "async-lcr/forwards-everything.ts",
  ];
  for (const { name, path, status, score } of representatives(SUBMISSIONS, (row) => row.path, some)) {
    await user.follow(join(ROOT, "specs", name, "assignment.ts"), submissionFile(path));
    // Any other score has partial marks.
    const points = score % 100 === 0 ? `${score} of 100` : expect.stringMatching(/^\d\d?(\.\d+)? of 100$/);
    const got = [await user.judge("Grade"), await user.page.locator("#score").allTextContents()];
    expect.soft(got, `${path}: ${await user.page.innerText("#results")}`).toEqual([status, [points]]);
  }
});

test("every spelling gets the same verdict and grade in the page", async () => {
  const user = await playground();
  const status = { holds: "passed", violated: "failed", error: "invalid" };
  for (const [number, { files, verdict }] of spellings(sized(3, 12), 2).entries()) {
    const { "mine.ts": mine, "other.ts": other } = files;
    const text = mine.replace("./other", `./other${number}`);
    const file = join(
      folderWith({ [`mine${number}.ts`]: text, [`other${number}.ts`]: other }),
      `mine${number}.ts`,
    );
    expect
      .soft(await expectSame(user, join(ROOT, "specs/lcr/spec.ts"), file, { maxNodes: 2 }), mine)
      .toBe(verdict);
    await user.follow(join(ROOT, "specs/lcr/assignment.ts"), file);
    expect.soft(await user.judge("Grade"), mine).toBe(status[verdict]);
  }
});
