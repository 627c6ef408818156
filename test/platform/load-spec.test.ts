import { check } from "ringleader";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { lcrFile, specFile } from "../support/files.ts";
import { saying } from "../support/specs.ts";

/** The first file is the automaton. */
const lcrFrom = (files) =>
  check("lcr", { automaton: `${folderWith(files)}/${Object.keys(files)[0]}`, maxNodes: 2 });
const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

describe("a file runs from a bare folder", () => {
  test.each([
    ["TypeScript", { "a.ts": `enum E { A }\n${lcrFile("const e: E = E.A;")}` }],
    ["JavaScript", { "a.js": lcrFile() }],
    ["with a BOM and CRLF", { "a.ts": windows(lcrFile()) }],
    ["under an awkward name", { "my work/é #1 100%.ts": lcrFile() }],
    ["with files beside it", { "a.ts": 'export { default } from "./lib/b.js";', "lib/b.ts": lcrFile() }],
    ["beside a broken tsconfig.json", { "a.ts": lcrFile(), "tsconfig.json": "{" }],
    [
      "with the immer that makes its drafts",
      { "a.ts": `import { original } from "immer";\n${lcrFile("original(state);")}` },
    ],
  ])("%s", async (_, files) => {
    expect(await lcrFrom(files)).toMatchObject({ verdict: "holds" });
  });
});

describe("a mistake gets its file, line and cause", () => {
  test.each([
    ["bad syntax", { "a.ts": lcrFile("let = = 1;") }, /a\.ts:6:\d+: Unexpected "="/],
    ["a missing import", { "a.ts": `\nimport "./b.ts";${lcrFile()}` }, /a\.ts:2:\d+: .*"\.\/b\.ts"/],
    ["a misspelt import", { "a.js": 'import { sync } from "ringleader";\nsync();' }, /a\.js:1:\d+: .*"sync"/],
    ["an exception on loading", { "a.ts": "\n\nnull.x;" }, /a\.ts:3:\d+: TypeError/],
    [
      "a missing handler",
      { "a.ts": lcrFile().replace("msgs", "messages") },
      /a\.ts:2:\d+: .*msgs is undefined/,
    ],
    ["no default export", { "a.ts": "export const a = 1;" }, /a\.ts: the default export must be synchronous/],
    ["ungranted knowledge", { "a.ts": lcrFile("state.n = node.n;") }, /a\.ts:6:\d+: .*node\.n is read/],
    ["the same with a BOM and CRLF", { "a.ts": windows(lcrFile("state.n = node.n;")) }, /a\.ts:6:/],
    ["the same under an awkward name", { "é #1 100%.ts": lcrFile("state.n = node.n;") }, /é #1 100%\.ts:6:/],
    [
      "chance in another file",
      {
        "a.ts": `import f from "./b.ts";${lcrFile("f();")}`,
        "b.ts": "\nexport default () => Math.random();",
      },
      /b\.ts:2:\d+: .*Math\.random/,
    ],
    [
      "a function in the state",
      { "a.ts": lcrFile("state.f = () => 1;") },
      /a\.ts:5:\d+: .*state\.f is a function/,
    ],
  ])("%s", async (_, files, message) => {
    const result = await lcrFrom(files);
    expect(result).toMatchObject(saying("error", message));
    expect(result.message).not.toMatch(/\n\s+at |ringleader-bundle|base64/);
  });

  test.each(["a.ts", "a.js"])("an undeclared variable in %s, since code is strict", async (name) => {
    const { properties } = await lcrFrom({ [name]: lcrFile("undeclared = 1;") });
    expect(properties.at(-1).counterexample.story.failure).toMatchObject({
      where: expect.stringContaining(`${name}:6:`),
      detail: expect.stringContaining("undeclared is not defined"),
    });
  });

  test("a property that throws", async () => {
    const file = specFile(`automaton: r.machine({ start: () => [null], next: () => [] }),
      properties: [r.invariant("p", ({ state }) => state.x)]`);
    const { properties } = await check(`${folderWith({ "s.ts": file })}/s.ts`);
    expect(properties).toMatchObject([saying("error", /s\.ts:4:\d+: .*TypeError/)]);
  });
});

test.each([
  ["lrc", /no spec "lrc".*lcr/],
  ["missing.ts", /no file missing\.ts/],
  ["./specs", /no file \.\/specs/],
  ["package.json/spec.ts", /no file/],
  ["specs/lcr/automaton.ts", /an automaton, not a spec.*--automaton/],
])("%s is no spec", async (name, message) => {
  expect(await check(name)).toMatchObject(saying("error", message));
});

test("a graph may come from a file, with a BOM and CRLF", async () => {
  const graph = `${folderWith({ "path.txt": windows("1-2\n2-3\n") })}/path.txt`;
  expect(await check("async-flood", { graph })).toMatchObject({ verdict: "holds", scope: "graph 1-2 2-3" });
  expect(await check("async-flood", { graph: `${graph}/x` })).toMatchObject(saying("error", /no file/));
});
