import { readFileSync } from "node:fs";
import { check } from "ringleader";
import { expect, test } from "vitest";
import * as everything from "../../src/api/index.ts";
import * as forSpecs from "../../src/model/api.ts";
import { TEST_ONLY } from "../../src/platform/bundle.ts";
import { folderWith, ROOT, ringleader } from "../support/cli.ts";
import { specFile } from "../support/files.ts";

/** Lists the files that were loaded, on standard error. The engine cannot start without immer. */
const LOGGING = {
  "log.cjs": `process.on("exit", () => require("node:fs").writeSync(2, Object.keys(require.cache).join("\\n")));`,
};

test("each command's --help has an example, and loads none of the engine", async () => {
  const folder = folderWith(LOGGING);
  const { stdout } = await ringleader(["--help"], folder);
  const commands = stdout.split("Commands:")[1].match(/(?<=^ {2})(?!help\b|ringleader\b)[a-z-]+/gm);
  expect(commands).toEqual(expect.arrayContaining(["list", "check", "worker"]));
  for (const command of commands) {
    const help = await ringleader([command, "--help"], folder, ["--require", "./log.cjs"]);
    expect(help.stdout).toMatch(new RegExp(`Examples?:\\n +ringleader ${command}\\b`));
    expect(help.stderr).toContain("main.js");
    expect(help.stderr).not.toContain("node_modules");
  }
});

test("--version is the package's", async () => {
  const { version } = JSON.parse(readFileSync(`${ROOT}package.json`, "utf8"));
  expect(await ringleader(["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
});

test.each([
  [["chekc"], "Did you mean check?"],
  [["grade", "my-lcr.ts"], "ringleader grade lcr my-lcr.ts"],
  [["check", "--max-node", "3"], "Did you mean --max-nodes?"],
  [["check", "--rediss=redis://:secret@host"], "unknown option"],
  [["check", "lcr", "redis://:secret@host"], "goes after --redis"],
  [["check", "--checkpoint", "file"], "needs exactly one spec"],
])("%j is answered with %j", async (args, advice) => {
  const { code, stdout, stderr } = await ringleader(args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(advice)]);
  expect(stdout + stderr).not.toContain("secret");
});

test.each([
  ["lrc", {}, 'Did you mean "lcr"?'],
  ["FloodMax", {}, 'Did you mean "floodmax"?'],
  ["nothing-like-it", {}, '"nothing-like-it". Give a file'],
  ["lcr", { properties: ["at most 1 leader"] }, 'Did you mean "at most one leader"?'],
])("the spec %s with %j gets %j", async (name, options, advice) => {
  expect((await check(name, options)).message).toContain(advice);
});

test.each([
  ['import { check } from "ringleader"; check();', '"check" from "ringleader" is for test code'],
  ["r.arbitraryNetwork();", '"arbitraryNetwork" from "ringleader" is for test code'],
  ['import { testSpec } from "ringleader/vitest"; testSpec();', '"ringleader/vitest" is for test code'],
  ['import { chart } from "ringleader"; chart();', "No matching export"],
])("a spec file with %s is told why it cannot load", async (line, cause) => {
  const { message } = await check(`${folderWith({ "spec.ts": specFile("") + line })}/spec.ts`);
  expect(message).toMatch(new RegExp(`spec.ts:5:\\d+: ${cause}`));
});

test("the names that are only for test code are all listed", () => {
  expect(
    Object.keys(everything)
      .filter((name) => !(name in forSpecs))
      .toSorted(),
  ).toEqual(TEST_ONLY.toSorted());
});
