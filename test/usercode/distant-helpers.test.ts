// What a helper does must count however the user's code reaches it.
import { execFileSync } from "node:child_process";
import { produce } from "immer";
import * as r from "ringleader";
import { isMatching, match, P } from "ts-pattern";
import { afterAll, expect, test } from "vitest";
import { inBuild } from "../support/build.ts";
import { folderWith } from "../support/cli.ts";
import { checked, inEvents, verdicts } from "../support/specs.ts";
import * as helpers from "./cases/helpers.ts";
import * as inner from "./cases/inner-helpers.ts";

const second = (network) => network.uids[1];
const withTable = (length) => ({ table: Array(length).fill(0), deeper: { helpers: { second } } });
const [large, huge] = [withTable(4000), withTable(200_000)];
const holder = { helpers };
const heir = Object.create({ inherited: second });
const isThird = isMatching({ uids: [P._, 3, P._, P._] });
const whenThird = P.when((network) => second(network) === 3);
const copySecond = produce((draft, network) => void draft.push(second(network)));
const NAME = "second";

class Model {
  calls = 0;
  read = (network) => this.atPlace(network, 1);
  start = () => ++this.calls > 1e9;
  invariant = () => ++this.calls < 1e9;

  atPlace(network, place) {
    return network.uids[place];
  }
}

globalThis.secondOf = second;
Object.defineProperty(Array.prototype, "secondOfFirst", {
  configurable: true,
  value() {
    return second(this[0]);
  },
});
afterAll(() => {
  delete globalThis.secondOf;
  delete Array.prototype.secondOfFirst;
});

const onAnonymousRing = (predicate) =>
  checked(inEvents(), [r.invariant("p", predicate)], {
    scope: r.rings({ minNodes: 4, maxNodes: 4 }),
    environment: { uids: "anonymous" },
  });

test.each([
  ["a module that is used whole", (network) => Reflect.get(helpers, NAME)(network)],
  ["a module in a module", (network) => helpers.inner.second(network)],
  ["a module in an object", (network) => holder.helpers.second(network)],
  ["an object with a large table", (network) => large.deeper.helpers.second(network)],
  ["an object with a huge table", (network) => huge.deeper.helpers.second(network)],
  ["the `this` of an arrow function", new Model().read],
  ["an object's prototype", (network) => heir.inherited(network)],
  [
    "a pattern's guard",
    (network) =>
      match(network)
        .with(whenThird, () => 3)
        .otherwise(() => 0),
  ],
  ["a curried pattern", (network) => (isThird(network) ? 3 : 0)],
  ["a curried recipe", (network) => copySecond([], network)[0]],
  ["a global", (network) => secondOf(network)],
  ["a method added to arrays", (network) => [network].secondOfFirst()],
])("names that are read through %s are tried in every order", async (_, read) => {
  expect(verdicts(await onAnonymousRing(({ network }) => read(network) !== 3))).toEqual(["violated"]);
});

test("a helper that is replaced between two checks is read again", async () => {
  const settings = { read: () => 0 };
  const predicate = ({ network }) => settings.read(network) !== 3;
  expect(verdicts(await onAnonymousRing(predicate))).toEqual(["holds"]);
  settings.read = second;
  expect(verdicts(await onAnonymousRing(predicate))).toEqual(["violated"]);
});

test("words in a string hide no code", async () => {
  const { sizes } = await onAnonymousRing(({ outputs }) => outputs[0] !== "this node has no global status");
  expect(sizes[0].instances).toBe(1);
});

test("a counter in a curried recipe is impure", async () => {
  let calls = 0;
  const bump = produce(() => void calls++);
  const result = await checked(inEvents({ start: () => bump({}) }));
  expect(JSON.stringify(result)).toMatch(/impure: the module variable \\"calls\\"/);
});

test("a method of an object that is made within the call may write to it", async () => {
  const start = () => {
    const tally = {
      total: 0,
      add(amount) {
        this.total += amount;
      },
    };
    tally.add(2);
    return tally.total;
  };
  expect((await checked(inEvents({ start }))).verdict).toBe("holds");
});

test("a counter in a module that is used whole is impure", async () => {
  const result = await checked(inEvents({ start: () => Reflect.get(inner, "isLate")() }));
  expect(JSON.stringify(result)).toMatch(/impure: the module variable \\"calls\\"/);
});

test("a counter in the `this` of an arrow function is impure", async () => {
  const { start, invariant } = new Model();
  const results = [
    await checked(inEvents({ start })),
    await checked(inEvents(), [r.invariant("p", invariant)]),
  ];
  for (const result of results)
    expect(JSON.stringify(result)).toMatch(/impure: .* changes the object that it came from/);
});

test("a global counts even if it was set before Ringleader loaded", () => {
  const program = `
    globalThis.secondOf = ${second};
    const r = await import(${JSON.stringify(inBuild("api/index.js"))});
    const { verdict } = await r.check(r.spec({
      name: "t",
      automaton: r.asynchronous({ start: () => 0, wake() {}, receive() {}, output: () => 0 }),
      scope: r.rings({ minNodes: 4, maxNodes: 4 }),
      environment: { uids: "anonymous" },
      properties: [r.invariant("p", ({ network }) => secondOf(network) !== 3)],
    }));
    console.log(verdict);`;
  const cwd = folderWith({ "run.mjs": program });
  expect(execFileSync(process.execPath, ["run.mjs"], { cwd, encoding: "utf8" })).toBe("violated\n");
});
