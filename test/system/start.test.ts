import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { bin, folderWith, ringleader } from "../support/cli.ts";

const BUNDLED = ["async-flood", "async-lcr", "floodmax", "hs", "lcr", "opt-floodmax", "yoyo"];
const specCount = readdirSync(new URL("../../specs", import.meta.url), { recursive: true }).filter((path) =>
  /[\\/]spec\.ts$/.test(path),
).length;

test("check with no spec checks them all, a line each, and ends on the core invariants", async () => {
  const folder = folderWith();
  const { code, stdout } = await ringleader(["check"], folder);
  expect(code).toBe(0);
  for (const name of BUNDLED)
    expect(stdout).toMatch(new RegExp(`^${name}: holds on .* to \\d nodes.* \\([\\d.]+ s\\)(;|$)`, "m"));
  const [lines, refuted, invariants, next] = stdout.trim().split("\n\n");
  expect(lines.split("\n").filter((line) => !line.startsWith("  Note: "))).toHaveLength(specCount);
  expect(refuted).toContain('"all decide, whatever the size", by floodmax-claims');
  expect(invariants.match(/(?<=^ {2}holds +)\S[^:]*/gm)).toEqual([
    "Unique leader",
    "Max-uid propagation",
    "The FloodMax simulation",
    "Yo-Yo's source reduction",
  ]);
  expect(readdirSync(folder)).toEqual([]);
  for (const command of next.match(/(?<=npx ringleader ).*?(?= {2})/g))
    expect((await ringleader(command.split(" "), folder)).code).toBe(0);
});

test("Ctrl-C in a terminal, which also ends esbuild, leaves the rest inconclusive", async () => {
  const child = spawn(process.execPath, [bin(), "check"], { cwd: folderWith(), detached: true });
  child.stdout.once("data", () => process.kill(-child.pid, "SIGINT"));
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  expect([code, stderr]).toEqual([3, ""]);
  expect(stdout).toMatch(/^yoyo-unpruned: inconclusive/m);
});
