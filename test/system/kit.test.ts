import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { COURSE } from "../apps/kit/course.js";
import { folderWith, ROOT, ringleader } from "../support/cli.ts";

async function kitOf(assignment, folder = folderWith()) {
  expect(await ringleader(["kit", assignment, "--out", "kit"], folder)).toMatchObject({ code: 0 });
  return join(folder, "kit");
}

const shell = (command, cwd) => spawnSync(command, { cwd, shell: true, encoding: "utf8" });

/** The files that have it, also inside the playground's packed parts. */
function filesWith(pattern, folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return paths.filter((path) => {
    const text = readFileSync(join(folder, path), "latin1");
    const packed = [...text.matchAll(/>"(H4sI[^"]+)"</g)].map(([, data]) =>
      String(gunzipSync(Buffer.from(data, "base64"))),
    );
    return [text, ...packed].some((each) => pattern.test(each));
  });
}

test("a kit of an instructor's own assignment grades by the visible properties, and holds no secret", async () => {
  const folder = folderWith(COURSE);
  const kit = await kitOf("task.ts", folder);
  expect(filesWith(/secretNews|secretSquare|SECRET bound|secret (lemma|comment)/, kit)).toEqual([]);
  expect(shell("npm test", kit).stdout).toContain("largest: failed, 0/8");
  cpSync(join(folder, "relay.ts"), join(kit, "largest.ts"));
  expect(shell("npm test", kit).stdout).toContain("largest: passed, 8/8");
  for (const command of ["playground", "explore largest"])
    expect(shell(`node ringleader.js ${command}`, kit)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: .*Open its playground\.html/),
    });
  const again = await ringleader(["kit", "task.ts", "--out", "kit"], folder);
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining("not an empty folder") });
});

test("kit lists what it gives away, and refuses a starter that is a solution", async () => {
  const folder = folderWith(COURSE);
  expect((await ringleader(["kit", "task.ts", "--out", "kit"], folder)).stdout).toMatch(
    /starter\.ts and handout\.md, with their comments.*with helpers\.same, largest and cache\./s,
  );
  writeFileSync(join(folder, "starter.ts"), COURSE["relay.ts"].replaceAll("seen", "heard"));
  const refused = await ringleader(["kit", "task.ts", "--out", "second"], folder);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("gets full marks") });
  expect(readdirSync(folder)).not.toContain("second");
});

test("a bundled assignment's kit has types, no reference, and commands that work as its handout gives them", async () => {
  const kit = await kitOf("raft");
  expect(filesWith(/votedFor \?\?=|state\.deferred|newInfo/, kit)).toEqual([]);
  expect(readdirSync(join(kit, "grader/specs"))).toEqual(["raft"]);
  expect(shell(`node ${JSON.stringify(join(ROOT, "node_modules/typescript/bin/tsc"))}`, kit)).toMatchObject({
    status: 0,
    stdout: "",
  });
  cpSync(join(ROOT, "specs/raft/automaton.ts"), join(kit, "raft.ts"));
  const commands = readFileSync(join(kit, "raft.md"), "utf8").match(/^node ringleader\.js (?!.*--watch).*/gm);
  const results = commands.map((command) => shell(command, kit));
  expect(results[0].stdout).toContain("raft: passed, 100/100");
  expect(results.map(({ stdout }) => /raft: (passed|holds|sampled|inconclusive)/.test(stdout))).toEqual([
    true,
    true,
    true,
    true,
    true,
  ]);
  expect(results[3].stdout).not.toMatch(/\d\. node [23] (receives|takes)/);
});
