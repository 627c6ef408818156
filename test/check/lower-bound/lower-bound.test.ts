import { lowerBound, orderEquivalent, rings, spec, synchronous } from "ringleader";
import { describe, expect, test } from "vitest";
import lcr from "../../../specs/lcr/automaton.ts";
import { folderWith, ringleader } from "../../support/cli.ts";
import { lcrFile } from "../../support/files.ts";
import { inRounds, saying } from "../../support/specs.ts";

const claims = (result) => result.claims.map(({ verdict }) => verdict);
const like = (changes) => synchronous({ ...lcr.handlers, ...changes });
const of = (automaton, options = { nodes: 16 }, fields = {}) =>
  lowerBound(
    spec({ name: "test", automaton, scope: rings({ maxNodes: 2 }), properties: [], ...fields }),
    options,
  );

/** LCR that also keeps something of each uid that it hears. */
const keeping = (empty, keep, uids) =>
  like({
    start: (node) => ({ ...lcr.handlers.start(node), kept: empty() }),
    trans(state, inbox, node) {
      lcr.handlers.trans(state, inbox, node);
      if (inbox[0] !== null) keep(state.kept, inbox[0]);
    },
    uids,
  });

// Computed by another program.
test.each([
  ["lcr", 8, 20, 8],
  ["lcr", 16, 48, 16],
  ["lcr", 32, 112, 32],
  ["lcr", 64, 256, 64],
  ["hs", 8, 88, 22],
  ["hs", 16, 224, 46],
  ["hs", 32, 544, 94],
  ["hs", 64, 1280, 190],
])("%s obeys it on the bit-reversal ring of %i", async (name, nodes, messages, activeRounds) => {
  const result = await lowerBound(name, { nodes });
  expect(result).toMatchObject({ verdict: "holds", messages, ring: { twinsUpTo: nodes / 4 - 1 } });
  expect(result.activeRounds).toHaveLength(activeRounds);
  expect(result.activeRounds[0].forced).toBe(nodes / 4);
});

test.each([2, 3, 11, 50])(
  "on %i nodes, LCR's leader hears of a rival after ⌊n/2⌋ rounds or so",
  async (n) => {
    const { verdict, lookalikes } = await of(lcr, { nodes: n });
    const { rings, index, toldApart, elected } = lookalikes;
    expect(verdict).toBe("holds");
    expect(rings[0].flatMap((uid, at) => (uid === rings[1][at] ? [] : [(at - index + n) % n]))).toEqual([
      Math.floor(n / 2),
    ]);
    // The rival is ⌊n/2⌋ ahead on a one-way ring, so its uid has the rest of the way to go.
    expect([rings[0][index], toldApart, elected]).toEqual([n, Math.ceil(n / 2), n]);
  },
);

test("timeslice is not comparison-based, and beats the bound", async () => {
  const result = await lowerBound("timeslice", { nodes: 16 });
  const { rings, index, round } = result.witness;
  expect(result).toMatchObject({ verdict: "violated", messages: 16 });
  expect([orderEquivalent(...rings), rings[0][index], round]).toEqual([true, 1, 0]);
  expect(result.claims[0].message).toMatch(/not comparison-based.*node 1 sends.*is silent/);
  expect(claims(result).slice(2)).toEqual(["violated", "violated", "holds"]);
});

describe("without a declaration, uids are found", () => {
  test.each([
    ["in lists, beside counts", () => [], (kept, uid) => kept.push([uid, kept.length])],
    ["in sets", () => new Set(), (kept, uid) => kept.add(uid)],
    ["in maps", () => new Map(), (kept, uid) => kept.set(uid, kept.size)],
    ["in keys", () => ({}), (kept, uid) => Object.assign(kept, { [uid]: 1 })],
  ])("%s", async (_, empty, keep) => {
    expect(await of(keeping(empty, keep))).toMatchObject({ verdict: "holds", uids: "inferred" });
  });
});

describe("arithmetic on uids", () => {
  const doubles = (uids) =>
    keeping(
      () => [],
      (kept, uid) => kept.push(2 * uid),
      uids,
    );

  test("is a witness, and leaves the lemma undecided without a declaration", async () => {
    expect(claims(await of(doubles()))).toEqual(["violated", "inconclusive", "holds", "holds", "holds"]);
  });

  test("breaks the lemma, given one", async () => {
    expect(claims(await of(doubles(lcr.handlers.uids))).slice(0, 2)).toEqual(["violated", "violated"]);
  });

  test("in messages alone breaks it too", async () => {
    const odd = inRounds({
      start: () => true,
      msgs: (first, _, { uid }) => (first ? uid % 2 : null),
      trans: () => false,
      uids: {},
    });
    expect(claims(await of(odd)).slice(0, 2)).toEqual(["violated", "violated"]);
  });
});

test("a node that leads on beating one neighbour breaks corollary 1 and the time bound", async () => {
  const hasty = like({
    trans(state, [seen], { uid }) {
      state.send = null;
      if (seen !== null && seen < uid) state.status = "leader";
    },
  });
  expect(claims(await of(hasty))).toEqual(["holds", "holds", "violated", "holds", "violated"]);
});

test("an automaton that does nothing does not pass", async () => {
  expect(claims(await of(inRounds())).slice(2)).toEqual(["inconclusive", "inconclusive", "inconclusive"]);
});

test.each([
  [
    "a declaration that misses a uid",
    () => of(like({ uids: { message: true } })),
    "error",
    /declaration misses/,
  ],
  ["choices", () => of(inRounds({ start: ({ choose }) => choose([0, 1]) })), "error", /deterministic/],
  ["a root", () => of(lcr, { nodes: 4 }, { knows: ["isRoot"] }), "error", /differ only in uid/],
  ["faults", () => of(lcr, { nodes: 4 }, { environment: { loss: 1 } }), "error", /plain model/],
  ["schedules", () => lowerBound("async-lcr", { nodes: 4 }), "error", /not synchronous/],
  ["no size", () => of(lcr, {}), "error", /--nodes/],
  ["too many nodes", () => of(lcr, { nodes: 1e9 }), "error", /from 2 to 1,024/],
  ["an exception", () => of(inRounds({ trans: (state) => state.no.such })), "violated", /trans threw/],
  ["an endless run", () => of(inRounds({ msgs: () => 0 }), { nodes: 2 }), "inconclusive", /give a horizon/],
])("%s is reported", async (_, analyse, verdict, message) => {
  expect(await analyse()).toMatchObject(saying(verdict, message));
});

test("a malformed declaration is refused", () => {
  expect(() => like({ uids: { state: ["send"] } })).toThrow(/marks places with true/);
});

test("the command takes another automaton, and prints JSON", async () => {
  const folder = folderWith({ "a.ts": lcrFile("if (node.uid === 1) return { ...state, send: null };") });
  const { code, stdout } = await ringleader(
    "lower-bound lcr --nodes 8 --automaton a.ts --json".split(" "),
    folder,
  );
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { verdict: "violated", witness: { index: 0, round: 1 } },
  ]);
});
