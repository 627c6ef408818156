import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { sized } from "../support/size.ts";

test("ending threads at any moment of their start leaves the process alive", () => {
  // In a process of its own, since the failure is an abort.
  const script = `
    const { SandboxPool } = await import("${pathToFileURL(`${ROOT}dist/apps/course/marking/sandbox-pool.js`)}");
    for (let milliseconds = 50; milliseconds < 300; milliseconds += ${sized(7, 2)}) {
      const pool = new SandboxPool(2);
      await new Promise((resolve) => setTimeout(resolve, milliseconds));
      await pool.close();
    }`;
  const { status, stderr } = spawnSync(process.execPath, ["-e", `(async () => { ${script} })()`], {
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([0, ""]);
});
