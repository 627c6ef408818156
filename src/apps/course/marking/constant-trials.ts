// Runs with large uids, and with the numbers in a submission's own code as uids and as sizes. A correct submission may
// be unable to finish them, for instance with an array as long as the largest uid. That costs it nothing.

import type { AnyNode } from "acorn";
import type { Instance } from "../../../check/chunks.ts";
import { MAX_UID } from "../../../model/assignment.ts";
import { range } from "../../../model/base/arrays.ts";
import { grouped } from "../../../model/base/words.ts";
import type { Scope } from "../../../model/scope.ts";
import type { GuestCode } from "../../../platform/sandbox/guest-code.ts";
import { bare, keyOf } from "../../../usercode/syntax.ts";
import { refuseError, STALLED, type Trial, type TrialRunner } from "./trial-runner.ts";
import { fits, hardNetworks, randomTrial, trialOn, withUids } from "./trials.ts";

/** Gives the uid of a rank, which is counted from 0. */
type Uids = (rank: number) => number;

const NODES = 3;
const NETWORKS_A_LABELLING = 3;
/** What all the runs with other uids may spend, and what one may, in multiples of the budget. */
const ALL_UIDS = 1.5;
const ONE_RUN = 0.15;
/** What a run costs even if all of its calls are remembered. */
const MIN_STEPS = 25;
/** A control run adds this to every uid, which takes them clear of the constant that they were made from. */
const SHIFT = 37;

/** The largest size that is tried lies just past the common limits of 1000 and 1024. */
const MAX_NODES = 1100;
/** A network with this many nodes more than a limit breaks it, however the code counts. */
const PAST = 2;

/** The numbers in the code that could be uids. Those in tables come last, since the budget may not reach them all. */
function constantsIn({ known }: GuestCode): number[] {
  const all = new Set(known.numbers.flatMap((numbers) => numbers.toReversed()));
  return [...all].filter((constant) => constant > 1 && constant <= MAX_UID + 1);
}

/** Sets of uids that find common bugs, and then sets around each constant. The budget may cut the list short. */
function labellings(constants: readonly number[], n: number): Uids[] {
  const from =
    (first: number, gap = 1): Uids =>
    (rank) =>
      first + rank * gap;
  const general = [
    // These collide in the low bits, or in the last digits.
    ...[2 ** 8, 2 ** 16, 2 ** 24, 1000, 1e6].map((gap) => from(1, gap)),
    // These are in another order as text, and once they are cut to 16 bits or to three digits.
    from(65_535 - n + 2, 1),
    from(99_999_999 - n + 2, 1),
    from(0, Math.floor(MAX_UID / Math.max(1, n - 1))),
    from(MAX_UID - n + 1),
  ].sort((a, b) => a(n - 1) - b(n - 1));
  const around: ((constant: number) => Uids)[] = [
    (constant) => (rank) => (rank === n - 1 ? constant : rank + 1),
    (constant) => from(constant),
    (constant) => from(constant - 1),
    (constant) => from(constant + 1),
    (constant) => from(constant - n + 1),
    (constant) => from(constant - n),
    (constant) => from(1, constant),
  ];
  const isAllowed = (uids: Uids) =>
    uids(0) >= 0 && uids(n - 1) <= MAX_UID && range(n - 1).every((rank) => uids(rank) < uids(rank + 1));
  return [...general, ...around.flatMap((make) => constants.map(make))].filter(isAllowed);
}

export function tryUids(runner: TrialRunner, scope: Scope, code: GuestCode, budget: number): void {
  if (scope.uids) return;
  const n = Math.max(NODES, scope.minNodes);
  const hard = hardNetworks(scope.family, n).map((network, seed) => trialOn(network, runner.part, seed));
  const networks = [...hard.slice(0, NETWORKS_A_LABELLING - 1), randomTrial(runner.part, scope, n, 0)];
  let left = budget * ALL_UIDS;
  /** Uids from this one up are too costly for the submission, just by their size. */
  let tooLarge = Infinity;
  const run = (instance: Instance, times = 1) => {
    const trial = runner.run(instance, budget * ONE_RUN * times);
    left -= Math.max(trial.spent, MIN_STEPS);
    return trial;
  };
  for (const uids of labellings(constantsIn(code), n)) {
    for (const network of networks) {
      if (left <= 0 || runner.isSettled) return;
      if (uids(n - 1) >= tooLarge) break;
      let trial = run(withUids(network, uids));
      if (!isClean(runner, trial)) {
        const control = withUids(network, (rank) => uids(rank) + SHIFT);
        if (control.network.maxUid > MAX_UID || !isClean(runner, run(control))) {
          if (trial.ending !== "finished") tooLarge = uids(n - 1);
          runner.takeExtra(givenUp(trial));
          break;
        }
        // The control run was clean, so the trouble lies in these very uids, and not in their size.
        trial = run(trial.instance, 4);
        refuseError(trial.result);
        if (trial.ending === "cut")
          runner.evidence.flag(trial.names, `A run with the uid ${uids(n - 1)} was cut short.`);
      }
      runner.takeExtra(trial);
    }
  }
}

/** Whether a run was finished, and left no property undecided that was not so before. */
function isClean({ evidence }: TrialRunner, { ending, result }: Trial): boolean {
  const doubts = [...result.outcomes].filter(([, { kind }]) => kind === "unknown");
  return ending === "finished" && !doubts.some(([name, outcome]) => evidence.isNews(name, outcome));
}

/** Treats a run as cut through no fault of the submission. What it broke on the way still counts. */
function givenUp(trial: Trial): Trial {
  const outcomes = new Map([...trial.result.outcomes].filter(([, { kind }]) => kind !== "unknown"));
  const ending = trial.ending === "exhausted" ? "exhausted" : "cut";
  return { ...trial, ending, result: { ...trial.result, outcomes } };
}

/** Where something doubles in each phase, a cap of c phases shows past 2^c nodes, or 2^(c+1) if it allows phase c too. */
function limitsIn(code: GuestCode): number[] {
  const constants = constantsIn(code);
  return nodesOf(code).some(doubles) ? constants.flatMap((c) => [c, 2 ** c, 2 ** (c + 1)]) : constants;
}

/** A cap on rounds or phases that is too high for any run, found by its name. One beyond `MAX_UID` is harmless. */
function distantCapIn(code: GuestCode): number | undefined {
  return nodesOf(code).flatMap((node) => {
    const [named, value] = sidesOf(node);
    const [name, cap] = [nameOf(named)?.toLowerCase() ?? "", Number(nameOf(value))];
    if (value?.type !== "Literal" || !/phase|round/.test(name)) return [];
    const n = name.includes("phase") ? 2 ** (cap + 1) : cap;
    return n + PAST > MAX_NODES && n <= MAX_UID ? [cap] : [];
  })[0];
}

const nodesOf = ({ syntaxes }: GuestCode) => syntaxes.flatMap(({ nodes }) => nodes);

/** The two sides of a comparison, an assignment, a declaration or a field. */
function sidesOf(node: AnyNode): (AnyNode | undefined)[] {
  if (node.type === "VariableDeclarator") return [node.id, node.init ?? undefined];
  if (node.type === "Property") return [node.key, node.value];
  const isRelation = "operator" in node && "left" in node && !/[-+*/%]/.test(node.operator);
  return isRelation ? [node.left, node.right] : [];
}

function nameOf(node: AnyNode | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  return node?.type === "Literal" ? String(node.value) : keyOf(node && bare(node));
}

function doubles(node: AnyNode): boolean {
  if (!("operator" in node && "left" in node)) return keyOf(node) === "pow";
  const [operator, left, right] = [node.operator.replace("=", ""), nameOf(node.left), nameOf(node.right)];
  if (operator === "+") return left !== undefined && left === right;
  return operator === "*" ? left === "2" || right === "2" : operator === "**" || operator === "<<";
}

export function trySizes(runner: TrialRunner, scope: Scope, code: GuestCode, budget: number): void {
  const ascending = (limits: number[], offsets: number[]) =>
    [...new Set(limits.flatMap((limit) => offsets.map((offset) => limit + offset)))]
      .filter((n) => n > scope.maxNodes && n <= MAX_NODES && fits(scope, n))
      .sort((a, b) => a - b);
  // A limit that shows at one size shows at the larger ones too, so sizes that lie close together are run as one.
  const past: number[] = [];
  for (const n of ascending(limitsIn(code), [PAST]).reverse())
    if (past.length === 0 || n * 1.5 < past[0]) past.unshift(n);
  const cutAt = climb(runner, scope, past, 0, 4 * budget);
  climb(runner, scope, past, 1, budget / 2);
  climb(runner, scope, past, 2, budget / 2);
  climb(runner, scope, ascending(constantsIn(code), [-1, 0, 1]), 0, budget / 2);
  // The other networks are costly for a correct submission too, and a cap on rounds or phases shows on the first.
  const cap = distantCapIn(code);
  const doubt = cutAt
    ? `A number in its code may limit it to under ${grouped(cutAt)} nodes, and a run of that size was cut short.`
    : cap && `Its code may limit its rounds or phases to ${grouped(cap)}, which no run reaches.`;
  if (doubt) runner.evidence.flag(runner.open, doubt);
}

/** Goes up the sizes on one of the hard networks. Returns the size at which a run was cut, if one was. */
function climb(runner: TrialRunner, { family }: Scope, sizes: number[], shape: number, budget: number) {
  let left = budget;
  for (const n of sizes) {
    const network = runner.isSettled ? undefined : hardNetworks(family, n)[shape];
    if (network === undefined) break;
    const trial = runner.run(trialOn(network, runner.part, shape), left);
    left -= trial.spent;
    // A large network may need more events than any run is given.
    const isTooLong = trial.result.counts.transitions >= runner.maxEvents;
    runner.takeExtra(isTooLong ? givenUp(trial) : trial);
    if (isTooLong) return n;
    if (trial.ending === "finished") continue;
    // A node with hundreds of ports has costly calls in any algorithm.
    const isSparse = network.outgoing.every((ports) => ports.length <= 2);
    if (isSparse && (trial.stalled || trial.ending === "exhausted"))
      runner.evidence.flag(trial.names, STALLED);
    return n;
  }
  return undefined;
}
