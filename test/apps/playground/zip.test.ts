import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readChosen } from "../../../src/apps/playground/browser/app/read-files.ts";
import { CONTROLS, flagsOf, optionsOf } from "../../../src/apps/playground/settings.ts";
import { withRun } from "../../../src/apps/playground/work.ts";
import { linkTo, readLink } from "../../../src/apps/playground/work-link.ts";
import { checkCommand, workIn, zipFiles } from "../../../src/apps/playground/work-zip.ts";

const OLD_LINK = readFileSync(join(import.meta.dirname, "version-0.1.0/link-with-run.txt"), "utf8");
const invocation = { command: "ringleader", spec: { name: "mine", file: "spec.ts" } };

test("a link of 0.1.0 opens with its network and its run, which claims no code", async () => {
  const { settings, runs, step } = await readLink(OLD_LINK);
  expect(flagsOf(settings)).toEqual(["--ring", "5,7", "--channels", "unordered"]);
  expect([runs.length, runs[0].story.network.uids, runs[0].basis.code, step]).toEqual([
    1,
    [5, 7],
    undefined,
    4,
  ]);
});

test("a link and a zip keep the branches and what each was made with, also from inside a folder", async () => {
  const old = await readLink(OLD_LINK);
  const { kind, network, steps } = old.runs[0].story;
  const branch = { story: { kind, network, steps: steps.slice(0, 3) }, basis: { code: "1", settings: "2" } };
  const work = { ...old, runs: [branch, { ...old.runs[0], sandboxed: true }], step: 2 };
  expect(await readLink(await linkTo(work))).toEqual(work);
  const { "COMMANDS.txt": commands, ...files } = zipFiles(
    work,
    invocation,
    ({ basis }) => basis.code && "It is old.",
  );
  expect(commands.match(/It is old\.\nringleader replay runs\/mine-run-/g)).toHaveLength(1);
  const inFolder = Object.entries(files).map(([path, text]) => [`my folder/${path}`, text]);
  for (const each of [files, Object.fromEntries(inFolder)]) expect(workIn(each)).toEqual(work);
  expect(() => workIn({ ...Object.fromEntries(inFolder), "stray.ts": "" })).toThrow("stray.ts lies outside");
});

test("every control of the form gives its flag", () => {
  for (const { flag, words, set } of CONTROLS)
    for (const value of words.length > 0 ? words : [0, 2])
      expect(flagsOf(set({}, value))).toEqual([`--${flag}`, `${value}`]);
});

test("the page refuses the counts that the command refuses, and uses only what its flags say", () => {
  for (const maxStates of [0, -3, 9.5, 1e21]) expect(() => optionsOf({ maxStates })).toThrow("--max-states");
  expect(() => optionsOf({ environment: { crashes: 1e21 } })).toThrow("--crashes");
  // The flag for unordered channels also turns off a spec's unreliable ones.
  expect(optionsOf({ network: "1,2", maxNodes: 0, environment: { unordered: true, loss: 0 } })).toEqual({
    ring: "1,2",
    environment: { unordered: true, unreliable: false, loss: 0 },
  });
});

test("a run that is driven further keeps its place in the list", () => {
  const [a, b, longer] = ["-a", "-b", "-aa"].map((steps) => ({ story: { network: {}, steps: [...steps] } }));
  expect(withRun([a, b], longer)).toEqual([longer, b]);
});

test("files that are opened together may not differ under one name", async () => {
  const zip = new File([zipSync({ "a.ts": strToU8("one") })], "a.zip");
  expect((await readChosen([zip, new File(["one"], "a.ts")])).files).toEqual({ "a.ts": "one" });
  await expect(readChosen([zip, new File(["two"], "a.ts")])).rejects.toThrow("are named a.ts");
});

test.each(["1>2 2>1", "1-2; echo $HOME `id` 'a' \"b\" \\ !", "1-2\n2-3"])(
  "a shell takes %j for one word",
  (network) => {
    const command = checkCommand(
      { command: "printf '%s|'", spec: { name: "", file: "-a b.ts" } },
      { network },
    );
    expect(String(execFileSync("sh", ["-c", command]))).toBe(`check|./-a b.ts|--graph|${network}|`);
  },
);
