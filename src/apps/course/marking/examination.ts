import { ChunkRunner } from "../../../check/chunk-runner.ts";
import { chunksOf, type Instance, instancesOf, sizesOf } from "../../../check/chunks.ts";
import { explain } from "../../../check/explain.ts";
import { plan } from "../../../check/plan.ts";
import type { ChunkResult } from "../../../check/tally.ts";
import type { Assignment } from "../../../model/assignment.ts";
import type { Automaton } from "../../../model/automaton.ts";
import { UserError } from "../../../model/base/errors.ts";
import { builtIn, type PropertyDefinition } from "../../../model/check.ts";
import type { Topology } from "../../../model/network/network.ts";
import { changesOutput, everyNodeStep, falseClaim, reachable, step } from "../../../model/properties.ts";
import { rolesOf, type Signature, signatureOf, signaturesOf } from "../../../model/signature.ts";
import { NO_EXCEPTION, withAutomaton } from "../../../model/spec.ts";
import { equal } from "../../../model/value/equal.ts";
import type { MachineView, NodeView, Traffic } from "../../../model/views.ts";
import type { Sandbox } from "../../../platform/sandbox/sandbox.ts";
import { trySizes, tryUids } from "./constant-trials.ts";
import { Evidence } from "./evidence.ts";
import { measureGrowth, strainBounds } from "./growth.ts";
import { makeRequiredRuns } from "./required-runs.ts";
import { describeFailure, isFlawed } from "./scoring.ts";
import { survey } from "./survey.ts";
import { TrialRunner } from "./trial-runner.ts";
import { familyScope, unsearchedTrials } from "./trials.ts";

/** One step of the search's budget pays for this many states, so that the engine's own work is bounded too. */
const STATES_A_STEP = 50;

const UNSEARCHED = "The budget ran out before all of the given networks were searched.";

/**
 * Puts one submission through an assignment's search and single runs. A `UserError` means that it is invalid.
 * The visible properties come first and by themselves, just as in a kit, so the hidden ones cannot affect them.
 */
export function examine(
  assignment: Assignment,
  sandbox: Sandbox,
  onFailure = (_message: string) => {},
): Evidence {
  const { spec, attempt, budgets } = assignment;
  refuseWeakerModel(sandbox.automaton, spec.automaton);
  const [visible, hidden] = [false, true].map((isHidden) => {
    const properties = spec.properties.filter(({ name }) => assignment.hidden.includes(name) === isHidden);
    return { ...assignment, spec: { ...spec, properties } };
  });
  const isSilent = builtIn((_: NodeView, __: NodeView, { sent }: Traffic) => sent.length === 0);
  const keepsOutput = builtIn((before: NodeView, after: NodeView) => !changesOutput(before, after));
  const keepsState = builtIn((before: MachineView, after: MachineView) => equal(before.state, after.state));
  // Code that does nothing breaks no safety property, so points need these signs of a real attempt.
  const signs = [
    ...(spec.automaton.kind === "machine"
      ? [falseClaim(step("changes its state", keepsState))]
      : [
          falseClaim(everyNodeStep("sends a message", isSilent)),
          falseClaim(everyNodeStep("changes an output", keepsOutput)),
        ]),
    ...(attempt ? [reachable(attempt.name, attempt.predicate)] : []),
  ];
  const signNames = signs.map(({ name }) => name);
  const evidence = new Evidence(signNames, budgets.runs);
  // A student hears of the first failure as soon as it is found, while the rest is still being graded.
  const rules = visible.spec.properties.filter(({ expectedFalse }) => !expectedFalse).map(({ name }) => name);
  let isTold = false;
  gather(visible, signs, sandbox, evidence, () => {
    const failure = [NO_EXCEPTION, ...rules]
      .map((name) => evidence.outcomes.get(name))
      .find((outcome) => outcome?.kind === "failed");
    if (failure && !isTold) onFailure(describeFailure(failure.evidence));
    isTold ||= failure !== undefined;
  });
  if (isFlawed(visible, evidence)) evidence.shares = survey(visible, sandbox);
  if (hidden.spec.properties.length === 0) return evidence;
  const { log } = sandbox;
  const found = new Evidence([], budgets.runs);
  try {
    gather(hidden, [], sandbox, found);
    if (isFlawed(visible, evidence) || isFlawed(hidden, found)) found.shares = survey(hidden, sandbox);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const outcome = { kind: "errored", message: explain(error, sandbox.host) } as const;
    for (const name of assignment.hidden) found.outcomes.set(name, outcome);
  }
  sandbox.log = log;
  evidence.addHidden(found);
  return evidence;
}

/** Makes the search and all single runs. Which are made depends on the code and its costs, not on what has failed. */
function gather(
  assignment: Assignment,
  signs: readonly PropertyDefinition[],
  sandbox: Sandbox,
  evidence: Evidence,
  onOutcome = () => {},
): void {
  const { scope, budgets } = assignment;
  const properties = [...assignment.spec.properties, ...signs];
  const spec = { ...withAutomaton(assignment.spec, sandbox.automaton), scope, properties };
  const parts = plan(spec, {});
  const [sampling, probing] = [budgets.sampling / parts.length, budgets.probing / parts.length];
  for (const part of parts) {
    const runner = new TrialRunner(assignment, spec, part, sandbox, evidence, onOutcome);
    sandbox.begin(budgets.search / parts.length);
    const standIns = search(runner, sandbox).flatMap((stop) => unsearchedTrials(part, stop));
    const family = familyScope(part);
    for (const name of runner.open)
      if (!family && !evidence.of(name).whole) evidence.flag([name], UNSEARCHED);
    makeRequiredRuns(runner, standIns, sampling);
    // Other sizes and uids than the assignment's own are fair only where its scope is a whole family.
    if (family && !runner.open.every((name) => evidence.isThin(name))) {
      const measured = measureGrowth(runner, family, probing);
      trySizes(runner, family, sandbox.code, probing);
      tryUids(runner, family, sandbox.code, probing);
      strainBounds(runner, family, measured, probing);
    }
    runner.minimizeFailures();
    sandbox.account++;
  }
}

/** An automaton also declares what it assumes, and a submission may assume no more than the assignment's own does. */
function refuseWeakerModel(submitted: Automaton, own: Automaton): void {
  const refusal = (why: string) => new UserError(why, { stack: "" });
  const actionsOf = (automaton: Automaton) => signaturesOf(automaton).flatMap(({ actions }) => actions);
  const waiting = actionsOf(submitted).find(({ whenIdle }) => whenIdle);
  if (waiting && !actionsOf(own).some(({ whenIdle }) => whenIdle))
    throw refusal(
      `the action "${waiting.name}" has whenIdle, but in this assignment no node can tell that the network is idle`,
    );
  // The fairness that comes with whenIdle is no licence for other actions.
  const isStrong = ({ strong, whenIdle }: Signature["actions"][number]) => strong && !whenIdle;
  const strong = actionsOf(submitted).find(isStrong);
  if (strong && !actionsOf(own).some(isStrong))
    throw refusal(`the action "${strong.name}" has fair: "strong", but this assignment does not grant that`);
  if (!signaturesOf(submitted).some(({ recovers }) => recovers)) return;
  const mayRestart = (role: string) =>
    (!("roles" in own) || own.roles.includes(role)) && signatureOf(own, role).recovers;
  const down = rolesOf(submitted).find((role) => !signatureOf(submitted, role).recovers && mayRestart(role));
  if (down)
    throw refusal(`the role "${down}" needs a recover, since in this assignment its nodes may restart`);
}

/** Searches the scope exhaustively. Returns the networks on which a limit stopped it, for one property or for all. */
function search(trials: TrialRunner, sandbox: Sandbox): Topology[] {
  const { assignment, spec, part, evidence } = trials;
  const maxStates = assignment.budgets.states;
  const runner = new ChunkRunner(spec, { keepGoing: true, maxStates }, sandbox.host);
  const givenUp: string[] = [];
  const open = () => trials.open.filter((name) => !givenUp.includes(name));
  let current!: Topology;
  const stops: Topology[] = [];
  function* noted(instances: Iterable<Instance>) {
    for (const instance of instances) {
      current = instance.network;
      yield instance;
    }
  }
  for (const name of open()) evidence.of(name).searched = [sizesOf(part)[0], 0];
  for (const chunk of chunksOf(part, "sample")) {
    let result: ChunkResult;
    let names: string[];
    // Showing that one property fails may take more states than deciding the rest, which then get another try.
    do {
      names = open();
      if (names.length === 0) return stops;
      const run = runner.run(part, noted(instancesOf(part, chunk, "sample")), names);
      result = chunk.endsSize || run.stop || run.outcomes.size > 0 ? runner.audited(run) : run;
      trials.learn({ result });
    } while (result.stop && open().length < names.length);
    const abandoned = names.filter((name) => result.outcomes.get(name)?.kind === "abandoned");
    givenUp.push(...abandoned);
    sandbox.allowance -= result.counts.states / STATES_A_STEP;
    const isSpent = result.stop !== undefined || sandbox.allowance <= 0;
    if (isSpent || abandoned.length > 0) stops.push(current);
    if (isSpent) return stops;
    for (const name of chunk.endsSize ? open() : []) evidence.of(name).searched[1] = chunk.nodes;
  }
  for (const name of open()) evidence.of(name).whole = true;
  return stops;
}
