import { expect, test } from "vitest";
import { folderWith, ringleader } from "../support/cli.ts";
import { specFile } from "../support/files.ts";

const folder = () =>
  folderWith({
    "s.ts": specFile(`scope: r.rings({ maxNodes: 3 }),
      automaton: r.asynchronous({
        start: () => 0,
        wake: (_, { choose }) => choose([1, 2], "its number"),
        receive: () => {},
        output: (state) => state,
      }),
      properties: [
        r.reachable("four in all", ({ outputs }) => outputs.reduce((a, b) => a + b) === 4),
        r.invariant("under five", ({ outputs }) => outputs.reduce((a, b) => a + b) < 5),
      ]`),
  });

test("a reachable that is named alone shows its shortest run, with labelled choices", async () => {
  const { code, stdout } = await ringleader(["check", "s.ts", "--property", "four in all"], folder());
  expect([code, stdout]).toEqual([0, expect.stringContaining("reached on ring 1,2, after 2 events")]);
  expect(stdout.match(/chooses .*/g)).toEqual(["chooses 2 for its number", "chooses 2 for its number"]);
});

test("a property of the whole network blames every node that has a part in it", async () => {
  const { stdout } = await ringleader(["check", "s.ts"], folder());
  expect(stdout).toContain('Now nodes 1, 2 and 3 break "under five"');
  expect(stdout).toContain("reached on ring 1,2");
});
