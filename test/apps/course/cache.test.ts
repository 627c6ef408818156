import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CACHE, GradeCache, searchKey } from "../../../src/apps/course/ledger/cache.ts";
import { Evidence } from "../../../src/apps/course/marking/evidence.ts";
import { loadAssignment } from "../../../src/platform/load-assignment.ts";
import { HIDING, tiny } from "../../support/class.ts";
import { folderWith } from "../../support/cli.ts";

const POINTS = '{ "at most one leader": 3, "secret rule": 2 }';
const PLAIN = tiny()["tiny.ts"];
const NAMED = PLAIN.replace(`points: ${POINTS}`, "points").replace(
  "const leads",
  `const points = ${POINTS};\n$&`,
);
const reweighted = (text) => text.replace('rule": 2', 'rule": 7');

async function keyOf(text, reference = tiny()["reference.ts"]) {
  const folder = folderWith({ "tiny.ts": text, "reference.ts": reference });
  return searchKey(await loadAssignment(join(folder, "tiny.ts")));
}

test("points, marking and comments are not part of the key", async () => {
  const key = await keyOf(PLAIN);
  expect(key).toMatch(/^\w{64}$/);
  const marking =
    'requires: { "secret rule": "at most one leader" }, partial: { "secret rule": 0.5 }, needsJob: [],';
  expect(await keyOf(PLAIN.replace("points:", `${marking} points:`))).toBe(key);
  for (const text of [reweighted(PLAIN), `// Due in May.\n${PLAIN}`, reweighted(NAMED)])
    expect(await keyOf(text)).toBe(key);
});

test("predicates, budgets, what is hidden and the reference are", async () => {
  const keys = [
    await keyOf(PLAIN),
    await keyOf(tiny(HIDING)["tiny.ts"]),
    await keyOf(PLAIN.replace('=== "leader";', '!== "unknown";')),
    await keyOf(PLAIN.replace("runs: 2", "runs: 3")),
    await keyOf(PLAIN, tiny()["reference.ts"].replace("seen >", "seen <")),
  ];
  expect(new Set(keys).size).toBe(5);
});

test("so are points that a predicate reads", async () => {
  const text = NAMED.replace('=== "leader";', '=== "leader" && points["secret rule"] < 5;');
  expect(await keyOf(reweighted(text))).not.toBe(await keyOf(text));
});

test("an assignment that may read the outside has no key", async () => {
  const leading = (status) => PLAIN.replace('=== "leader";', `=== ${status};`);
  expect(await keyOf(`const status = process.env.STATUS;\n${leading("status")}`)).toBeUndefined();
  expect(await keyOf(`import * as fs from "node:fs";\n${leading('fs.existsSync("x")')}`)).toBeUndefined();
  for (const read of [
    "Date.now()",
    "new Date()",
    "Math.random()",
    "globalThis.Date.now()",
    "performance.now()",
  ])
    expect(await keyOf(leading(`(${read} > 0.5 && "leader")`)), read).toBeUndefined();
  expect(await keyOf(`const { random } = Math;\n${leading("random()")}`)).toBeUndefined();
  expect(
    await keyOf(`import { randomUUID } from "node:crypto";\n${leading("randomUUID()")}`),
  ).toBeUndefined();
  expect(await keyOf(leading('["leader"][Math.min(0, 1)]'))).toBeDefined();
  expect(await keyOf(leading('["leader"].find((process) => process)'))).toBeDefined();
});

test("evidence is kept, unless it names a line of the assignment", () => {
  const [cache, evidence] = [new GradeCache(folderWith(), "a".repeat(64)), new Evidence([], 4)];
  const sourcesOf = (text) => ({ entry: "a.ts", files: { "a.ts": text } });
  evidence.flag(["p"], "Look.");
  cache.keepFindings(sourcesOf("1"), { log: "", evidence });
  expect(cache.findings(sourcesOf("1")).evidence.coverage.get("p").caveat).toBe("Look.");
  evidence.outcomes.set("p", { kind: "errored", message: "tiny.ts:3" });
  cache.keepFindings(sourcesOf("2"), { log: "", evidence });
  expect(cache.findings(sourcesOf("2"))).toBeUndefined();
});

test("findings are for the same files under the same key, and a damaged entry is none", () => {
  const folder = folderWith();
  const [sources, findings] = [
    { entry: "a.ts", files: { "a.ts": "1" } },
    { invalid: "a.ts:1", log: "" },
  ];
  const cache = new GradeCache(folder, "a".repeat(64));
  cache.keepFindings(sources, findings);
  expect(cache.findings(sources)).toEqual(findings);
  expect(cache.findings({ entry: "b.ts", files: { "b.ts": "1" } })).toBeUndefined();
  expect(cache.findings({ entry: "a.ts", files: { "a.ts": "2" } })).toBeUndefined();
  expect(new GradeCache(folder, `${"a".repeat(63)}b`).findings(sources)).toBeUndefined();
  writeFileSync(join(folder, CACHE, readdirSync(join(folder, CACHE))[0]), "half");
  expect(cache.findings(sources)).toBeUndefined();
  cache.prune([]);
  expect(readdirSync(join(folder, CACHE))).toEqual([]);
});
