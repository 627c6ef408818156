import { describe, expect, test } from "vitest";
import plainWrite from "../../../examples/cas-counter/plain-write.ts";
import swappedWrites from "../../../examples/peterson-lock/swapped-writes.ts";
import {
  atEnd,
  check,
  fuzz,
  inductive,
  invariant,
  linearizable,
  machine,
  simulates,
  spec,
} from "../../../src/api/index.ts";
import { MoveResult } from "../../../src/engine/systems/moves.ts";
import { storyLines } from "../../../src/report/story-text.ts";
import { buildViewModel } from "../../../src/report/viewer/build-view-model.ts";

const specOf = (start, actions, ...properties) =>
  spec({
    name: "test",
    automaton: machine({ start, actions }),
    properties: properties.length > 0 ? properties : [invariant("true", () => true)],
  });
const checked = (...parts) => check(specOf(...parts));
const storyOf = ({ properties }) => properties.find((each) => each.counterexample).counterexample.story;
const zero = () => [{ x: 0, list: [0, 0] }];

describe("a Set of messages", () => {
  const empty = () => [{ sent: new Set() }];
  const send = {
    each: [0, 1, 2],
    when: (s, i) => !s.sent.has(i),
    run(s, i) {
      s.sent.add(i);
    },
  };

  const copied = (s) => ({ ...s });
  const listed = ({ now }, field) => [...now[field]].join();

  test("has a state for each subset, while no code can see its order", async () => {
    const few = invariant("few", (view) => copied(view.state).sent.size <= 3);
    expect((await checked(empty, { send }, few)).sizes[0].states).toBe(2 ** 3);
  });

  test.each([
    ({ state }) => [...state.sent].join() !== "2,0,1",
    ({ state: { sent: renamed } }) => Array.from(renamed).join() !== "2,0,1",
    ({ state }) => [...state[["se", "nt"].join("")]].join() !== "2,0,1",
    ({ state }) => [...Object.values(state)[0]].join() !== "2,0,1",
    ({ state }) => ["sent"].every((field) => [...{ now: state }.now[field]].join() !== "2,0,1"),
    (view) => listed({ now: copied(view.state) }, "sent") !== "2,0,1",
  ])("keeps its order for %s", async (predicate) => {
    expect((await checked(empty, { send }, invariant("order", predicate))).verdict).toBe("violated");
  });

  test("has no order in another variant of the state, nor with a member that has no bit", async () => {
    const open = { when: (s) => s.phase === "shut", run: () => ({ phase: "open", sent: new Set() }) };
    const sendIfOpen = { ...send, when: (s, i) => s.phase === "open" && !s.sent.has(i) };
    const variants = await checked(() => [{ phase: "shut" }], { open, sendIfOpen });
    expect(variants.sizes[0].states).toBe(1 + 2 ** 3);
    expect((await checked(empty, { send: { ...send, each: [0, 1, null] } })).sizes[0].states).toBe(2 ** 3);
  });

  test("may have more members than there are bits for", async () => {
    const add = {
      when: (s) => s.n < 460,
      run(s) {
        s.sent.add(s.n++);
      },
    };
    const all = atEnd("all", ({ state }) => state.sent.size === 460 && state.sent.has(459));
    expect((await checked(() => [{ sent: new Set(Array(440).keys()), n: 440 }], { add }, all)).verdict).toBe(
      "holds",
    );
  });
});

test("what was learned of an array is not used once it has grown", async () => {
  const grow = {
    when: (s) => s.x === 0,
    run(s) {
      if (++s.list[0] === 3) s.x = s.list.push(0);
    },
  };
  const see = {
    when: (s) => s.list.length === 3,
    run(s) {
      s.x = -1;
    },
  };
  const result = await checked(
    zero,
    { grow, see },
    invariant("unseen", ({ state }) => state.x >= 0),
  );
  expect(result.verdict).toBe("violated");
});

test.each([{ phase: "idle" }, { phase: "busy", job: 0 }, { phase: "busy", job: 0, pending: true }])(
  "a step may return another variant of the state %j",
  async (start) => {
    const { sizes } = await checked(() => [start], {
      take: {
        each: [0, 1],
        when: (s) => s.phase === "idle",
        run: (_, job) => ({ phase: "busy", job, pending: true }),
      },
      settle: { when: (s) => s.pending === true, run: ({ pending, ...rest }) => rest },
      finish: { when: (s) => s.phase === "busy" && !s.pending, run: () => ({ phase: "idle" }) },
    });
    // Each of the two jobs is taken, settled and finished.
    expect(sizes[0]).toMatchObject({ states: 1 + 2 * 2, transitions: 2 * 3 });
  },
);

test("an item that is a part of the state is that very part", async () => {
  const finish = {
    each: (s) => s.jobs,
    when: (_, job) => !job.done,
    run(_, job) {
      job.done = true;
    },
  };
  const start = () => [{ jobs: [{ done: false }, { done: false }] }];
  const result = await checked(
    start,
    { finish },
    atEnd("done", ({ state }) => state.jobs.every((job) => job.done)),
  );
  expect([result.verdict, result.sizes[0].states]).toEqual(["holds", 4]);
});

test.each([
  ["go.each", { each: (s) => s.list.missing.field, run() {} }],
  ["go.when", { when: (s) => s.list.missing.field, run() {} }],
  ["go.run", { run: (s) => s.list.missing.field }],
])("an exception in %s is a violation, with its run", async (handler, go) => {
  const story = storyOf(await checked(zero, { go }));
  expect([story.steps[1].label, story.failure.detail]).toEqual(["go", expect.stringContaining(handler)]);
});

const OWNER = { id: 1 };

test.each([
  [/go.when: it writes to the state/, { when: (s) => ++s.x > 0, run() {} }],
  [/go.when: it returns 0, not true or false/, { when: (s) => s.x, run() {} }],
  [/go.each: it must give an array/, { each: () => 2, run() {} }],
  [/would replace the state/, { run: (s) => s.x++ }],
  [
    /stray field "-1"/,
    {
      run(s) {
        s.list[-1] = 1;
      },
    },
  ],
  [/choose\(\) works only where/, { when: (_, __, { choose }) => choose([true]), run() {} }],
  [
    /tools are only/,
    {
      run(_, __, tools) {
        tools.send(0, 0);
      },
    },
  ],
  [
    /identity of an object/,
    {
      when: (s) => s.x !== OWNER,
      run(s) {
        s.x = OWNER;
      },
    },
  ],
])("is an error: %s", async (message, go) => {
  expect(await checked(zero, { go })).toMatchObject({
    verdict: "error",
    message: expect.stringMatching(message),
  });
});

test.each([
  { "a 1": { run() {} }, a: { each: [1], run() {} } },
  { a: { each: (s) => [s.x + 1], run() {} }, "a 1": { run() {} } },
  { "a b": { each: ["c"], run() {} }, a: { each: ["b c"], run() {} } },
])("two steps may not have one label", async (actions) => {
  expect(await checked(zero, actions)).toMatchObject({
    verdict: "error",
    message: expect.stringMatching(/both have a step "a (1|b c)"/),
  });
});

test("a record with no prototype is the same state as one that has the usual", async () => {
  const regroup = {
    run(s) {
      s.box = Object.assign(Object.create(null), s.box);
    },
  };
  const bare = Object.assign(Object.create(null), { a: 0 });
  const reset = {
    run(s) {
      s.box = bare;
    },
  };
  const whole = { run: (s) => Object.assign(Object.create(null), s) };
  for (const action of [regroup, reset, whole])
    expect((await checked(() => [{ box: { a: 0 } }], { action })).sizes[0].states).toBe(1);
});

test("a move that is passed on still says what it chose", () => {
  const [first, second] = [0, 1].map(() => new MoveResult(new Int32Array(1)));
  first.chose([{ by: "flip", picked: 1, text: "tails" }]);
  first.passTo(second);
  expect(second.choices).toEqual([{ by: "flip", picked: 1, text: "tails" }]);
});

test("a machine has actions or next, and each is a list", () => {
  expect(() => machine({ start: zero, actions: {}, next: () => [] })).toThrow(/cannot also have next/);
  expect(() => machine({ start: zero, actions: { go: { each: 2, run() {} } } })).toThrow(
    /go.each must be an array/,
  );
});

test("actions work in random runs, an induction and a simulation", async () => {
  const count = {
    when: (s) => s.x < 3,
    run(s) {
      s.x++;
    },
  };
  const below = (bound) => invariant("below", ({ state }) => state.x < bound);
  expect((await fuzz(specOf(zero, { count }, below(3)), { runs: 3, seed: 1 })).verdict).toBe("violated");
  const domain = () => ({ x: [0, 1, 2, 3, 4], list: [[0, 0]] });
  const proof = (bound) => inductive("proof", { domain, invariant: ({ state }) => state.x !== bound });
  expect((await checked(zero, { count }, proof(4))).verdict).toBe("holds");
  expect((await checked(zero, { count }, proof(3))).verdict).toBe("violated");
  const other = machine({ start: zero, actions: { count } });
  const twice = simulates("twice", other, { network: (own, theirs) => own.state.x >> 1 === theirs.state.x });
  expect((await checked(zero, { count }, twice)).verdict).toBe("holds");
});

test("each process has a lane, with what it read and wrote", async () => {
  const story = storyOf(await check(swappedWrites));
  const lines = storyLines(story);
  const column = (text) => lines.find((line) => line.includes(text)).indexOf(text);
  expect([column("ask 0"), column("ask 1")]).toEqual([column("process 0"), column("process 1")]);
  expect(column("reads flag[0] = false")).toBe(column("process 1") + 2);
  const { actors, frames, texts } = buildViewModel(story, { title: "" });
  const step = story.steps.findIndex(({ label }) => label === "defer 1");
  expect(actors[frames[step].actors[0]]).toMatchObject({ role: "process", name: "1" });
  expect(frames[step].accesses.wrote.map((text) => texts[text])).toEqual([
    "flag[1] = true",
    'pc[1] = "flag?"',
  ]);
});

test("linearizable takes a list of operations for each of a machine's processes", async () => {
  const { operations } = storyOf(await check(plainWrite)).failure;
  expect(operations.map(({ node, result }) => [node, result])).toEqual([
    [0, 0],
    [1, 0],
  ]);
  const flat = linearizable("flat", {
    start: 0,
    apply: (state) => [state, 0],
    operations: () => [{ call: 1 }],
  });
  expect((await checked(zero, {}, flat)).properties[0].message).toMatch(/for each process/);
});
