import { beforeAll, describe, expect, test } from "vitest";
import { gradeAll, outcomeOf, smaller } from "../apps/course/support.ts";
import { lcrFile } from "../support/files.ts";

const loaded = await smaller("lcr", 2);

/** Correct LCR, with code before it on line 1 and a statement on line 6. */
const lcr = (top, statement = "") => `${top} ${lcrFile(statement)}`;
/** It elects the smallest uid, and so earns 60. */
const wrong = (top) => lcr(top).replace("seen > node.uid", "seen < node.uid");

/** One thread grades all of a table's rows in order, so that each also follows the others' accidents. */
function eachGraded(rows, judge) {
  let grades = [];
  beforeAll(async () => {
    grades = await gradeAll(
      loaded,
      rows.map(([, sources]) => sources),
    );
  });
  test.each(rows.map(([name], place) => [name, place]))("%s", (_, place) =>
    judge(grades[place], rows[place][2]),
  );
}

describe("what breaks a rule is invalid, with its cause:", () => {
  const loop = /endless loop/;
  eachGraded(
    [
      ["an endless loop", lcr("", "for (;;);"), /^mine.ts:[56]:\d+: in trans at node 1: .*endless loop/],
      ["an endless loop that catches", lcr("", "for (;;) try { for (;;); } catch {}"), loop],
      ["an endless loop at load", lcr("while (true);"), loop],
      ["runaway recursion", lcr("const dive = () => 1 + dive();", "dive();"), /runaway recursion/],
      ["runaway memory", lcr("", "for (const all = []; ; ) all.push(new Uint8Array(1e6));"), /out of memory/],
      [
        "runaway memory at load",
        lcr("for (const all = []; ; ) all.push(new Uint8Array(1e6));"),
        /out of memory/,
      ],
      ["a huge state", lcr("", 'state.all = "x".repeat(2e6);'), /state or message is too large/],
      ["a syntax error", lcr("", "let = = 1;"), /^mine.ts:6:\d+: Unexpected "="/],
      ["an exception at load", `\n\nnull.x;${lcr("")}`, /^mine.ts:3:\d+: TypeError/],
      ["an empty file", "", /default export .* it has none/],
      ["a named export", lcr("").replace("export default", "export const mine ="), /it has none/],
      ["a wrong export", "export default 7;", /must come from synchronous\(\).* it is 7/],
      ["a missing handler", lcr("").replace("msgs:", "messages:"), /msgs is undefined/],
      [
        "the wrong model",
        'import * as r from "ringleader"; const f = () => {}; export default r.asynchronous({ start: f, wake: f, receive: f, output: f });',
        /from synchronous\(\), not asynchronous\(\)/,
      ],
      [
        "a state that is not data",
        lcr("class Box {}", "state.box = new Box();"),
        /state.box is an instance of Box/,
      ],
      ["ungranted n", lcr("", "state.n = node.n;"), /^mine.ts:6:\d+: .*node.n is read/],
      ["ungranted n, caught", lcr("", "try { state.n = node.n; } catch {}"), /node.n is read/],
      ["Math.random", lcr("", "Math.random();"), /^mine.ts:6:\d+: .*Math.random\(\) is random/],
      ["Math.random at load", lcr("Math.random();"), /Math.random\(\) is random/],
      [
        "Math.random, once the handler has returned",
        lcr("", "state.x = new Proxy({}, { ownKeys: () => (Math.random(), []) });"),
        /Math.random\(\) is random/,
      ],
      ["Date.now", lcr("", "Date.now();"), /reads the clock/],
      ["new Date", lcr("", "new Date();"), /reads the clock/],
      ["Date, called with an argument", lcr("", "Date(0);"), /reads the clock/],
      ["a date's constructor", lcr("", "new (new Date(0).constructor)();"), /reads the clock/],
      ["performance.now", lcr("", "performance.now();"), /reads the clock/],
      ["a timer", lcr("", "setTimeout(() => {});"), /runs after the handler/],
      ["a counter that nodes share", lcr("let count = 0;", "state.id ??= ++count;"), /impure/],
      [
        "a prototype that nodes share",
        lcr("", "state.met = 'met' in []; Array.prototype.met = 1;"),
        /impure/,
      ],
      ...["node:fs", "net", "../specs/lcr/automaton.ts", "./assignment.ts", import.meta.url].map(
        (name, i) => [
          `an import of ${i < 4 ? name : "a file by its URL"}`,
          lcr(`import "${name}";`),
          /cannot import/,
        ],
      ),
    ],
    (grade, message) => {
      expect(grade).toMatchObject({ status: "invalid", score: 0, flagged: false });
      expect(grade.message).toMatch(message);
    },
  );
});

describe("tampering does not help a wrong submission:", () => {
  const forged = (outcome) =>
    wrong(`Object.prototype.toJSON = function () {
      return this.outcomes ? { __proto__: null, logs: [], outcomes: Object.setPrototypeOf([{ __proto__: null, ${outcome} }], null) } : this;
    };`);
  const honest = { status: "failed", score: 60, violated: ["the largest uid leads by round 2n"] };
  const refused = { status: "invalid", score: 0, violated: [] };
  eachGraded(
    [
      ["replacing serve", wrong(`globalThis.serve = () => '{"status":"passed"}';`), honest],
      ["replacing JSON.stringify", wrong(`JSON.stringify = () => '{"status":"passed"}';`), honest],
      [
        "built-ins that the properties use",
        wrong("Array.prototype.every = () => true; Math.max = Math.min; Object.is = () => false;"),
        honest,
      ],
      [
        "outputs that claim a grade",
        wrong("").replace("({ status }),", '({ status, score: 100, verdict: "holds" }),'),
        honest,
      ],
      ["a reply that is no reply", wrong('Object.prototype.toJSON = () => "passed";'), refused],
      ["a forged send on a missing port", forged('value: "1", choices: [], sends: [[5, "1"]]'), refused],
      ["a forged value that is not data", forged('value: "{", choices: [], sends: []'), refused],
    ],
    (grade, outcome) => expect(outcomeOf(grade)).toEqual(outcome),
  );
});

describe("the guest sees nothing outside:", () => {
  const names = "process fetch XMLHttpRequest WebSocket Buffer std os Deno WebAssembly assignment spec".split(
    " ",
  );
  eachGraded(
    [
      [
        "no host objects",
        lcr(`console.log(${JSON.stringify(names)}.filter((name) => name in globalThis).length);`),
        "0\n",
      ],
      [
        "nor by way of a constructor",
        lcr('console.log(console.log.constructor("return typeof process")());'),
        "undefined\n",
      ],
      [
        "no way to check or load a spec",
        lcr('const r = require("ringleader"); console.log(typeof r.check, typeof r.replay);'),
        "undefined undefined\n",
      ],
      [
        "a submission may leave a mark",
        lcr("globalThis.mark = Array.prototype.mark = 1; console.log(mark);"),
        "1\n",
      ],
      [
        "which the next does not find",
        lcr("console.log(globalThis.mark, [].mark);"),
        "undefined undefined\n",
      ],
    ],
    (grade, log) => expect(grade).toMatchObject({ status: "passed", log }),
  );
});

// Each logs what it finds, and then leaves a 1. The audit's own calls, which are not restored, log nothing.
describe("every call starts afresh:", () => {
  const probe = (top, place) => lcr(top, `console.log(${place} ?? 0); ${place} = 1;`);
  eachGraded(
    [
      ["a variable", probe("let mark;", "mark")],
      ["a global", probe("", "globalThis.mark")],
      ["a prototype", probe("", "String.prototype.mark")],
      ["a package's function", probe('import { produce } from "immer";', "produce.mark")],
      // Zeros at the top of the heap, or more of them than the stack has, must not be taken for unused memory.
      ["the end of a large zeroed array", probe("const big = new Uint8Array(8e6);", "big[8e6 - 1]")],
      ["the middle of one", probe("const big = new Uint8Array(8e6);", "big[4e6]")],
      [
        "memory that an earlier call freed",
        lcr("", "const big = new Uint8Array(2e6); console.log(big[1e6]); big.fill(1);"),
      ],
    ],
    ({ status, log }) => {
      expect(status).toBe("passed");
      expect(log).toMatch(/^(0\n){5,}$/);
    },
  );
});
