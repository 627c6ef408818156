import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { folderWith, ROOT, ringleader, start } from "../support/cli.ts";
import {
  FAST_CLOCK,
  FILL_A_LIST,
  machineWith,
  specWith,
  unrealStep,
  withRingleader,
} from "../support/endless.ts";

const SPIN = "for (;;);";
const SMALL_HEAP = ["--max-old-space-size=400"];
const IN_RECEIVE = /s\.ts:4:\d+: in receive at node 2: it (did not return|took about)/;

/** A loop that allocates is stopped soon, since there is little memory. */
async function resultOf(source: string, command = "check", flags: string[] = [], nodeFlags: string[] = []) {
  const args = [command, "s.ts", "--json", "--max-memory", "400", ...flags];
  const { code, stdout, stderr } = await ringleader(args, folderWith({ "s.ts": source }), nodeFlags);
  return { code, stderr, ...JSON.parse(stdout).specs[0] };
}

/** For a loop that only spins, which would take five seconds. */
const hurried = (source: string, ...flags: string[]) => resultOf(source, "check", flags, FAST_CLOCK);

const failing = (pattern: RegExp) => ({ verdict: "error", message: expect.stringMatching(pattern) });

const NO_RETURN = /^s\.ts:4:\d+: in receive at node 2: it did not return within 5 seconds/;

test.each([
  ["waits for its state to change", "while (!s.got);"],
  ["backtracks", '/^(a+)+$/.test("a".repeat(60) + "b");'],
])("a handler that %s is stopped by the real clock", async (_, statement) => {
  expect(await resultOf(specWith(statement))).toMatchObject({ code: 2, ...failing(NO_RETURN) });
});

test.each([
  ["catches everything", "for (;;) try { for (;;); } catch {}"],
  ["spins in a generator", `[...(function* () { ${SPIN} })()];`],
  ["recurses in two ways", "const ways = (n) => n < 2 ? 1 : ways(n - 1) + ways(n - 2); ways(90);"],
])("a handler that %s", async (_, statement) => {
  expect(await hurried(specWith(statement))).toMatchObject(failing(NO_RETURN));
});

test.each([
  ["fills a list", FILL_A_LIST],
  ["fills a list with objects", "const list = []; for (let i = 0; ; i++) list.push({ i });"],
  // With bare numbers, a Map meets its own limit at about the same size as ours.
  ["fills a Map", "const map = new Map(); for (let i = 0; ; i++) map.set(i, [i]);"],
  ["fills a string", 'let text = ""; for (;;) text += "x";'],
  ["fills buffers", "const list = []; for (;;) list.push(new Uint8Array(1e6).fill(1));"],
])("a handler that %s", async (_, statement) => {
  expect(await resultOf(specWith(statement))).toMatchObject({
    code: 2,
    ...failing(/^s\.ts:4:\d+: in receive at node 2: it took about 200 MB of memory/),
  });
});

test("a list that gains an entry at each step is diagnosed", async () => {
  const source = specWith("")
    .replace("got: false", "seen: []")
    .replace("{ uid }) {", "{ uid, send }) { s.seen.push(m); send(0, m);");
  const { verdict, message } = await resultOf(source);
  expect(verdict).toBe("inconclusive");
  expect(message).toMatch(/the state of node 1 has grown .* list grow for ever/);
});

test.each([["costs"], ["fuzz"], ["run", "--ring", "1,2"]])("in %s", async (command, ...flags) => {
  const result = await resultOf(specWith(FILL_A_LIST), command, flags);
  expect(result).toMatchObject(failing(IN_RECEIVE));
});

test("in replay and minimize", async () => {
  const folder = folderWith({ "s.ts": specWith('throw new Error("no");') });
  const { stdout } = await ringleader(["check", "s.ts", "--json"], folder);
  const [file] = /counterexamples[^"]*\.json/.exec(stdout) as RegExpExecArray;
  writeFileSync(join(folder, "s.ts"), specWith(FILL_A_LIST));
  for (const command of ["replay", "minimize"]) {
    const { code, stdout, stderr } = await ringleader([command, file], folder, SMALL_HEAP);
    expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(IN_RECEIVE)]);
  }
});

test("in lower-bound", async () => {
  const source = `import { synchronous } from "ringleader";
    export default synchronous({ start: () => 0, msgs: () => null, output: () => ({ status: "unknown" }),
      trans() { ${FILL_A_LIST} } });`;
  const args = ["lower-bound", "lcr", "--automaton", "a.ts", "--nodes", "4"];
  const { code, stdout } = await ringleader(args, folderWith({ "a.ts": source }), SMALL_HEAP);
  expect([code, stdout]).toEqual([2, expect.stringMatching(/a\.ts:3:\d+: in trans at node \d+: it took/)]);
});

test("on a thread", async () => {
  const source = `import { threadId } from "node:worker_threads";
    ${specWith(`if (threadId > 1) ${SPIN}`).replace("maxNodes: 2", "maxNodes: 10")}`;
  const result = await hurried(source, "--workers", "2");
  expect(result).toMatchObject(failing(/s\.ts:5:\d+: in receive at node 2: it did not return/));
});

test("a predicate spoils only its own property", async () => {
  const properties = `invariant("spins", () => { ${SPIN} }), terminates()`;
  expect((await hurried(specWith("", properties))).properties).toMatchObject([
    { name: "spins", ...failing(/s\.ts:5:\d+: it did not return/) },
    { verdict: "holds" },
  ]);
});

test("so does a bound", async () => {
  const { properties } = await resultOf(specWith("", `maxMessages("few", () => { ${FILL_A_LIST} })`));
  expect(properties).toMatchObject([failing(/s\.ts:5:\d+: in the bound: it took/)]);
});

test.each([
  [
    "a given function",
    specWith("").replace("rings({", `given({ name: "lines", networks: () => { ${FILL_A_LIST} },`),
    /s\.ts:2:\d+: in generating lines of 1 node: it took/,
  ],
  ["a machine's generator", machineWith(FILL_A_LIST), /s\.ts:3:\d+: in next: it took/],
])("%s", async (_, source, pattern) => {
  expect(await resultOf(source)).toMatchObject(failing(pattern));
});

test("the top level", async () => {
  expect(await hurried(`\n${SPIN}`)).toMatchObject(failing(/s\.ts:2:\d+: it did not return/));
});

test("a draw hint leaves a page without hints", async () => {
  const folder = folderWith({ "s.ts": specWith("", "terminates()", `draw: () => { ${FILL_A_LIST} }`) });
  await ringleader(["run", "s.ts", "--ring", "1,2", "--html", "run.html"], folder, SMALL_HEAP);
  expect(readFileSync(join(folder, "run.html"), "utf8")).toMatch(/Drawn without hints: at node 1.*it took/);
});

test("a loop on a step that no run takes is not reported", async () => {
  const unreported = { verdict: "holds", stderr: expect.stringContaining("unreal\n") };
  expect(await hurried(unrealStep(SPIN))).toMatchObject(unreported);
  expect(await resultOf(unrealStep(FILL_A_LIST))).toMatchObject(unreported);
});

test("nor is a loop on a state that no run has", async () => {
  // Node 1 sends only once it is awake, and node 2 hears only after that.
  const source = `import { asynchronous, given, invariant, spec } from "ringleader";
    export default spec({ name: "unreal", scope: given({ name: "pair", networks: ["1-2"] }),
      automaton: asynchronous({ start: () => ({ on: false }), output: (s) => s,
        wake(s, { uid, send }) { if (uid === 1) { s.on = true; send(0, 1); } }, receive(s) { s.on = true; } }),
      properties: [invariant("in order", ({ network, outputs }) => {
        const on = (uid) => outputs[network.uids.indexOf(uid)].on;
        while (on(2) && !on(1));
        return true;
      })] });`;
  expect(await hurried(source)).toMatchObject({ verdict: "holds" });
});

test("a machine may give a million states at once", async () => {
  const source = machineWith('if (state === 0) for (let i = 1; i <= 1e6; i++) yield ["go", i];');
  const { stdout } = await ringleader(["check", "s.ts", "--json"], folderWith({ "s.ts": source }));
  expect(JSON.parse(stdout).specs).toMatchObject([{ verdict: "holds", sizes: [{ states: 1_000_001 }] }]);
});

test.skipIf(process.platform === "win32")(
  "a slow call may be suspended for longer than the limit",
  async () => {
    const slow = `console.log("ready"); let x = 0; for (let i = 0; i < 3e8; i++) x = (x * 31 + i) | 0; s.x = x;`;
    const { child, done } = start(["run", "s.ts", "--ring", "1,2"], folderWith({ "s.ts": specWith(slow) }));
    await once(child.stderr, "data");
    await sleep(150);
    child.kill("SIGSTOP");
    await sleep(6000);
    child.kill("SIGCONT");
    expect((await done).code).toBe(0);
  },
);

test("under Vitest's threads", async () => {
  const folder = withRingleader({
    "s.ts": specWith("while (!s.got);"),
    "s.test.ts": 'import { testSpec } from "ringleader/vitest"; import s from "./s.ts"; testSpec(s);',
  });
  const args = [join(ROOT, "node_modules/vitest/vitest.mjs"), "run", "--pool=threads", "--reporter=json"];
  await once(
    spawn(process.execPath, [...args, "--outputFile=out.json"], { cwd: folder, stdio: "ignore" }),
    "close",
  );
  const [{ assertionResults }] = JSON.parse(readFileSync(join(folder, "out.json"), "utf8")).testResults;
  expect(assertionResults).toMatchObject([
    { failureMessages: [expect.stringMatching(/in receive at node 2: it did not return/)] },
  ]);
});

test("a large domain is not charged to the function that describes it", async () => {
  // Its states take over 100 MB, which is what one call may hold here.
  const source = `import { inductive, machine, spec } from "ringleader";
    const all = Array.from({ length: 400 }, (_, i) => "x".repeat(500) + i);
    export default spec({ name: "domain", automaton: machine({ start: () => [{ a: all[0], b: all[1] }], next: () => [] }),
      properties: [inductive("true", { domain: () => ({ a: all, b: all }), invariant: () => true })] });`;
  const { stdout } = await ringleader(["check", "s.ts", "--json"], folderWith({ "s.ts": source }), [
    "--max-old-space-size=352",
  ]);
  // Whether the heap has room for the search itself depends on when garbage is collected.
  const verdict = stdout.includes("heap memory") ? "inconclusive" : "holds";
  expect(JSON.parse(stdout).specs[0].verdict).toBe(verdict);
  if (verdict === "holds") expect(stdout).toMatch(/"preStates": ?160000/);
});

describe("in a spec that is passed as an object", () => {
  /** A file in plain JavaScript, which Node loads with no help from us. */
  async function checked(source: string) {
    const folder = withRingleader({
      "s.js": source,
      "run.js": `import { check } from "ringleader"; import s from "./s.js";
        process.stdout.write(JSON.stringify(await check(s, { maxMemory: 400 })));`,
    });
    const { stdout } = await promisify(execFile)(process.execPath, ["run.js"], { cwd: folder });
    return JSON.parse(stdout.slice(stdout.indexOf("{")));
  }

  test("a loop that allocates is stopped before the heap is full", async () => {
    expect(await checked(specWith(FILL_A_LIST))).toMatchObject(failing(/^in receive at node 2: it took/));
  });

  test("a loop on a step that no run takes is not reported", async () => {
    expect(await checked(unrealStep(FILL_A_LIST))).toMatchObject({ verdict: "holds" });
  });

  test("a predicate spoils only its own property", async () => {
    const { properties } = await checked(
      specWith("", `invariant("fills", () => { ${FILL_A_LIST} }), terminates()`),
    );
    expect(properties).toMatchObject([failing(/^it took/), { verdict: "holds" }]);
  });

  test("a given function is stopped too", async () => {
    const source = specWith("").replace(
      "rings({",
      `given({ name: "lines", networks: () => { ${FILL_A_LIST} },`,
    );
    expect(await checked(source)).toMatchObject(failing(/in generating lines of 1 node: it took/));
  });

  test("a search that is started again for more time loses no state", async () => {
    const next = 'if (state < 5e5) for (const step of [1, 1000]) yield ["go", Math.min(5e5, state + step)];';
    expect(await checked(machineWith(next))).toMatchObject({
      verdict: "holds",
      sizes: [{ states: 500_001, transitions: 1_000_000 }],
    });
  });

  test("a slow call that returns is no error", async () => {
    const wait = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900);";
    expect(await checked(machineWith(wait))).toMatchObject({ verdict: "holds" });
  });
});
