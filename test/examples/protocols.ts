import { join } from "node:path";
import { check } from "ringleader";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";

/** Each bug's file, and the property that the literature says it breaks. */
export const BUGS = {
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
  "abd/no-write-back": "an atomic register",
};

const folderOf = (bug) => bug.split("/")[0];

/** The others take too long for the unit tests. */
export const QUICK = ["bully", "ricart-agrawala", "two-phase-commit", "token-ring"];

const example = async (name) => (await import(join(ROOT, `examples/${name}.ts`))).default;

export function testProtocols(isWanted) {
  const bugs = Object.keys(BUGS).filter((bug) => isWanted(folderOf(bug)));

  test.each([...new Set(bugs.map(folderOf))])("%s holds", async (folder) => {
    const { verdict, message } = await check(await example(`${folder}/spec`), { workers: 1 });
    expect(verdict, message).toBe("holds");
  });

  test.each(bugs)("%s breaks its property", async (bug) => {
    const { properties } = await check(await example(bug), { properties: [BUGS[bug]], workers: 1 });
    expect(properties).toMatchObject([{ name: BUGS[bug], verdict: "violated" }]);
  });
}
