import { expect, test } from "vitest";
import { Sandbox } from "../../../src/platform/sandbox/sandbox.ts";
import { fieldsRead } from "../../../src/usercode/parameters.ts";

test.each([
  ["({ status, best: b }) => ({ status, b })", 0, ["status", "best"]],
  ["(s) => ({ status: s.status, n: s?.list.length })", 0, ["status", "list"]],
  ["msgs(state, port, node) {\n  return node.uid + state.x;\n}", 2, ["uid"]],
  ["function(state) {\n  return state.x;\n}", 1, []],
  ["(s) => s", 0, undefined],
  ["(s) => ({ ...s })", 0, undefined],
  ["(s) => helper(s)", 0, undefined],
  ["(s, port) => s[port]", 0, undefined],
  ['(s) => s.hasOwnProperty("x")', 0, undefined],
  ["({ a, ...rest }) => rest", 0, undefined],
  ["(...all) => all[0].x", 0, undefined],
  ["(s, x = s.y) => x", 0, ["y"]],
  ["(s) => s.caf\\u00E9", 0, ["café"]],
  ["function() {\n  return arguments[0].x;\n}", 0, undefined],
  ["function () {\n    [native code]\n}", 0, undefined],
])("%j reads, of parameter %i, %j", (source, place, fields) => {
  expect(fieldsRead(source, place)).toEqual(fields);
});

async function loaded(handlers, top = "") {
  const text = `import { synchronous } from "ringleader"; ${top}
    export default synchronous({ start: () => 0, msgs: () => null, trans() {}, output: () => 0, ${handlers} });`;
  const sandbox = await Sandbox.around({ entry: "mine.ts", files: { "mine.ts": text } });
  sandbox.load("synchronous");
  return (uid, call) => sandbox.run({ uid, inDegree: 1, outDegree: 1 }, call)[0];
}

test("a handler that lies about its source is shown nothing that it could pass to another node", async () => {
  const run = await loaded(
    "output",
    'const output = (s, node) => [s.secret, node.uid]; output[["__pro", "to__"].join("")].toString = () => "(s) => s.status";',
  );
  const state = '{"secret":5,"status":1}';
  expect(run(7, { handler: "output", state }).value).toBe('[{"#undefined":true},0]');
});

test("an error in a narrowed call names the real node", async () => {
  const run = await loaded("output(s) { s.x = 1; }");
  expect(() => run(7, { handler: "output", state: '{"x":0}' })).toThrow(/at node 7: it writes to the state/);
});

test("what JSON would lose is kept or refused", async () => {
  const made = [
    ["-0", '{"#number":"-0"}'],
    ["NaN", '{"#number":"NaN"}'],
    ["[-1 / 0]", '[{"#number":"-Infinity"}]'],
    ["{ a: undefined }", '{"a":{"#undefined":true}}'],
    ["[, 1]", '{"#sparse":[2,[[1,1]]]}'],
    ["new Set([1])", '{"#set":[1]}'],
    ['{ "#set": [1] }', '{"##set":[1]}'],
    ['{ b: "é\\0", a: 2 }', '{"a":2,"b":"é\\u0000"}'],
    ["Object.assign([], { [-1]: 0 })", /state.x is an array with the stray field "-1"/],
    ["Object.assign([,], { [-1]: 0 })", /stray field/],
    ["new Date(0)", /an instance of Date/],
    ["() => 0", /state.x is a function/],
    ["s", /a cycle/],
  ];
  const run = await loaded(`trans(s, [i]) { s.x = [${made.map(([code]) => `() => (${code})`)}][i](); }`);
  for (const [i, [, expected]] of made.entries()) {
    const next = () => run(1, { handler: "trans", state: "{}", inbox: [String(i)] }).value;
    if (typeof expected === "string") expect(next()).toBe(`{"x":${expected}}`);
    else expect(next).toThrow(expected);
  }
});
