// The examples on the unreliable network. Their searches are with the system tests, so these only replay.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { replay } from "ringleader";
import { expect, test } from "vitest";
import staleRead from "../../examples/primary-backup/stale-read.ts";
import figure8 from "../../examples/raft-log/figure-8.ts";
import alternatingBit from "../../examples/stop-and-wait/alternating-bit.ts";
import { ROOT } from "../support/cli.ts";

const SAVED = join(ROOT, "counterexamples");

test.each([
  ["leader completeness", figure8],
  ["it acts as one copy", staleRead],
  ["delivered once and in order", alternatingBit],
])("a saved run still breaks %s", async (property, spec) => {
  const file = readdirSync(SAVED).find((name) => name.startsWith(spec.name));
  expect(await replay(join(SAVED, file), { spec })).toMatchObject({ status: "fails", property });
});
