import { asynchronous, check, cluster, invariant, spec } from "ringleader";
import { expect, test } from "vitest";

const counts = async (automaton, nodes) => {
  const properties = [invariant("any", () => true)];
  const { sizes } = await check(spec({ name: "wide", automaton, scope: cluster(nodes), properties }), {
    reduction: false,
  });
  return [sizes[0].states, sizes[0].transitions];
};

test("with more channels than bits, independent senders give the product of their states", async () => {
  const automaton = asynchronous({
    start: () => false,
    actions: {
      go: {
        when: (hasSent) => !hasSent,
        run(_, { uid, n, sendTo }) {
          for (const hops of [0, 1]) sendTo(((uid + hops) % n) + 1, "hello");
          return true;
        },
      },
    },
    receive: () => {},
    output: () => null,
  });
  // A sender is idle, or has any subset of its two messages in flight: 5 states, with 1 + 2 + 1 + 1 steps among them.
  expect(await counts(automaton, 6)).toEqual([5 ** 6, 6 * 5 * 5 ** 5]);
});

test("with more channels in use than bits, two tokens give the product of their places", async () => {
  const automaton = asynchronous({
    start: () => false,
    actions: {
      go: {
        when: (hasSent, { uid }) => uid <= 2 && !hasSent,
        run(_, { uid, sendTo }) {
          sendTo(uid + 2, "token");
          return true;
        },
      },
    },
    receive(_, token, __, { uid, n, sendTo }) {
      if (uid + 2 <= n) sendTo(uid + 2, token);
    },
    output: () => null,
  });
  // Each token is unsent, on one of 19 channels, or gone.
  expect(await counts(automaton, 40)).toEqual([21 ** 2, 2 * 20 * 21]);
});
