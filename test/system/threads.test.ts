import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderWith, ringleader, start } from "../support/cli.ts";
import { until } from "../support/gated.ts";
import { inFull } from "../support/size.ts";
import { saying, verdicts } from "../support/specs.ts";

const ONE_LEADER = 'r.atMostOne("one leader", ({ output }) => output.leads)';
/** Fails only on rings with these ranks in a row. */
const avoids = (order) =>
  `r.atEnd("not ${order}", ({ network }) => !ranks(network).join("").repeat(2).includes("${order}"))`;

/**
 * LCR on rings of up to 7, with `statement` first in `receive`. The ring of one takes `pause` milliseconds, which
 * makes the sweep look long on any machine. The file says when a thread loads it. The command's own is number 1.
 */
const lcrSpec = ({ properties = [ONE_LEADER], statement = "", pause = 500, maxNodes = 7 }) => `
import * as r from "ringleader";
import { threadId } from "node:worker_threads"; const inThread = threadId > 1;
if (inThread) console.log("in a thread");
const sleep = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
const ranks = ({ uids }) => uids.map((uid) => uids.filter((other) => other <= uid).length);
let calls = 0;
export default r.spec({
  name: "mine",
  scope: r.rings({ maxNodes: ${maxNodes} }),
  automaton: r.asynchronous({
    start: () => ({ leads: false }),
    wake: (_, { uid, send }) => send(0, uid),
    receive(state, seen, _, { uid, send }) {
      ${statement}
      if (seen > uid) send(0, seen);
      if (seen === uid) state.leads = true;
    },
    output: (state) => state,
  }),
  properties: [
    ${properties},
    r.reachable("pause", ({ network }) => network.n === 1 && sleep(${pause}) === "timed-out"),
  ],
});`;

const CHECK = ["check", "s.ts", "--json", "--out", "out"];

async function outcome(fields, args) {
  const folder = folderWith({ "s.ts": lcrSpec(fields), "out/.keep": "" });
  const { code, stdout, stderr } = await ringleader([...CHECK, ...args], folder);
  const [{ seconds: _, ...result }] = JSON.parse(stdout).specs;
  const names = readdirSync(join(folder, "out")).filter((name) => name.endsWith(".json"));
  const files = names.map((name) => [name, readFileSync(join(folder, "out", name), "utf8")]);
  return { threaded: stderr.includes("in a thread"), stderr, code, result, files };
}

describe("counts, verdicts and counterexample files are the same on one thread and on several", () => {
  const falseClaim = (order) => `r.falseClaim(${avoids(order)})`;

  test.each([
    {
      name: "up to the first violation",
      properties: [ONE_LEADER, falseClaim("135246"), avoids("7531")],
      args: [],
      expected: ["inconclusive", "refuted", "violated", "holds"],
      nodes: [6, 7],
    },
    {
      name: "with --keep-going",
      properties: [ONE_LEADER, avoids("753"), falseClaim("135246"), falseClaim("11211"), avoids("54321")],
      args: ["--keep-going"],
      expected: ["holds", "violated", "refuted", "violated", "violated", "holds"],
      nodes: [7, 6, 5],
    },
  ])("$name", async ({ properties, args, expected, nodes }) => {
    const [one, ...more] = await Promise.all(
      ["1", ...inFull("2"), "3"].map((workers) => outcome({ properties }, [...args, "--workers", workers])),
    );
    expect(one.threaded).toBe(false);
    for (const other of more) expect(other).toEqual({ ...one, threaded: true, stderr: expect.any(String) });
    const { code, result, files } = one;
    expect([code, verdicts(result), files.length]).toEqual([1, expected, nodes.length]);
    expect(result.properties.flatMap(({ counterexample }) => counterexample?.nodes ?? [])).toEqual(nodes);
    expect(result.sizes.slice(0, 6).map(({ instances }) => instances)).toEqual([1, 1, 2, 6, 24, 120]);
  });
});

test("a tiny job starts no thread", async () => {
  // With only one ring after the first, no slowness of the machine can make threads look worth while.
  const { threaded, code } = await outcome({ pause: 0, maxNodes: 2 }, ["--workers", "3"]);
  expect([threaded, code]).toEqual([false, 0]);
});

test("an impure handler is found in a thread", async () => {
  const statement = "if (inThread && uid === 6) calls++;";
  const { threaded, code, result } = await outcome({ statement }, ["--workers", "2"]);
  expect([threaded, code, result]).toMatchObject([true, 2, saying("error", /^s\.ts:.*impure.*calls/)]);
  expect(verdicts(result)).toEqual(["error", "error"]);
});

test("a promise that a handler leaves to fail in a thread is an error", async () => {
  const statement = 'if (inThread && uid === 6) Promise.reject(new Error("late"));';
  const { code, result } = await outcome({ statement }, ["--workers", "2"]);
  expect([code, result]).toMatchObject([2, saying("error", /^s\.ts:.*a promise failed with .*late/)]);
});

test("what a handler logs in a thread goes to standard error, all of it", async () => {
  // It is more than a pipe holds.
  const statement = 'if (inThread && uid === 7 && seen === 7) console.log("<" + "x".repeat(2e6) + ">");';
  const { code, stderr } = await outcome({ statement }, ["--workers", "2"]);
  const count = (text) => stderr.split(text).length - 1;
  expect([code, count("<") > 0, count(">")]).toEqual([0, true, count("<")]);
});

test.each([
  ["that are busy", ""],
  ["whose handler spins", "for (;;);"],
])("Ctrl-C stops threads %s, and reports the sizes finished", async (_, then) => {
  const statement = `if (inThread && uid === 1 && seen === 8) { console.log("ready"); ${then} }`;
  const folder = folderWith({ "s.ts": lcrSpec({ statement, maxNodes: 14 }) });
  const { child, printed, done } = start([...CHECK, "--workers", "2"], folder);
  onTestFinished(() => child.kill("SIGKILL"));
  await until(() => expect(printed.stderr).toContain("ready"));
  child.kill("SIGINT");
  const { code, stdout, stderr } = await done;
  const [result] = JSON.parse(stdout).specs;
  expect([code, result]).toMatchObject([3, saying("inconclusive", /interrupted/)]);
  // The ring of one is done before any thread starts. A thread that is slow to start may still hold the next.
  expect(result.properties[0]).toMatchObject(saying("inconclusive", /nothing found on 1 (node|to)/));
  // There are 13! rings of 14 nodes.
  expect(stderr).toMatch(/^mine: this scope has up to 6,749,977,114 instances, and would take at least/m);
});
