// Loops that allocate are stopped soonest. Those that only spin take five seconds, and are in test/system.
import { expect, test } from "vitest";
import { folderWith, ringleader, start } from "../../support/cli.ts";
import { FILL_A_LIST, specWith, unrealStep } from "../../support/endless.ts";

async function checked(source: string) {
  const args = ["check", "s.ts", "--json", "--max-memory", "400"];
  const { code, stdout, stderr } = await ringleader(args, folderWith({ "s.ts": source }));
  return { code, stderr, ...JSON.parse(stdout).specs[0] };
}

test("a handler that allocates for ever is an error that names it, its line and its node", async () => {
  const { code, message } = await checked(specWith(FILL_A_LIST));
  expect(message).toMatch(/^s\.ts:4:\d+: in receive at node 2: it took about 200 MB of memory/);
  expect(code).toBe(2);
});

test("the same on a step that no run takes is not reported", async () => {
  expect(await checked(unrealStep(FILL_A_LIST))).toMatchObject({
    verdict: "holds",
    stderr: expect.stringContaining("unreal\n"),
  });
});

test("a list that gains an entry at each step is diagnosed", async () => {
  const source = specWith("")
    .replace("got: false", "seen: []")
    .replace("{ uid }) {", "{ uid, send }) { s.seen.push(m); send(0, m);");
  const { verdict, message } = await checked(source);
  expect(verdict).toBe("inconclusive");
  expect(message).toMatch(/the state of node 1 has grown .* list grow for ever/);
});

test.skipIf(process.platform === "win32")("SIGTERM reports like Ctrl-C", async () => {
  const statement = 'console.log("ready"); for (;;);';
  const { child, done } = start(["check", "s.ts", "--json"], folderWith({ "s.ts": specWith(statement) }));
  child.stderr.once("data", () => child.kill("SIGTERM"));
  const { code, stdout } = await done;
  expect(JSON.parse(stdout).specs).toMatchObject([{ verdict: "inconclusive", message: "interrupted" }]);
  expect(code).toBe(3);
});
