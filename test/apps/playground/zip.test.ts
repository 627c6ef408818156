import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONTROLS, flagsOf } from "../../../src/apps/playground/settings.ts";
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
