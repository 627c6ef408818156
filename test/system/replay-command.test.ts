import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, ringleader } from "../support/cli.ts";
import { edit, SAVED } from "../support/saved.ts";

const command = (line, folder) => ringleader(line.split(" "), folder);
const isPage = (folder, name) => /^<!doctype html/i.test(readFileSync(join(folder, name), "utf8"));

test("fuzz prints a seed that repeats its runs, and exits with 0 when it finds nothing", async () => {
  const first = await command("fuzz lcr --runs 5 --max-nodes 20 --json");
  const [result] = JSON.parse(first.stdout).specs;
  expect([first.code, result.verdict, first.stderr]).toEqual([0, "sampled", `seed ${result.seed}\n`]);
  const again = await command(`fuzz lcr --runs 5 --max-nodes 20 --json --seed ${result.seed}`);
  expect(JSON.parse(again.stdout).specs[0].sizes).toEqual(result.sizes);
});

test.each([
  ["fuzz lcr --seed soon", 2],
  ["fuzz floodmax --property none", 2],
  ["fuzz async-lcr --nodes 9 --runs 2 --max-states 5", 3],
  ["run lcr", 2],
  ["replay none.json", 2],
])("%s exits with %i", async (line, code) => {
  expect((await command(line)).code).toBe(code);
});

test("a failure is found, minimized, replayed and fixed", async () => {
  const folder = folderWith({ "rounds.ts": SAVED["rounds.ts"] });
  const fileIn = ({ stdout }) => /Saved as (.*)/.exec(stdout)[1];
  const found = await command("fuzz rounds.ts --nodes 30 --seed 1 --no-minimize", folder);
  const small = await command(`minimize ${fileIn(found)}`, folder);
  expect([found.code, small.code]).toEqual([1, 1]);
  expect(small.stdout).toMatch(
    /fails on ring 1,2, after 2 rounds.\n.*Shrunk from 30 nodes.*the smallest there is/,
  );
  expect(readdirSync(join(folder, "counterexamples"))).toHaveLength(2);

  const replayed = () => command(`replay ${fileIn(small)}`, folder);
  expect(await replayed()).toMatchObject({ code: 1, stdout: expect.stringMatching(/^Still fails/) });
  edit(join(folder, "rounds.ts"), "seen >= uid", "seen === uid");
  expect(await replayed()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Fixed/) });
  edit(join(folder, "rounds.ts"), "send: uid", "send: null");
  expect(await replayed()).toMatchObject({ code: 3, stdout: expect.stringMatching(/diverges at step 1/) });
});

test("replay writes a page and an ITF trace, but never a page over another kind of file", async () => {
  const folder = folderWith(SAVED);
  const { code, stdout } = await command("replay loop.json --format itf --html out/loop.html", folder);
  expect([code, isPage(folder, "out/loop.html")]).toEqual([1, true]);
  // The fifth state is the third again.
  expect(JSON.parse(stdout).states).toHaveLength(5);
  expect(JSON.parse(stdout).loop).toBe(2);
  expect((await command("replay loop.json --html loop.ts", folder)).code).toBe(2);
  expect(readFileSync(join(folder, "loop.ts"), "utf8")).toBe(SAVED["loop.ts"]);
});

test("run draws a passing run on a graph from a file, and a failing one", async () => {
  const folder = folderWith({ ...SAVED, "links.txt": "\uFEFF# a path\r\n1-3\r\n2-3\r\n" });
  const passing = await command("run yoyo --graph links.txt --html yoyo.html", folder);
  expect(passing).toMatchObject({ code: 0, stdout: expect.stringContaining("sampled on graph 1-3 2-3") });
  expect(passing.stdout).not.toContain("not finished");
  const failing = await command("run rounds.ts --ring 2,1 --html rounds.html", folder);
  expect([failing.code, isPage(folder, "yoyo.html"), isPage(folder, "rounds.html")]).toEqual([1, true, true]);
});
