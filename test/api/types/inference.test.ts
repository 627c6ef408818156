import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "../../support/cli.ts";

test("state, message and output types reach the properties", () => {
  const { status, stdout } = spawnSync("node scripts/tsc.js test/api/types", {
    cwd: ROOT,
    shell: true,
    encoding: "utf8",
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
