import { everyNode, everyNodeAtEnd, invariant, rings } from "ringleader";
import { expect, test } from "vitest";
import { anything, checked, inEvents, inRounds, saying, verdicts } from "../../support/specs.ts";

test("a crash in a round is judged where only one node is left to move", async () => {
  const properties = [everyNode("alive", ({ crashed }) => !crashed)];
  const result = await checked(
    inRounds({ msgs: () => "ping" }),
    properties,
    { environment: { crashes: 1 } },
    { ring: "1,2" },
  );
  expect(verdicts(result)).toEqual(["violated"]);
});

test("a run may end where a wake-up that it does not need would throw", async () => {
  const automaton = inEvents({
    wake(_, { uid }) {
      if (uid === 2) throw new Error("boom");
    },
  });
  const properties = [everyNodeAtEnd("awake", ({ awake }) => awake)];
  const result = await checked(
    automaton,
    properties,
    { environment: { anyInitiators: true } },
    { ring: "1,2", keepGoing: true },
  );
  expect(verdicts(result)).toEqual(["violated", "violated"]);
});

test("a misspelt environment in the options is refused, and does not pass for none", async () => {
  const result = await checked(inEvents(), [anything], {}, { environment: { crash: 1 } });
  expect(result).toMatchObject(saying("error", /no option "crash"/));
});

test("repeated uids are refused with a range of uids, whose ties would not all be tried", async () => {
  const fields = {
    scope: rings({ maxNodes: 2, uids: { from: 0, to: 1 } }),
    environment: { uids: "repeated" },
  };
  const notAllOnes = invariant("not 1,1", ({ network }) => String(network.uids) !== "1,1");
  expect(await checked(inEvents(), [notAllOnes], fields)).toMatchObject(saying("error", /range of uids/));
});
