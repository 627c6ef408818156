import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bin, folderWith, ringleader, start } from "../support/cli.ts";
import { SAVED } from "../support/saved.ts";

/** A limit on the size of files, in blocks of 512 bytes, fails a write part of the way through as a full disk does. */
function withRoomFor(blocks, line, cwd) {
  const script = `ulimit -f ${blocks}; exec "$0" "$1" ${line}`;
  return spawnSync("sh", ["-c", script, process.execPath, bin()], { cwd, encoding: "utf8" });
}

const ONE_LINE = /^error: .*(EFBIG|ENOSPC).*\n$/;

describe.skipIf(process.platform === "win32")("on a full disk", () => {
  // Four blocks hold the starter, but not the handout.
  test.each([0, 4])("init with room for %i blocks leaves nothing to block the retry", async (blocks) => {
    const folder = folderWith();
    expect(withRoomFor(blocks, "init lcr", folder)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(ONE_LINE),
    });
    expect(readdirSync(folder)).toEqual([]);
    expect((await ringleader(["init", "lcr"], folder)).code).toBe(0);
  });

  test.each(["run lcr --ring 1,2", "costs lcr --nodes 2"])("%s keeps the page that was there", (line) => {
    const folder = folderWith({ "p.html": "<html>old" });
    expect(withRoomFor(1, `${line} --html p.html`, folder)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(ONE_LINE),
    });
    expect([readdirSync(folder), readFileSync(join(folder, "p.html"), "utf8")]).toEqual([
      ["p.html"],
      "<html>old",
    ]);
  });

  test("check keeps its verdict, and says that the counterexample was not saved", () => {
    const folder = folderWith(SAVED);
    const { status, stdout } = withRoomFor(1, "check rounds.ts --out out", folder);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/could not be saved: EFBIG/)]);
    expect(readdirSync(join(folder, "out"))).toEqual([]);
  });

  test("results that are cut short are an error", () => {
    const cut = withRoomFor(1, "run lcr --ring 1,2,3 --json > out.json", folderWith());
    expect(cut).toMatchObject({ status: 2, stderr: expect.stringMatching(ONE_LINE) });
  });

  test.skipIf(!existsSync("/dev/full")).each(["check lcr --nodes 2", "--help"])(
    "%s says that it cannot print",
    (line) => {
      const full = withRoomFor("unlimited", `${line} > /dev/full`, folderWith());
      expect(full).toMatchObject({ status: 2, stderr: expect.stringMatching(ONE_LINE) });
    },
  );
});

test.skipIf(process.platform === "win32")("a page never takes the place of a pipe", async () => {
  const folder = folderWith();
  execFileSync("mkfifo", [join(folder, "pipe")]);
  const { code } = await ringleader("run lcr --ring 1,2 --html pipe".split(" "), folder);
  expect([code, statSync(join(folder, "pipe")).isFIFO()]).toEqual([2, true]);
});

test("a reader that has gone leaves the exit code to the verdict", async () => {
  const { child, done } = start(["check", "rounds.ts"], folderWith(SAVED));
  child.stdout.destroy();
  const { code, stderr } = await done;
  expect([code, stderr]).toEqual([1, expect.not.stringContaining("EPIPE")]);
});
