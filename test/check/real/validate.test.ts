import { asynchronous, cluster, invariant, machine, spec, validate } from "ringleader";
import { expect, test } from "vitest";
import raft from "../../../examples/raft/spec.ts";
import { folderWith } from "../../support/cli.ts";

const timeout = (node) => ({ node, event: "action", name: "timeout" });
const gets = (node, sender, kind, term) => ({ node, event: "receive", sender, message: { term, kind } });
const ELECTION = [
  timeout(1),
  gets(2, 1, "request", 1),
  { ...gets(1, 2, "vote", 1), output: { term: 1, role: "leader" } },
];
const TEXT = ELECTION.map((line) => `${JSON.stringify({ at: "12:00", ...line })}\n`).join("");
const specOf = (automaton, more) =>
  spec({ name: "it", automaton, properties: [invariant("true", () => true)], ...more });
const ofFile = (text) => validate(raft, `${folderWith({ "a.jsonl": text })}/a.jsonl`);

test("a byte order mark, CRLF, blank lines, extra fields and UTF-16 are fine", async () => {
  const text = `\ufeff${TEXT.replaceAll("\n", "\r\n\r\n")}`;
  for (const content of [text, Buffer.from(text, "utf16le")])
    expect((await ofFile(content)).message).toContain("a run explains 3 lines (1 with output, 0 with sent)");
});

test.each([
  [TEXT.slice(0, -5), "a.jsonl:3: malformed or cut short"],
  [`\n[1]`, "a.jsonl:2: a line must be one JSON object"],
  ['{"event":"wake"}', 'a.jsonl:1: "node" must be a uid, but is missing'],
  ['{"node":1,"event":"round"}', 'a.jsonl:1: "event" must be one of wake, receive, action and recover'],
  ['{"node":1,"event":"wake","sent":[1]}', 'a.jsonl:1: "sent" must be a list of'],
  [`${TEXT}{"node":4,"event":"wake"}`, "a.jsonl:4: there is no node 4"],
  ["\n", "the log has no events"],
])("%j is bad input", async (text, message) => {
  expect(await ofFile(text)).toMatchObject({ verdict: "error", message: expect.stringContaining(message) });
});

test.each([
  [new Set([1]), {}],
  [new Map([[1, 2n]]), {}],
  [Infinity, null],
])("a line's object may hold %o, which JSON would change", async (value, changed) => {
  const verdictOn = async (shown) => {
    const automaton = asynchronous({ start: () => 0, wake() {}, receive() {}, output: () => shown });
    const log = [{ node: 1, event: "wake", output: value }];
    return (await validate(specOf(automaton, { scope: cluster(1) }), log)).verdict;
  };
  expect([await verdictOn(value), await verdictOn(changed)]).toEqual(["holds", "violated"]);
});

test.each([{}, { unordered: true }, { unreliable: true }])(
  "a logged Set may be in any order, on %j",
  async (environment) => {
    const automaton = asynchronous({
      start: () => 0,
      wake: (_, { broadcast }) => broadcast(new Set([1, 2])),
      receive() {},
      output: () => 0,
    });
    const verdictOn = async (members) => {
      const log = [
        { node: 1, event: "wake" },
        { node: 2, event: "wake" },
        { node: 2, event: "receive", message: { "#set": members } },
      ];
      return (await validate(specOf(automaton, { scope: cluster(2), environment }), log)).verdict;
    };
    expect([await verdictOn([2, 1]), await verdictOn([3, 1])]).toEqual(["holds", "violated"]);
  },
);

test("a rejection blames the wrong line, and not an earlier one that waits for it", async () => {
  const [stands, votes, leads] = ELECTION;
  const { verdict, unexplained } = await validate(raft, [stands, leads, { ...votes, sent: [] }]);
  expect([verdict, unexplained.line]).toEqual(["violated", 3]);
  expect(unexplained.possible).toEqual([
    expect.stringContaining('sends { kind: "vote", term: 1 } to node 1'),
  ]);
});

test("a log may go beyond within, and a limit is no verdict", async () => {
  const log = Array(9).fill(timeout(1));
  expect((await validate(raft, log)).verdict).toBe("holds");
  expect((await validate(raft, log, { maxStates: 5 })).verdict).toBe("inconclusive");
});

test("an action that waits for idleness needs the messages before it to be received or lost", async () => {
  const automaton = asynchronous({
    start: () => 0,
    actions: { ping: { whenIdle: true, run: (_, { broadcast }) => broadcast("ping") } },
    receive() {},
    output: () => 0,
  });
  const [ping, heard] = [
    { node: 1, event: "action" },
    { node: 2, event: "receive" },
  ];
  const verdictOf = async (log, loss) =>
    (await validate(specOf(automaton, { scope: cluster(2) }), log, { environment: { loss } })).verdict;
  expect(await verdictOf([ping, ping, heard], 0)).toBe("holds");
  expect(await verdictOf([ping, ping], 0)).toBe("violated");
  expect(await verdictOf([ping, ping], 1)).toBe("holds");
});

test("rounds are explained on a given ring, also past their end", async () => {
  const round = (node, message) => ({ node, event: "round", inbox: [message] });
  const log = [round(3, 7), round(3, null), round(7, 3), round(7, 7), round(7, null), round(7, null)];
  expect((await validate("lcr", log, { ring: "3,7" })).verdict).toBe("holds");
  expect((await validate("lcr", log.with(3, round(7, 3)), { ring: "3,7" })).unexplained.line).toBe(4);
});

test.each([
  [
    "next",
    {
      next: (count) => [
        ["add 1", count + 1],
        ["add 2", count + 2],
      ],
    },
  ],
  ["actions", { actions: { add: { each: [1, 2], run: (count, item) => count + item } } }],
])("a machine with %s is explained by its labels and states", async (_, steps) => {
  const counter = specOf(machine({ start: () => [0, 10], ...steps }));
  const log = [{ event: "step" }, { event: "step", label: "add 1", output: 13 }];
  expect((await validate(counter, log)).verdict).toBe("holds");
  expect((await validate(counter, [...log, { event: "step", output: 16 }])).unexplained).toMatchObject({
    line: 3,
    possible: [
      'the machine takes the step "add 1", shows 14',
      'the machine takes the step "add 2", shows 15',
    ],
  });
});
