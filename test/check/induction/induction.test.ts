import {
  allOf,
  assignment,
  falseClaim,
  inductive,
  machine,
  rings,
  simulatesInductively,
  spec,
} from "ringleader";
import { describe, expect, test } from "vitest";
import { Random } from "../../../src/model/base/random.ts";
import { sized } from "../../support/size.ts";
import { checked, counter, inRounds, saying } from "../../support/specs.ts";

const upTo = (last) => Array.from({ length: last + 1 }, (_, i) => i);
const first = async (...args) => (await checked(...args)).properties[0];
const proof = (states, isTrue) =>
  inductive("p", { domain: () => states, invariant: ({ state }) => isTrue(state) });
const before = ({ counterexample }) => counterexample.story.failure.induction.before;

/** `edges[state]` lists its successors. */
const walker = (edges, starts = [0]) =>
  machine({ start: () => starts, next: (state) => edges[state].map((next) => ["go", next]) });

test("on random machines, verdicts and counts are those of the definition", async () => {
  const random = new Random(7);
  const seen = new Set();
  for (let trial = 0; trial < sized(30, 80); trial++) {
    const some = (chance) => upTo(4).filter(() => random.below(100) < chance);
    const [edges, domain, good] = [upTo(4).map(() => some(25)), some(85), some(80)];
    const reached = new Set([0]);
    for (const state of reached) for (const next of edges[state]) reached.add(next);
    const assumed = domain.filter((state) => good.includes(state));
    const bad = assumed.filter((state) => edges[state].some((next) => !good.includes(next)));
    const proves = [...reached].every((s) => domain.includes(s));
    const fails = !good.includes(0) || bad.length > 0;
    const result = await first(walker(edges), [proof(domain, (state) => good.includes(state))]);
    expect(result).toMatchObject({
      verdict: fails ? "violated" : proves ? "holds" : "inconclusive",
      induction: [{ preStates: assumed.length, counterexamples: bad.length }],
    });
    const isReal = !good.includes(0) || bad.some((state) => reached.has(state));
    if (fails) expect(before(result)).toBe(isReal ? "reachable" : "unreachable");
    seen.add(fails ? before(result) : result.verdict);
  }
  expect(seen).toEqual(new Set(["holds", "inconclusive", "reachable", "unreachable"]));
});

describe("it is never a silent pass", () => {
  const anyState = { invariant: () => true };
  const climber = inRounds({
    start: () => ({ x: 0 }),
    trans: ({ x }, _, { uid }) => ({ x: Math.max(x, uid) }),
  });

  test.each([
    ["an empty domain", { domain: () => [] }, /domain lacks \{ x: 0 \} at node 1/],
    ["a variable with no values", { domain: () => ({ x: [] }) }, /domain lacks \{ x: 0 \}/],
    ["a misspelt variable", { domain: () => ({ y: [0, 1, 2] }) }, /domain lacks \{ x: 0 \}/],
    ["a missing value", { domain: () => ({ x: [0, 1] }) }, /domain lacks \{ x: \d+ \}/],
    ["values that only fit uids 1..n", { domain: () => ({ x: [0, 1, 2] }) }, /domain lacks/],
    [
      "a variable that is not really shared",
      { domain: ({ network }) => ({ x: [0, ...network.uids] }), shared: ["x"] },
      /do not share x/,
    ],
  ])("with %s", async (_, fields, message) => {
    expect(await first(climber, [inductive("p", { ...anyState, ...fields })])).toMatchObject(
      saying("inconclusive", message),
    );
  });

  test("though a domain that follows the node's uid passes", async () => {
    const domain = ({ uid }) => ({ x: [0, uid] });
    expect(await first(climber, [inductive("p", { ...anyState, domain })])).toMatchObject({
      verdict: "holds",
      induction: [{ preStates: 2 }, { preStates: 4 }],
    });
  });

  test("though where no state has a step, the start decides", async () => {
    expect((await first(counter(0), [proof([0], () => true)])).verdict).toBe("holds");
    expect((await first(counter(0), [proof([0], () => false)])).verdict).toBe("violated");
  });

  test("for a false claim with too small a domain", async () => {
    expect((await first(counter(3), [falseClaim(proof([0], (x) => x < 3))])).verdict).toBe("inconclusive");
  });

  test("where there are too many states, which are refused at once", async () => {
    const domain = () => ({ x: upTo(999) });
    expect(await first(climber, [inductive("p", { ...anyState, domain })], {}, { nodes: 3 })).toMatchObject(
      saying("inconclusive", /more than 2,000,000 states/),
    );
  });
});

describe("in rounds", () => {
  test("every choice is a step", async () => {
    const chooser = inRounds({ start: () => 0, trans: (x, _, { choose }) => (x === 1 ? choose([0, 2]) : x) });
    const property = inductive("p", {
      domain: () => [0, 1, 2],
      invariant: ({ states }) => !states.includes(2),
    });
    const result = await first(chooser, [property]);
    expect(result.counterexample.story.steps).toMatchObject([
      { actions: [{ state: 1 }] },
      { actions: [{ state: 2, chose: ["2"] }] },
    ]);
    expect(before(result)).toBe("unreachable");
  });

  test("a handler that throws in an unreachable state breaks the induction alone", async () => {
    const fragile = inRounds({ start: () => ({ list: [] }), trans: ({ list }) => ({ list: list.slice() }) });
    const property = inductive("p", { domain: () => ({ list: [[], null] }), invariant: () => true });
    expect((await checked(fragile, [property])).properties).toMatchObject([
      {
        verdict: "violated",
        counterexample: { story: { failure: { detail: expect.stringMatching(/^trans threw/) } } },
      },
    ]);
  });
});

describe("a simulation", () => {
  const equal = { network: (own, other) => own.state === other.state };
  const between = (other, last, relation = equal, otherLast = last) =>
    simulatesInductively("p", other, {
      domain: () => upTo(last),
      otherDomain: () => upTo(otherLast),
      relation,
    });

  test("of machines may answer a step with none, but not with two", async () => {
    const half = { network: (own, other) => Math.floor(own.state / 2) === other.state };
    const double = { network: (own, other) => own.state * 2 === other.state };
    expect((await first(counter(4), [between(counter(2), 4, half)])).verdict).toBe("holds");
    expect((await first(counter(2), [between(counter(4), 4, double)])).verdict).toBe("violated");
  });

  test("needs a related start", async () => {
    const result = await first(counter(1), [between(walker([[1], []], [1]), 1)]);
    expect(result).toMatchObject({ verdict: "violated", counterexample: { steps: 0 } });
  });

  test("needs the other's reachable states in otherDomain", async () => {
    expect(await first(counter(2), [between(counter(2), 2, equal, 1)])).toMatchObject(
      saying("inconclusive", /otherDomain lacks 2/),
    );
  });

  test("in rounds needs equal outputs, also after this automaton has stopped", async () => {
    const still = inRounds({ start: () => 0, output: () => false });
    const late = inRounds({ start: () => 0, trans: (x) => Math.min(x + 1, 3), output: (x) => x === 3 });
    const result = await first(still, [between(late, 0, { everyNode: () => true }, 3)]);
    expect(result.counterexample.story.failure).toMatchObject({
      induction: { before: "reachable", other: [2] },
    });
  });
});

describe("mistakes", () => {
  const valid = { domain: () => [0], invariant: () => true };

  test.each([
    [{ domain: () => 3 }, /a domain gives a list/],
    [{ domain: () => ({ x: 3 }) }, /the domain of x must be a list/],
    [{ domain: () => [Math.random()] }, /impure/],
    [{ domain: () => [() => 0] }, /a state of the domain/],
    [{ domain: (where) => where.no.such }, /the domain threw/],
    [{ shared: ["round"] }, /"round" is shared, but is not a variable/],
    [{ invariant: () => 1 }, /not true or false/],
    [{ invariant: ({ round }) => round < 9 }, /cannot read round/],
  ])("%# spoils the property", async (fields, message) => {
    const result = await first(inRounds({ start: () => 0 }), [inductive("p", { ...valid, ...fields })]);
    expect(result).toMatchObject(saying("error", message));
  });

  test.each([{ crashes: 1 }, { loss: 1 }])("%j is refused, not ignored", async (environment) => {
    const result = await first(inRounds({ start: () => 0 }), [inductive("p", valid)], { environment });
    expect(result).toMatchObject(saying("error", /cannot be made with up to 1/));
  });

  test("what cannot be checked is refused", () => {
    const properties = [inductive("p", valid)];
    const scope = rings({ maxNodes: 2 });
    expect(() => allOf("all", properties)).toThrow(/cannot be part/);
    expect(() => inductive("p", { ...valid, invarient: () => true })).toThrow(/no option "invarient"/);
    expect(() => assignment({ spec: spec({ name: "s", automaton: inRounds(), scope, properties }) })).toThrow(
      /cannot be graded/,
    );
  });
});
