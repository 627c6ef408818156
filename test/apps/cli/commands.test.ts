import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, ringleader } from "../../support/cli.ts";
import { lcrFile, specFile } from "../../support/files.ts";

const BUNDLED = ["async-flood", "async-lcr", "floodmax", "hs", "lcr", "opt-floodmax", "yoyo"];
const TWO_LEADERS = { "a.ts": lcrFile('if (seen > node.uid) state.status = "leader";') };
const ONE_STATE = "automaton: r.machine({ start: () => [0], next: () => [] })";
const STACK_TRACE = /^\s+at /m;

test("list names the bundled specs", async () => {
  const { code, stdout } = await ringleader(["list"]);
  expect(code).toBe(0);
  expect(stdout.split("\n").map((line) => line.split(" ")[0])).toEqual(expect.arrayContaining(BUNDLED));
});

describe("check", () => {
  test("with several specs gives the detail only of what went wrong", async () => {
    const failing = specFile(`automaton: r.machine({ start: () => [0], next: () => [] }),
      properties: [r.invariant("fine", () => true), r.invariant("positive", ({ state }) => state > 0)]`);
    const args = ["check", "lcr", "s.ts", "--keep-going"];
    const { code, stdout } = await ringleader(args, folderWith({ "s.ts": failing }));
    expect([code, stdout]).toEqual([1, expect.stringMatching(/^lcr: holds.*\nmine: violated/)]);
    expect(stdout).toContain('At the start "positive" is false');
    expect(stdout).not.toContain("fine");
  });

  test("prints one JSON object, whatever a handler logs, and saves the counterexample", async () => {
    const folder = folderWith({
      "a.ts": TWO_LEADERS["a.ts"].replace("state.send =", 'console.log("debug"); state.send ='),
    });
    const args = ["check", "lcr", "--automaton", "a.ts", "--property", "at most one leader", "--json"];
    const { code, stdout, stderr } = await ringleader(args, folder);
    const { specs } = JSON.parse(stdout);
    const counterexample = { nodes: 2, steps: 2, file: expect.stringMatching(/^counterexamples\/.*\.json$/) };
    expect(specs).toMatchObject([
      {
        name: "lcr",
        verdict: "violated",
        properties: [{ name: "at most one leader", verdict: "violated", counterexample }],
      },
    ]);
    expect(
      JSON.parse(readFileSync(join(folder, specs[0].properties[0].counterexample.file), "utf8")),
    ).toBeTypeOf("object");
    expect([code, stderr]).toEqual([1, expect.stringContaining("debug")]);
  });

  test("takes --keep-going, --ring and --out", async () => {
    const folder = folderWith(TWO_LEADERS);
    const args = "check lcr --automaton a.ts --ring 3,1,2 --keep-going --out saved/here --json".split(" ");
    const [{ properties }] = JSON.parse((await ringleader(args, folder)).stdout).specs;
    expect(properties.map(({ verdict }) => verdict)).toEqual([
      "holds",
      "violated",
      "holds",
      "violated",
      "holds",
      "holds",
    ]);
    expect(readdirSync(join(folder, "saved/here"))).toHaveLength(2);
  });

  test("keeps the verdict where the counterexample cannot be saved", async () => {
    const { code, stdout } = await ringleader(
      "check lcr --automaton a.ts --out a.ts".split(" "),
      folderWith(TWO_LEADERS),
    );
    expect([code, stdout]).toEqual([1, expect.stringContaining("could not be saved")]);
  });

  test("gives the unreduced counts under --no-reduction", async () => {
    const args = "check async-lcr --ring 8,7,6,5,4,3,2,1 --no-reduction --workers 1 --json".split(" ");
    expect(JSON.parse((await ringleader(args)).stdout).specs[0].sizes).toMatchObject([
      { nodes: 8, instances: 1, states: 9932, transitions: 41_262 },
    ]);
  });
});

describe("costs", () => {
  test("has messages and rounds in its JSON", async () => {
    const { code, stdout } = await ringleader("costs lcr --nodes 3 --json".split(" "));
    const size = {
      nodes: 3,
      instances: 2,
      states: 8,
      transitions: 6,
      messages: { min: 5, max: 6, total: 11 },
      rounds: { min: 3, max: 3, total: 6 },
    };
    expect([code, JSON.parse(stdout)]).toMatchObject([
      0,
      { specs: [{ name: "lcr", verdict: "holds", sizes: [size] }] },
    ]);
  });

  test("names the worst instance, whose uids descend", async () => {
    expect((await ringleader("costs lcr --nodes 4".split(" "))).stdout).toMatch(
      /4 +6 +7 +8\.3 +10 +14 +50 +ring 1,4,3,2/,
    );
  });
});

describe("the exit code", () => {
  const files = {
    "refuted.ts": specFile(`${ONE_STATE}, properties: [r.falseClaim(r.invariant("p", () => false))]`),
    "violated.ts": specFile(`${ONE_STATE}, properties: [r.invariant("p", () => false)]`),
    "open.ts": specFile(`${ONE_STATE}, properties: [r.step("p", () => false)]`),
  };

  test.each([
    ["refuted.ts", 0],
    ["open.ts refuted.ts", 3],
    ["violated.ts open.ts", 1],
    ["missing.ts violated.ts", 2],
  ])("of check %s is %i, the worst", async (specs, expected) => {
    const { code, stdout } = await ringleader(["check", ...specs.split(" "), "--json"], folderWith(files));
    expect([code, JSON.parse(stdout).specs.length]).toEqual([expected, specs.split(" ").length]);
  });

  test.each([
    ["", /Usage/],
    ["chekc", /unknown command/],
    ["costs", /missing required argument/],
    ["check lcr --nodes 2.5", /whole number/],
    ["check lcr --family stars", /rings, graphs/],
    ["check floodmax --graph 1>2", /not strongly connected/],
  ])("of %j is 2", async (args, message) => {
    const { code, stdout, stderr } = await ringleader(args.split(" ").filter(Boolean));
    expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(STACK_TRACE);
  });

  test.each([
    ["exits in a handler", lcrFile("process.exit(0);"), /a\.ts:6:.*process\.exit/],
    ["exits as it loads", `process.exit(0);\n${lcrFile()}`, /a\.ts:1:.*process\.exit/],
    ["never finishes loading", `await new Promise(() => {});\n${lcrFile()}`, /never finished/],
    ["leaves a promise to fail", lcrFile('Promise.reject(new Error("late"));'), /a\.ts:6:.*late/],
  ])("is 2 where a file %s", async (_, file, message) => {
    const { code, stdout, stderr } = await ringleader(
      "check lcr --automaton a.ts --nodes 1".split(" "),
      folderWith({ "a.ts": file }),
    );
    expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(STACK_TRACE);
  });
});
