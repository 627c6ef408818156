import { execFileSync } from "node:child_process";
import "ringleader";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";

test("with another realm's Uint8Array, as under jsdom, a spec object is checked and a file is refused", () => {
  const script = `globalThis.Uint8Array = (await import("node:vm")).runInNewContext("Uint8Array");
    const { check, machine, spec, terminates } = await import("ringleader");
    const automaton = machine({ start: () => [0], next: () => [] });
    console.log((await check(spec({ name: "it", automaton, properties: [terminates()] }))).verdict);
    console.log((await check("lcr")).message);`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT });
  expect(String(printed)).toMatch(/^holds\nfiles cannot be compiled under jsdom/);
});
