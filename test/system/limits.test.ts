import { machine } from "ringleader";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderWith, ringleader, start } from "../support/cli.ts";
import { specFile } from "../support/files.ts";
import { until } from "../support/gated.ts";
import { checked, saying } from "../support/specs.ts";

const finished = ({ sizes }) => sizes.filter(({ complete }) => complete).map(({ nodes }) => nodes);

/** One state on a ring of one. On a ring of two, ever more, of `bytes` each. */
const endless = (bytes) =>
  specFile(`scope: r.rings({ maxNodes: 2 }), properties: [r.invariant("p", () => true)],
    automaton: r.machine({
      start: () => [[0]],
      next: ([count], { n }) => (n === 1 ? [] : [["up", [count + 1, "x".repeat(${bytes}) + count]]]),
    })`);

test.each([
  ["--max-states", ["--max-states", "50"], []],
  ["--max-memory", ["--max-memory", "150"], []],
  ["--max-old-space-size", [], ["--max-old-space-size=64"]],
])("%s stops the search cleanly, and says what it finished", async (limit, args, nodeFlags) => {
  const folder = folderWith({ "s.ts": endless(20_000) });
  const { code, stdout } = await ringleader(["check", "s.ts", "--json", ...args], folder, nodeFlags);
  const [result] = JSON.parse(stdout).specs;
  expect(result).toMatchObject({
    ...saying("inconclusive", limit),
    properties: [saying("inconclusive", /1 node/)],
  });
  expect([code, finished(result)]).toEqual([3, [1]]);
});

test("a small heap is also enough to stop a process whose state grows for ever", async () => {
  const file = specFile(`scope: r.rings({ maxNodes: 1 }), properties: [r.terminates()],
    automaton: r.synchronous({ start: () => "", msgs: () => null, trans: (text) => text + "x".repeat(50), output: (text) => text })`);
  const { code, stdout } = await ringleader(["check", "s.ts"], folderWith({ "s.ts": file }), [
    "--max-old-space-size=64",
  ]);
  expect([code, stdout]).toEqual([3, expect.stringMatching(/^mine: inconclusive/)]);
});

test("a call that gives large states without end is a limit", async () => {
  const endless = machine({
    start: () => [""],
    *next() {
      for (;;) yield ["grow", "x".repeat(1e6)];
    },
  });
  expect(await checked(endless)).toMatchObject(saying("inconclusive", /characters of states/));
});

describe("Ctrl-C", () => {
  /** Presses it once the user's code has logged "ready". */
  async function interrupted(args, files) {
    const { child, printed, done } = start(args, folderWith(files));
    onTestFinished(() => child.kill("SIGKILL"));
    await until(() => expect(printed.stderr).toContain("ready"));
    child.kill("SIGINT");
    return done;
  }

  // Neither search of 3 nodes ends, so the signal finds it at the same place however late it comes.
  test.each([
    ["a long search", ""],
    ["a handler that spins", "for (;;);"],
  ])("stops %s, and leaves later specs inconclusive", async (_, then) => {
    const file = specFile(`scope: r.rings({ maxNodes: 3 }), properties: [r.invariant("p", () => true)],
      automaton: r.machine({ start: () => [0], next(count, { n }) {
        if (n === 3 && count === 0) { console.log("ready"); ${then} }
        return n === 3 ? [["up", count + 1]] : [];
      } })`);
    // A busy machine makes threads look worth while, and one of them could reach 3 nodes before 2 are finished.
    const args = "check s.ts s.ts --max-states 800,000,000 --workers 1 --json".split(" ");
    const { code, stdout } = await interrupted(args, { "s.ts": file });
    const { specs } = JSON.parse(stdout);
    expect([code, specs]).toMatchObject([
      3,
      [saying("inconclusive", /interrupted/), saying("inconclusive", /interrupted/)],
    ]);
    expect(specs.map(finished)).toEqual([[1, 2], []]);
  });

  test("in one large search reports its states, and what it had reached", async () => {
    const file =
      specFile(`properties: [r.invariant("p", () => true), r.reachable("five", ({ state }) => state === 5)],
      automaton: r.machine({ start: () => [0], next(count) {
        if (count === 1000) console.log("ready");
        return [["up", count + 1]];
      } })`);
    const { stdout } = await interrupted("check s.ts --max-states 800,000,000 --json".split(" "), {
      "s.ts": file,
    });
    const [{ sizes, properties }] = JSON.parse(stdout).specs;
    expect(sizes[0].states).toBeGreaterThanOrEqual(1000);
    expect(properties.map(({ verdict }) => verdict)).toEqual(["inconclusive", "holds"]);
  });

  test("ends a file that never finishes loading", async () => {
    const file = 'console.log("ready"); setInterval(() => {}, 1000); await new Promise(() => {});';
    const { code, stdout } = await interrupted(["check", "s.ts"], { "s.ts": file });
    expect([code, stdout]).toEqual([3, expect.stringContaining("interrupted")]);
  });

  test("ends a file that spins as it loads", async () => {
    const { code } = await interrupted(["check", "s.ts"], { "s.ts": 'console.log("ready"); for (;;);' });
    expect(code).toBe(3);
  });
});
