// Verdicts that once depended on the properties beside them.
import * as r from "ringleader";
import { expect, test, vi } from "vitest";
import { Evaluator } from "../../src/engine/properties/evaluator.ts";
import { LocalProofs } from "../../src/engine/strategies/partial-order/local-proofs.ts";
import { anything, checked, counter, inEvents, inRounds, saying, verdicts } from "../support/specs.ts";

const KEEP_GOING = { keepGoing: true };

test("an induction's sleeping states hide no failure from the search", async () => {
  // Port 0 forgets what port 1 brought.
  const forgetful = inEvents({
    start: ({ uid }) => ({ best: uid }),
    wake(_, { uid, send }) {
      send(0, uid);
      send(1, uid);
    },
    receive: ({ best }, seen, port, { uid }) => ({ best: Math.max(port === 0 ? uid : best, seen) }),
  });
  const properties = [
    r.everyNodeStep("best never falls", (before, after) => after.output.best >= before.output.best),
    r.inductive("best is at least uid", {
      domain: ({ network }) => ({ best: network.uids }),
      channels: { messages: ({ from, network }) => [network.uids[from]], maxLength: 1 },
      invariant: ({ states, network }) => states.every(({ best }, i) => best >= network.uids[i]),
    }),
  ];
  const scope = r.rings({ twoWay: true, minNodes: 2, maxNodes: 3, uids: { from: 1, to: 3 } });
  expect(verdicts(await checked(forgetful, properties, { scope }, KEEP_GOING))).toEqual([
    "violated",
    "holds",
  ]);
});

test("nor do they break a true invariant", async () => {
  const lcr = inEvents({
    start: () => ({ leads: false }),
    wake: (_, { uid, send }) => send(0, uid),
    receive(state, seen, _, { uid, send }) {
      if (seen > uid) send(0, seen);
      if (seen === uid) state.leads = true;
    },
  });
  const properties = [
    r.invariant(
      "few in flight",
      ({ channels, network }) => channels.flatMap((c) => c.messages).length <= network.n,
    ),
    r.inductive("trivial", {
      domain: () => ({ leads: [false, true] }),
      channels: { messages: ({ network }) => network.uids, maxLength: 2 },
      invariant: () => true,
    }),
  ];
  expect(verdicts(await checked(lcr, properties))).toEqual(["holds", "holds"]);
});

test("a rule broken only in a domain, or by another automaton, is that property's error alone", async () => {
  const readsN = inRounds({ start: () => 0, trans: (count, _, node) => (count > 0 ? node.n : 0) });
  const properties = [
    anything,
    r.inductive("any count", { domain: () => [0, 1], invariant: () => true }),
    r.simulates("the other", inRounds({ start: ({ diam }) => diam }), { everyNode: () => true }),
  ];
  expect((await checked(readsN, properties)).properties).toMatchObject([
    { verdict: "holds" },
    saying("error", /node\.n is read/),
    saying("error", /node\.diam is read/),
  ]);
});

test("a limit that only a simulation meets leaves the others their verdicts", async () => {
  const endless = inRounds({ start: () => 0, trans: (count) => count + 1, output: () => ({}) });
  const properties = [anything, r.simulates("keeps up", endless, { everyNode: () => true })];
  expect((await checked(inRounds(), properties)).properties).toMatchObject([
    { verdict: "holds" },
    saying("inconclusive", /give a horizon/),
  ]);
});

test("a simulation that fails at once does so beside a search that meets a limit", async () => {
  const same = r.simulates("same", counter(2), { network: (own, other) => own.state === other.state });
  const result = await checked(counter(Infinity), [anything, same], {}, { maxStates: 50 });
  expect(verdicts(result)).toEqual(["inconclusive", "violated"]);
});

test.each([
  [2, 5],
  [5, 2],
])(
  "a part that fails at %i outranks one that throws at %i, whatever else is asked",
  async (fails, throws) => {
    const both = r.allOf("both", [
      r.invariant("fails", ({ state }) => state !== fails),
      r.invariant("throws", ({ state }) => state !== throws || state.no.such),
    ]);
    for (const beside of [[], [anything]])
      expect(verdicts(await checked(counter(9), [both, ...beside], {}, KEEP_GOING))[0]).toBe("violated");
  },
);

test.each([
  ["persistent sets", r.everyNode("p", () => true), "state"],
  ["fixed histories", r.atEnd("p", () => true), "end"],
])("a failure by %s that the full search denies is an internal error", async (_, property, method) => {
  // The fault is planted: the evaluator reports a failure the first time, and never again.
  const planted = vi.spyOn(Evaluator.prototype, method).mockImplementationOnce(function () {
    this.findings.push({
      kind: "failed",
      obligation: [...this.ofNodes, ...this.ofEnds][0],
      evidence: { nodes: [0] },
    });
  });
  const unproved = vi.spyOn(LocalProofs.prototype, "proves").mockReturnValue(false);
  try {
    await expect(checked(inEvents(), [property])).rejects.toThrow(/internal error.*"p" fails/);
  } finally {
    planted.mockRestore();
    unproved.mockRestore();
  }
});
