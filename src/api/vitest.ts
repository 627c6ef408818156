import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import type { CheckOptions } from "../apps/commands/check.ts";
import type { FuzzOptions } from "../apps/commands/fuzz.ts";
import { checkOptions, TEST_RULES } from "../apps/commands/options.ts";
import type { ReplayOptions } from "../apps/commands/replay.ts";
import { nameOf, type SpecArgument } from "../apps/commands/target.ts";
import type { AnyMessage } from "../check/real/implementation.ts";
import type { SpecResult } from "../check/results.ts";
import { isReachability } from "../model/check.ts";
import { isSpec, NO_EXCEPTION, propertiesOf, type Spec } from "../model/spec.ts";
import { counterexampleLines, trapLines } from "../report/result-text.ts";
import { plain } from "../report/text.ts";
import { type ConformanceOptions, check, conforms, fuzz, type Implementation, replay } from "./index.ts";

const DEFAULT_TIMEOUT = 600_000;

export interface SpecTestOptions extends CheckOptions {
  /** Also make random runs beyond the scope. */
  readonly fuzz?: true | FuzzOptions;
  /** For each test, in milliseconds. Ten minutes by default. */
  readonly timeout?: number;
}

/** One test for each property. A test fails unless its property holds, and its message tells the story. */
export function testSpec(spec: Spec, options: SpecTestOptions = {}): void {
  if (!isSpec(spec)) throw new TypeError("testSpec() takes a spec: import it, and pass its default export");
  const { fuzz: sampling, timeout = DEFAULT_TIMEOUT, ...checking } = options;
  const { automaton, properties, environment, inputs, family, maxMemory, out } = checking;
  checkOptions({ fuzz: sampling, timeout, properties }, TEST_RULES, "testSpec()");
  const shared = { automaton, properties, environment, inputs, family, maxMemory, out };
  const names = properties ?? (automaton ? spec.properties : propertiesOf(spec)).map(({ name }) => name);
  // One search serves all the tests.
  let results: Promise<SpecResult[]> | undefined;
  const decideAll = async () => [
    await check(spec, { ...checking, keepGoing: true }),
    ...(sampling ? [await fuzz(spec, { ...shared, keepGoing: true, ...Object(sampling) })] : []),
  ];
  const isReachabilityGoal = (name: string) =>
    propertiesOf(spec).some((each) => each.name === name && isReachability(each));
  describe(spec.name, () => {
    for (const name of names.length > 0 ? names : [NO_EXCEPTION]) {
      test(name, { timeout }, async () => {
        results ??= decideAll();
        const [complaint] = (await results).flatMap((result) =>
          complaintAbout(name, result, isReachabilityGoal(name)),
        );
        if (complaint) throw withoutStack(complaint);
      });
    }
  });
}

function complaintAbout(name: string, result: SpecResult, isReachabilityGoal: boolean): string[] {
  const own = result.properties.find((property) => property.name === name);
  const exception = result.properties.find((property) => property.name === NO_EXCEPTION);
  const failed = own?.verdict === "violated" ? own : exception;
  const seed = result.seed === undefined ? [] : [`Found by fuzz, with seed ${result.seed}.`];
  if (failed?.counterexample)
    return [[...counterexampleLines(failed.name, failed.counterexample), ...seed].join("\n")];
  const { verdict, message } = own ?? result;
  if (verdict === "holds" || verdict === "sampled" || verdict === "refuted") return [];
  // Whether a state can be reached is for the search to say. Random runs may well miss it.
  if (isReachabilityGoal && result.seed !== undefined && verdict === "inconclusive") return [];
  const reason = plain(`${verdict}: ${[...new Set([message, result.message])].filter(Boolean).join(". ")}`);
  return [[reason, ...trapLines(own ? [own] : [])].join("\n")];
}

/**
 * One test for each counterexample file in a folder. It passes once the bug is gone from that network, or, for a
 * claim marked as false, for as long as the file refutes it.
 */
export function testCounterexamples(folder = "counterexamples", options: ReplayOptions = {}): void {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  const names = isFolder ? readdirSync(folder) : [];
  const files = names.filter((name) => name.endsWith(".json") && !name.endsWith(".itf.json"));
  describe(folder, () => {
    // Passing would hide a mistyped path.
    if (files.length === 0) {
      test("has counterexamples to replay", () => {
        const cause = isFolder ? `${folder} holds no counterexample` : `there is no folder ${folder}`;
        throw withoutStack(
          `Nothing to replay: ${cause}. "ringleader check" saves one when it finds a violation.`,
        );
      });
    }
    for (const file of files.sort()) {
      test(file, { timeout: DEFAULT_TIMEOUT }, async () => {
        const { replayLines } = await import("../apps/commands/replay.ts");
        const result = await replay(join(folder, file), options);
        if (!("story" in result)) throw withoutStack(replayLines(result).join("\n"));
        const { status, otherRuns, spec, property } = result;
        const isFalseClaim = propertiesOf(spec).some(
          ({ name, expectedFalse }) => name === property && expectedFalse,
        );
        const isGone =
          status === "passes" || otherRuns === "pass" || (status === "fixed" && otherRuns === "unknown");
        const stillRefutes = status === "fails" && otherRuns === undefined;
        if (!(isFalseClaim ? stillRefutes : isGone)) throw withoutStack(replayLines(result).join("\n"));
      });
    }
  });
}

/** One test, which fails unless the implementation conforms. It prints what was covered. */
export function testConformance<Instance, Message = AnyMessage>(
  spec: SpecArgument,
  implementation: Implementation<Instance, Message>,
  { timeout = DEFAULT_TIMEOUT, ...options }: ConformanceOptions & Pick<SpecTestOptions, "timeout"> = {},
): void {
  checkOptions({ timeout }, TEST_RULES, "testConformance()");
  test(`conforms to ${nameOf(spec)}`, { timeout }, async () => {
    const { name, verdict, message } = await conforms(spec, implementation, options);
    if (verdict !== "sampled") throw withoutStack(`${verdict}: ${message}`);
    console.log(`${name}: ${message}`);
  });
}

/** Our frames would only bury the story. */
function withoutStack(message: string): Error {
  return Object.assign(new Error(message), { stack: "" });
}
