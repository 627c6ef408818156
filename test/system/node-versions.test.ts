// Stopping a call and hearing a signal lean hardest on the platform, so they are tried on each Node that we support.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { bin, folderWith, ROOT } from "../support/cli.ts";
import { FAST_CLOCK, machineWith, specWith, withRingleader } from "../support/endless.ts";
import { inFull, sized } from "../support/size.ts";

const NEWEST_LTS = 26;

/** Each with the providers of coverage that the quick size tries on it. */
const VERSIONS = [[20, ["istanbul"]], ...inFull([22, []]), [NEWEST_LTS, ["v8"]]] as const;

describe.each(VERSIONS)("on Node %i", (version, providers) => {
  let node: string;

  // npm keeps what it has fetched, so only the first run needs the registry.
  beforeAll(() => {
    const args = ["exec", "--yes", "--prefer-offline", `--package=node@${version}`, "--", "node", "-p"];
    node = execFileSync("npm", [...args, "process.execPath"], { encoding: "utf8" }).trim();
    expect(execFileSync(node, ["--version"], { encoding: "utf8" })).toMatch(`v${version}.`);
  });

  async function checked(source: string, signal?: NodeJS.Signals) {
    const nodeFlags = signal ? [] : FAST_CLOCK;
    const child = spawn(node, [...nodeFlags, bin(), "check", "s.ts", "--json"], {
      cwd: folderWith({ "s.ts": source }),
    });
    child.stderr.once("data", () => signal && child.kill(signal));
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
    return { code, ...JSON.parse(stdout).specs[0] };
  }

  test("the command stops a loop in a generator", async () => {
    expect(
      await checked(machineWith('let i = 0; while (i < 3) state += 0; yield ["step", state];')),
    ).toMatchObject({
      code: 2,
      message: expect.stringMatching(/^s\.ts:3:\d+: in next: it did not return/),
    });
  });

  test.each([
    ["SIGINT", "a loop", 'console.log("ready"); for (;;);'],
    [
      "SIGTERM",
      "a search",
      'if (state === 9) console.log("ready"); for (const bit of [1, 2]) yield ["go", 2 * state + bit];',
    ],
  ] as const)("the command reports after %s in %s", async (signal, _, next) => {
    expect(await checked(machineWith(next), signal)).toMatchObject({
      code: 3,
      message: expect.stringContaining("interrupted"),
    });
  });

  test.each(sized(providers, ["v8", "istanbul"]))(
    "Vitest with %s coverage stops a loop, and ends at Ctrl-C",
    async (provider) => {
      const folder = withRingleader({
        "s.ts": specWith("").replace("start: () => ({ got: false })", "start() { for (;;); }"),
        "s.test.ts": `import { renameSync, writeFileSync } from "node:fs";
        import { check } from "ringleader";
        import s from "./s.ts";
        test("twice", { timeout: 600_000 }, async () => {
          writeFileSync("part", JSON.stringify(await check(s)));
          renameSync("part", "result.json");
          for (;;) await check(s);
        });`,
      });
      const args = ["run", "--globals", "--coverage.enabled", `--coverage.provider=${provider}`];
      const child = spawn(node, [join(ROOT, "node_modules/vitest/vitest.mjs"), ...args], {
        cwd: folder,
        stdio: "ignore",
        detached: true,
      });
      const closed = once(child, "close");
      // A terminal sends Ctrl-C to the whole group.
      const signal = (name: string) =>
        child.exitCode ?? child.signalCode ?? process.kill(-Number(child.pid), name);
      onTestFinished(() => void signal("SIGKILL"));
      const result = join(folder, "result.json");
      await expect.poll(() => existsSync(result) || child.exitCode !== null).toBe(true);
      expect(JSON.parse(readFileSync(result, "utf8")).message).toMatch(
        /^in start at node 1: it did not return/,
      );
      signal("SIGINT");
      await closed;
    },
  );
});
