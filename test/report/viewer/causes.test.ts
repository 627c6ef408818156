import { asynchronous, machine } from "ringleader";
import { expect, test } from "vitest";
import { buildViewModel } from "../../../src/report/viewer/build-view-model.ts";

// The runs are on the ring 0 → 1 → 2 → 3 → 0.
const NODES = [0, 1, 2, 3];
const carried = (message) => message && [{ port: 0, message }];
const wake = (node, sent?) => ({ event: "wake", actions: [{ node, sent: carried(sent) }] });
const receive = (node, message, sent?) => ({
  event: "receive",
  actions: [{ node, received: carried(message), sent: carried(sent) }],
});
const fault = (event, node, message?) => ({ event, actions: [{ node }], struck: carried(message)?.[0] });

function causes(steps, failure, { kind = "asynchronous", environment = {}, automaton = undefined } = {}) {
  const channels = NODES.map((from) => ({ from, to: (from + 1) % 4, outPort: 0, inPort: 0 }));
  const start = { event: "start", actions: NODES.map((node) => ({ node, state: 0, output: 0 })) };
  const story = {
    kind,
    network: { shape: "ring", directed: true, uids: [1, 2, 3, 4], channels, environment, recovering: NODES },
    steps: kind === "machine" ? steps : [start, ...steps],
    failure: { property: "p", at: "state", nodes: [], ...failure },
  };
  const found = buildViewModel(story, { title: "", automaton }).failure.causes;
  return found.upTo ?? found;
}

test("a node's steps count up to the one whose message reached a guilty node", () => {
  const steps = [
    wake(0, "a"),
    wake(3, "b"),
    wake(1),
    receive(1, "a", "c"),
    receive(0, "b"),
    wake(2),
    receive(2, "c"),
  ];
  expect(causes(steps, { nodes: [2] })).toEqual([1, 4, 7, 0]);
  expect(causes(steps, { nodes: [0, 2] })).toEqual([7, 4, 7, 2]);
});

test("a message that is lost, duplicated or repeated leads back to its sender", () => {
  const [sent, other] = [wake(0, "a"), wake(3)];
  expect(causes([sent, other, fault("lose", 1, "a"), wake(1)], { nodes: [1] })).toEqual([1, 4, 0, 0]);
  const twice = [receive(1, "a"), receive(1, "a")];
  expect(causes([sent, other, fault("duplicate", 1, "a"), ...twice], { nodes: [1] })).toEqual([1, 5, 0, 0]);
  const environment = { unreliable: true };
  expect(causes([sent, other, ...twice], { nodes: [1] }, { environment })).toEqual([1, 4, 0, 0]);
});

test("a restart follows from the crash, and from what was dropped meanwhile", () => {
  const steps = [
    fault("crash", 1),
    wake(0, "a"),
    fault("drop", 1, "a"),
    fault("crash", 3),
    fault("restart", 1),
  ];
  expect(causes(steps, { nodes: [1] }, { environment: { crashes: 2, restarts: 1 } })).toEqual([2, 5, 0, 0]);
});

test("an action that may wait for idleness follows from all before it", () => {
  const steps = [wake(3), wake(1), { event: "action", name: "timeout", actions: [{ node: 1 }] }];
  const withAction = (whenIdle) => ({
    automaton: asynchronous({
      start: () => 0,
      receive() {},
      output: () => 0,
      actions: { timeout: { whenIdle, run() {} } },
    }),
  });
  expect(causes(steps, { nodes: [1] }, withAction(false))).toEqual([0, 3, 0, 0]);
  expect(causes(steps, { nodes: [1] }, withAction(true))).toEqual([2, 3, 2, 2]);
  expect(causes(steps, { nodes: [1] })).toEqual([2, 3, 2, 2]);
});

test("the history and the channels count only where they matter", () => {
  const steps = [{ ...wake(3), history: 1 }, wake(0, "a"), wake(2)];
  const mattering = (value) => ({ values: [{ ...value, value: 1 }] });
  expect(causes(steps, { nodes: [2] })).toEqual([0, 0, 3, 0]);
  expect(causes(steps, mattering({ path: ["history"] }))).toEqual([0, 0, 3, 1]);
  expect(causes(steps, mattering({ channel: 0, path: ["messages"] }))).toEqual([3, 3, 3, 0]);
});

test("in rounds, silence travels one link a round", () => {
  const round = { event: "round", actions: [] };
  expect(causes([round, round, round], { nodes: [2] }, { kind: "synchronous" })).toEqual([1, 2, 3, 0]);
});

test("a machine's step follows from the writes that it read, and from changes of shape", () => {
  const by = (process, read, wrote, state) => ({ event: "machine", label: "", process, read, wrote, state });
  const steps = (list) => [
    { event: "machine", label: "start", state: { x: 0, y: 0, z: 0, list: [] } },
    by("0", [], ["x = 1"], { x: 1, y: 0, z: 0, list: [] }),
    by("1", [], ["y = 1"], { x: 1, y: 1, z: 0, list }),
    by("0", ["y = 1"], [], { x: 1, y: 1, z: 0, list }),
    by("2", ["x = 1"], ["z = 1"], { x: 1, y: 1, z: 1, list }),
  ];
  const failure = { values: [{ path: ["state", "z"], value: 1 }] };
  const listing = (each) => ({
    kind: "machine",
    automaton: machine({ start: () => [0], actions: { go: { each, run() {} } } }),
  });
  expect(causes(steps([]), failure, listing([0, 1, 2]))).toEqual([1, 0, 4]);
  expect(causes(steps([1]), failure, listing([0, 1, 2]))).toEqual([1, 2, 4]);
  expect(
    causes(
      steps([]),
      failure,
      listing(() => [0, 1, 2]),
    ),
  ).toMatch("is not known");
});

test.each([
  [{ nodes: [1], at: "end" }, "never happens"],
  [{ at: "loop" }, "never happens"],
  [{}, "could not be narrowed"],
  [{ nodes: [1], detail: "the other automaton has the state 1" }, "could not be narrowed"],
])("nothing is dimmed for %j", (failure, reason) => {
  expect(causes([wake(0), wake(1)], failure)).toMatch(reason);
});
