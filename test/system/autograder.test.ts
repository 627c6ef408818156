import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  cpSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { openPromise } from "yauzl";
import { setupScript } from "../../src/apps/course/autograder.ts";
import { CORRECT, HIDING, TWO_LEADERS, tiny } from "../support/class.ts";
import { folderWith, ringleader } from "../support/cli.ts";

/** A folder of these programs alone, for a PATH on which nothing can download. */
function toolbox(names, scripts = {}) {
  const folder = folderWith(scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  for (const name of ["bash", "dirname", "mkdir", "cat", "find", "chmod", ...names])
    symlinkSync(
      execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(),
      join(folder, name),
    );
  return folder;
}

/** The tree that Gradescope makes of the zip, far from any node_modules. */
async function standIn(assignment, files) {
  const home = folderWith(files);
  expect((await ringleader(["autograder", assignment], home)).code).toBe(0);
  const root = folderWith();
  const zip = await openPromise(join(home, "autograder.zip"));
  for await (const entry of zip.eachEntry()) {
    const file = join(root, "source", entry.fileName);
    mkdirSync(dirname(file), { recursive: true });
    const mode = (entry.externalFileAttributes >>> 16) & 0o777;
    writeFileSync(file, await buffer(await zip.openReadStreamPromise(entry)), { mode });
  }
  rmSync(home, { recursive: true });
  const env = { PATH: toolbox(["node"]) };
  execFileSync(join(root, "source/setup.sh"), { env });
  copyFileSync(join(root, "source/run_autograder"), join(root, "run_autograder"));
  return (submitted, PATH = env.PATH) => {
    rmSync(join(root, "submission"), { recursive: true, force: true });
    cpSync(folderWith(submitted), join(root, "submission"), { recursive: true });
    spawnSync("./run_autograder", { cwd: root, env: { PATH } });
    return JSON.parse(readFileSync(join(root, "results/results.json"), "utf8"));
  };
}

test("the zip of an instructor's assignment grades with nothing but Node", async () => {
  const submit = await standIn("tiny.ts", tiny(HIDING));
  const failed = submit({ "lcr.ts": TWO_LEADERS });
  expect(failed).toMatchObject({
    score: 2,
    tests: [{ status: "failed" }, { visibility: "after_published" }],
  });
  expect(failed.tests[0].output).toContain("round 1");
  expect(JSON.stringify(failed)).not.toContain("secret");
  expect(submit({})).toMatchObject({ score: 0, output: expect.stringContaining("no TypeScript") });
  expect(submit({ "lcr.ts": CORRECT })).toMatchObject({ score: 5 });
  const withoutNode = submit({ "lcr.ts": CORRECT }, toolbox([]));
  expect(withoutNode).toMatchObject({ score: 0, output: expect.stringContaining("did not finish") });
});

test("so does that of a bundled one", async () => {
  const { tests } = (await standIn("lcr"))({ "work/lcr.ts": CORRECT });
  expect(new Set(tests.map(({ status }) => status))).toEqual(new Set(["passed"]));
});

test("a file that is not an autograder is not replaced", async () => {
  const folder = folderWith({ "class.zip": "theirs" });
  expect((await ringleader(["autograder", "lcr", "--out", "class.zip"], folder)).code).toBe(2);
  expect(readFileSync(join(folder, "class.zip"), "utf8")).toBe("theirs");
});

test.each(["apt-get", "dnf", "yum"])("with %s, setup.sh fetches Node and checks it", (manager) => {
  const site = folderWith({ "release/bin/node": "#!/bin/sh\n" });
  chmodSync(join(site, "release/bin/node"), 0o755);
  const archive = "node-v20.0.0-linux-x64.tar.gz";
  execFileSync("tar", ["-czf", archive, "release"], { cwd: site });
  const PATH = toolbox(["sed", "grep", "sha256sum", "tar", "gzip", "rm"], {
    [manager]: "#!/bin/sh\n",
    uname: "#!/bin/sh\necho x86_64",
    curl: `#!/bin/sh\nif [ "$4" = -o ]; then cat "${site}/\${6##*/}" > "$5"; else cat "${site}/\${4##*/}"; fi`,
  });
  const setUp = (checksum) => {
    writeFileSync(
      join(site, "SHASUMS256.txt"),
      `0  node-v20.0.0-linux-arm64.tar.gz\n${checksum}  ${archive}\n`,
    );
    const cwd = folderWith({ "setup.sh": setupScript("0.0.0"), "ringleader/package.json": "{}" });
    return spawnSync("bash", ["setup.sh"], { cwd, env: { PATH } }).status;
  };
  expect(
    setUp(
      createHash("sha256")
        .update(readFileSync(join(site, archive)))
        .digest("hex"),
    ),
  ).toBe(0);
  expect(setUp("0".repeat(64))).toBe(1);
});
