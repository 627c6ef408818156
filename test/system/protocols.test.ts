import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { check, replay } from "ringleader";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { IS_FULL } from "../support/size.ts";

/** Each bug's file, and the property that the literature says it breaks. */
const BUGS = {
  "raft/forgotten-vote": "one leader a term",
  "raft/stale-vote": "one leader a term",
  "paxos/last-promise": "agreement",
  "bully/short-timeout": "at most one live leader",
  "ricart-agrawala/ties-yield": "mutual exclusion",
  "ricart-agrawala/ties-wait": "no starvation",
  "two-phase-commit/abort-on-timeout": "agreement",
  "bracha/small-quorum": "all deliver or none does",
  "phase-king/too-many-traitors": "agreement",
  "chandy-lamport/unordered": "the snapshot has all the money",
  "token-ring/too-few-states": "it settles on one token",
  "peterson-lock/swapped-writes": "mutual exclusion",
  "peterson-lock/strict-alternation": "process 1 gets in",
  "bakery/no-choosing": "mutual exclusion",
  "cas-counter/plain-write": "it is a counter",
  "abd/no-write-back": "an atomic register",
  "stop-and-wait/alternating-bit": "delivered once and in order",
  "primary-backup/stale-read": "it acts as one copy",
  "raft-log/figure-8": "leader completeness",
};

const folderOf = (bug) => bug.split("/")[0];

const example = async (name) => (await import(join(ROOT, `examples/${name}.ts`))).default;

/** Raft's log takes several seconds to search. */
const bugs = Object.keys(BUGS).filter((bug) => IS_FULL || folderOf(bug) !== "raft-log");

test.each([...new Set(bugs.map(folderOf))])("%s holds", async (folder) => {
  const { verdict, message } = await check(await example(`${folder}/spec`), { workers: 1 });
  expect(verdict, message).toBe("holds");
});

test.each(bugs)("%s breaks its property", async (bug) => {
  const { properties } = await check(await example(bug), { properties: [BUGS[bug]], workers: 1 });
  expect(properties).toMatchObject([{ name: BUGS[bug], verdict: "violated" }]);
});

const page = readFileSync(join(ROOT, "examples/README.md"), "utf8");
const linked = [...page.matchAll(/\(\.\.\/(counterexamples\/.+?\.json)\)/g)].map(([, file]) => file);
const read = (file) => JSON.parse(readFileSync(join(ROOT, file), "utf8"));

test.each([...Object.entries(BUGS), ["two-phase-commit/spec", "the living decide"]])(
  "the saved run of %s still fails",
  async (name, property) => {
    const before = process.cwd();
    process.chdir(ROOT);
    onTestFinished(() => process.chdir(before));
    const files = linked.filter((file) => read(file).spec.file === `examples/${name}.ts`);
    expect(files).toHaveLength(1);
    expect(await replay(files[0])).toMatchObject({ status: "fails", property });
  },
);

test("the page lists every example", () => {
  const folders = readdirSync(join(ROOT, "examples")).filter((name) => name !== "README.md");
  expect(folders.filter((folder) => !page.includes(`](${folder}/`))).toEqual([]);
});
