import * as r from "ringleader";
import { expect, test } from "vitest";
import { restarting } from "../../../bench/specs/restarts.ts";
import { CompiledSpec } from "../../../src/engine/properties/compiled-spec.ts";
import { Driver } from "../../../src/engine/runs/driver.ts";
import { Topology } from "../../../src/model/network/network.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { recordStory } from "../../../src/trace/record-story.ts";
import { Snapshot } from "../../../src/trace/snapshot.ts";
import { withTraps } from "../../../src/usercode/traps.ts";
import { checked, inEvents, verdicts } from "../../support/specs.ts";

const once = { crashes: 1, restarts: 1 };
const pair = (environment) => ({ scope: r.cluster(2), environment: { ...once, ...environment } });

const forgetfulBank = inEvents({
  start: () => ({ paid: 0, seen: [] }),
  wake: (_, { uid, sendTo }) => (uid === 2 ? sendTo(1, 7) : undefined),
  receive: ({ paid, seen }, id) => (seen.includes(id) ? undefined : { paid: paid + 1, seen: [...seen, id] }),
  recover: ({ paid }) => ({ paid, seen: [] }),
});
const paidOnce = r.everyNode("paid at most once", ({ state }) => state.paid <= 1);

test.each([false, true])("a duplicate can arrive after a restart, with unordered %s", async (unordered) => {
  const { properties } = await checked(forgetfulBank, [paidOnce], pair({ unordered, duplication: 1 }));
  expect(properties).toMatchObject([{ verdict: "violated" }]);
  expect(verdicts(await checked(forgetfulBank, [paidOnce], pair({ unordered })))).toEqual(["holds"]);
});

test("random runs find it too", async () => {
  const spec = r.spec({
    name: "bank",
    automaton: forgetfulBank,
    properties: [paidOnce],
    ...pair({ duplication: 1 }),
  });
  expect(verdicts(await r.fuzz(spec, { seed: 1, runs: 2000 }))).toEqual(["violated"]);
});

/** Which of a, b and c node 1 may have heard by the end, where it restarted before it heard any. */
async function survivors(sender, unordered) {
  const automaton = inEvents({
    start: () => ({ sent: false, isFresh: false, heard: [] }),
    wake(state, { uid, sendTo }) {
      state.sent = uid === sender;
      for (const letter of state.sent ? "abc" : "") sendTo(1, letter);
    },
    receive: (state, letter) => ({ ...state, heard: [...state.heard, letter].sort() }),
    recover: (state) => ({ ...state, isFresh: state.heard.length === 0 }),
  });
  const subsets = ["", "a", "b", "c", "ab", "ac", "bc", "abc"];
  const claims = subsets.map((subset) =>
    r.atEnd(`never {${subset}}`, ({ states: [{ isFresh, heard }] }) => !isFresh || heard.join("") !== subset),
  );
  const spec = r.spec({ name: "letters", automaton, properties: claims, ...pair({ unordered }) });
  const found = verdicts(await r.check(spec, { keepGoing: true }));
  return subsets.filter((_, at) => found[at] === "violated");
}

test("a FIFO channel drops only its oldest messages, and an unordered one any", async () => {
  expect(await survivors(2, false)).toEqual(["", "c", "bc", "abc"]);
  expect(await survivors(2, true)).toHaveLength(8);
});

test("a crash inside a step also cuts short what a node sends to itself", async () => {
  expect(await survivors(1, false)).toEqual(["", "a", "b", "c", "ab", "bc", "abc"]);
});

test("a message can wait for a node that is down, but not past an end or an idle timer", async () => {
  const automaton = inEvents({
    start: () => 0,
    actions: {
      retry: {
        whenIdle: true,
        when: (tries, { uid }) => uid === 2 && tries < 2,
        run: (tries, { sendTo }) => sendTo(1, tries) ?? tries + 1,
      },
    },
    receive() {},
    recover() {},
  });
  const count = ({ channels }) => channels.flatMap(({ messages }) => messages).length;
  const claims = [
    r.reachable("one waits", (view) => view.crashed[0] && count(view) === 1),
    r.reachable("the timer goes on", ({ crashed, states }) => crashed[0] && states[1] === 2),
    r.invariant("never two", (view) => count(view) < 2),
    r.atEnd("none at an end", (view) => count(view) === 0),
    r.eventuallyAlways("none in a fair run", (view) => count(view) === 0),
  ];
  expect(verdicts(await checked(automaton, claims, pair()))).toEqual(claims.map(() => "holds"));
});

test.each([false, true])("a story shows the channels that the run had, with unordered %s", (unordered) => {
  const spec = restarting(3, 3, 2);
  const environment = { ...spec.environment, unordered };
  const network = new Topology({ ...spec.scope.given.ofSize(3)[0].wiring, environment });
  const compiled = new CompiledSpec(spec, nodeHost());
  const events = new Set();
  withTraps(() => {
    for (let seed = 0; seed < 100; seed++) {
      const driver = new Driver(compiled, network, [], () => false);
      driver.finish({ kind: "uniform", seed }, 2 + (seed % 12));
      const story = recordStory(compiled, driver.path);
      const snapshot = new Snapshot(story);
      for (const step of story.steps) snapshot.play(step);
      for (const { event } of story.steps) events.add(event);
      const { nodes } = driver.run.model.base;
      const held = snapshot.inFlight.map((_, channel) =>
        nodes
          .inFlight(driver.run.state, channel)
          .map((id) => nodes.table.messages.value(id))
          .sort(),
      );
      expect(snapshot.inFlight.map((queue) => queue.map(({ message }) => message).sort())).toEqual(held);
    }
  });
  expect([...events]).toEqual(expect.arrayContaining(["drop", "restart"]));
});
