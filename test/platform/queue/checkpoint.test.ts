import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "ringleader";
import { expect, onTestFinished, test, vi } from "vitest";
import { Journal } from "../../../src/check/journal.ts";
import { loadSpec } from "../../../src/platform/load-spec.ts";
import {
  CheckpointFile,
  checkpointText,
  identityOf,
  ServerCheckpoint,
} from "../../../src/platform/queue/checkpoint.ts";
import { folderWith, ringleader } from "../../support/cli.ts";
import { lcrFile, specFile } from "../../support/files.ts";

const lcr = await loadSpec({ spec: "lcr" });
const identity = identityOf(lcr, { maxNodes: 4 });
const textWith = (changes = {}) => checkpointText({ ...identity, ...changes }, new Journal());

test.each([
  ["it is not a checkpoint", "my thesis"],
  ["it is not a checkpoint", ""],
  ["it is not a checkpoint", "null"],
  ["cut short", textWith().slice(0, 90)],
  ["format version 2", textWith().replace('"version":1', '"version":2')],
  ["malformed, at stretches.0", textWith().replace('"stretches":[]', '"stretches":[1]')],
  ["checksum", textWith({ options: { maxNodes: 3 } }).replace('"maxNodes":3', '"maxNodes":4')],
  ["made by Ringleader 0.0.1", textWith({ engine: "0.0.1" })],
  ["the spec's code has changed", textWith({ spec: "other" })],
  ["another automaton", textWith({ automaton: "other" })],
  ["maxNodes was 5 and is 4", textWith(identityOf(lcr, { maxNodes: 5 }))],
  ["novel was true and is not given", textWith(identityOf(lcr, { maxNodes: 4, novel: true }))],
  ["data that the spec reads", textWith({ outline: "other" })],
])("a file is refused and left alone: %s", (cause, text) => {
  const file = join(folderWith({ file: text }), "file");
  expect(() => new CheckpointFile(file, identity, () => {})).toThrow(cause);
  expect(readFileSync(file, "utf8")).toBe(text);
});

test("a folder, or a path that cannot be written, is refused at once", () => {
  const folder = folderWith({ file: "" });
  for (const path of [folder, join(folder, "file/below")])
    expect(() => new CheckpointFile(path, identity, () => {})).toThrow(`cannot use ${path}`);
});

test("options that cannot change the result may differ", () => {
  expect(identityOf(lcr, { workers: 3, maxNodes: 4, json: true, out: "x", maxMemory: 9 })).toEqual(identity);
});

test("inputs that JSON would alter are refused", () => {
  expect(() => identityOf(lcr, { inputs: [Infinity] })).toThrow("put them in the spec");
});

test("it is written at most every five seconds, and removed when the sweep is finished", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  const folder = folderWith();
  const file = join(folder, "file");
  const keeper = new CheckpointFile(file, identity, () => {});
  const writes = [4000, 2000, 4000, 2000].map((milliseconds) => {
    writeFileSync(file, "");
    vi.advanceTimersByTime(milliseconds);
    keeper.journal.onChange();
    return readFileSync(file, "utf8") !== "";
  });
  expect(writes).toEqual([false, true, false, true]);
  keeper.close(true);
  expect(readdirSync(folder)).toEqual([]);
});

test("it is kept after a limit, also where a property has failed by then", async () => {
  const properties = '[r.invariant("never", () => false), r.terminates()]';
  const text = specFile(`automaton: lcr, scope: r.rings({ maxNodes: 6 }), properties: ${properties}`);
  const folder = folderWith({ "lcr.ts": lcrFile(), "spec.ts": `${text}\nimport lcr from "./lcr.ts";` });
  const outcome = async (checkpoint, maxStates) => {
    const { verdict } = await check(join(folder, "spec.ts"), { checkpoint, maxStates, keepGoing: true });
    return [verdict, existsSync(checkpoint)];
  };
  expect(await outcome(join(folder, "limited"), 4)).toEqual(["violated", true]);
  expect(await outcome(join(folder, "finished"), 400)).toEqual(["violated", false]);
});

test.each([
  ["its networks", 'automaton: lcr, scope: r.given({ name: "mine", networks: ["1-" + n] })', "true"],
  ["a predicate", "automaton: lcr, scope: r.rings({ maxNodes: 2 })", "network.n < n"],
])("it is refused once the environment gives other data to %s", async (_, fields, condition) => {
  onTestFinished(() => vi.unstubAllEnvs());
  const text = specFile(`${fields}, properties: [r.invariant("p", ({ network }) => ${condition})]`);
  const head = 'import lcr from "./lcr.ts"; const n = Number(process.env.NUMBER);';
  const folder = folderWith({ "lcr.ts": lcrFile(), "spec.ts": `${head}\n${text}` });
  const messageWith = async (number) => {
    vi.stubEnv("NUMBER", number);
    return (await ringleader("check spec.ts --checkpoint saved --max-states 1".split(" "), folder)).stdout;
  };
  for (const number of ["3", "3"]) expect(await messageWith(number)).toContain("more than 1 state");
  expect(await messageWith("4")).toContain("data that the spec reads as it loads has changed");
});

test("progress that a server has refused is sent again", async () => {
  const set = vi.fn().mockRejectedValueOnce(new Error("OOM"));
  const keeper = new ServerCheckpoint({ get: async () => null, set }, identity);
  await keeper.load(() => {});
  keeper.journal.onChange();
  await expect(keeper.save()).rejects.toThrow("OOM");
  await keeper.save();
  await keeper.save();
  expect(set).toHaveBeenCalledTimes(2);
});
