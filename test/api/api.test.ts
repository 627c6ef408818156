import { readdirSync, readFileSync } from "node:fs";
import * as main from "ringleader";
import { check, costs, fuzz, run } from "ringleader";
import * as forVitest from "ringleader/vitest";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { saying } from "../support/specs.ts";

test("every exported value is named in the docs", () => {
  const pages = readdirSync(`${ROOT}docs`, { recursive: true }).filter((name) => name.endsWith(".md"));
  const docs = pages.map((name) => readFileSync(`${ROOT}docs/${name}`, "utf8")).join("\n");
  const names = Object.keys({ ...main, ...forVitest });
  expect(names).toEqual(expect.arrayContaining(["synchronous", "check", "testSpec"]));
  expect(names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(docs))).toEqual([]);
});

test.each([
  ['check\\(\\) has no option "loss"', check, { loss: 1 }],
  ['costs\\(\\) has no option "maxnodes"', costs, { maxnodes: 9 }],
  ['fuzz\\(\\) has no option "ports"', fuzz, { ports: "all" }],
  ['run\\(\\) has no option "runs"', run, { ring: "1,2", runs: 5 }],
  ["needs an object", check, null],
  ['ports must be "sample" or "all"', check, { ports: "every" }],
  ["properties must be a list", check, { properties: "terminates" }],
  ["maxStates must be a whole number", check, { maxStates: Number.NaN }],
  ["automaton must be an automaton or a file", check, { automaton: {} }],
])("a bad option is an error, not a search without it: %s", async (message, call, options) => {
  expect(await call("lcr", options)).toMatchObject(saying("error", message));
});
