import { match } from "ts-pattern";
import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import { failure, isViolation } from "../engine/properties/obligation.ts";
import type { RunFinding } from "../engine/properties/search-result.ts";
import { Driver } from "../engine/runs/driver.ts";
import { PLAIN } from "../engine/runs/scheduler.ts";
import type { Action, ReplayStep } from "../engine/systems/action.ts";
import { NO_PICKS, type Path } from "../engine/systems/moves.ts";
import { endsIn } from "../engine/systems/system.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import { counted, listed } from "../model/base/words.ts";
import { isInduction, isLiveness, needsSearch, type PropertyDefinition } from "../model/check.ts";
import type { Topology } from "../model/network/network.ts";
import { namesOf } from "../model/network/notation.ts";
import { NO_EXCEPTION, propertiesOf, type Spec } from "../model/spec.ts";
import type { Thrown } from "../usercode/program.ts";
import { recordStory } from "./record-story.ts";
import { ExhaustiveMinimizer } from "./shrink/exhaustive.ts";
import { FailureSignature } from "./shrink/failure-signature.ts";
import { strongStepsIn } from "./starved.ts";
import { replayStepsOf, topologyOf, wiresOf } from "./steps.ts";
import { lengthOf, type Story } from "./story.ts";

type Replayed =
  | { readonly status: "fails"; readonly path: Path; readonly thrown?: Thrown }
  | { readonly status: "fixed"; readonly path: Path }
  | { readonly status: "diverges"; readonly step: number; readonly reason: string; readonly path: Path };

const ALTERED = "the recorded choice is no longer offered";

/** Throws a `UserError` unless today's spec can run on the story's network. */
function checkFit(story: Story, spec: Spec): void {
  if (story.kind !== spec.automaton.kind) {
    throw new UserError(
      `the run's automaton was ${story.kind}, but ${spec.name}'s is now ${spec.automaton.kind}`,
    );
  }
  const { root, inputs, channels } = story.network;
  const lacks = {
    isRoot: root === undefined,
    input: !inputs,
    weights: channels.some(({ weight }) => weight === undefined),
  };
  const missing = Object.entries(lacks).find(
    ([grant, absent]) => absent && spec.knows.some((known) => known === grant),
  );
  if (missing)
    throw new UserError(`${spec.name} now knows "${missing[0]}", which the saved network does not have`);
}

/** The property that a story breaks, in today's spec. An exception has none. */
export function propertyOf(story: Story, spec: Spec): PropertyDefinition | undefined {
  checkFit(story, spec);
  if (story.failure === undefined) throw new UserError("the run was saved with no failure in it");
  const name = story.failure.property;
  const property = propertiesOf(spec).find((each) => each.name === name);
  if (property || name === NO_EXCEPTION) return property;
  const names = listed(propertiesOf(spec).map((each) => `"${each.name}"`));
  throw new UserError(`${spec.name} has no property "${name}" any more. It has ${names}`);
}

/**
 * Makes a story's moves with today's code. States may differ from the recorded ones, as they must after a fix.
 * Where the story stops the run goes on to its end, since a failure that has only moved is not fixed.
 */
export function replayStory(compiled: CompiledSpec, story: Story): Replayed {
  const property = propertyOf(story, compiled.spec);
  const [network, wires] = [topologyOf(story), wiresOf(story)];
  const driver = new Driver(compiled, network, property ? compiled.obligationsOf(property) : [], () => true);
  const diverges = (step: number, reason: string): Replayed => ({
    status: "diverges",
    step,
    reason,
    path: driver.path,
  });
  const steps = replayStepsOf(story, wires);
  for (const [number, step] of steps.entries()) {
    if (driver.stopped) break;
    // The drops that `followRecorded` adds count towards the horizon, which then comes sooner.
    if (driver.run.atHorizon && story.failure?.at === "horizon" && dropsAtOnce(story)) break;
    const followed = followRecorded(driver, story, step);
    if (followed === "impossible") return diverges(number, whyImpossible(step.action, wires, driver));
    if (followed === "altered" && !driver.stopped) return diverges(number, ALTERED);
  }
  // No single run can break such a property, so a longer one would show nothing.
  const isFutile = story.loopsTo !== undefined && property !== undefined && needsSearch(property);
  const maxSteps = Math.max(isFutile ? 0 : driver.patience, 2 * lengthOf(story));
  if (story.loopsTo !== undefined) goRound(driver, story, steps.slice(story.loopsTo + 1), maxSteps);
  const ended = driver.finish(PLAIN, maxSteps);
  const [finding] = driver.findings;
  if (finding?.kind === "errored") throw new UserError(finding.message, finding.origin);
  if (finding?.kind === "abandoned") throw new LimitReached(finding.message);
  if (finding?.kind === "failed") {
    const { path, thrown } = finding.evidence;
    if (thrown && property)
      return diverges(driver.run.steps, `${thrown.handler} now throws ${thrown.message}`);
    return { status: "fails", path, thrown };
  }
  const at = story.failure?.at;
  const cut = at === "loop" ? !ended || !endsIn(driver.run.model.system, driver.run.state) : !ended;
  // An algorithm may be meant to run for ever, so only a search can tell whether it is live.
  const found =
    cut && property && isLiveness(property)
      ? new ExhaustiveMinimizer(compiled, new FailureSignature(compiled, property)).search(network)
      : "unknown";
  if (typeof found === "object") return { status: "fails", path: found.path };
  if (cut && found === "unknown" && (at === "end" || at === "horizon" || at === "loop")) {
    return diverges(
      lengthOf(story) + 1,
      `the run goes on, and has not ended after ${counted(driver.run.steps, "step")}`,
    );
  }
  const { moves } = driver.path;
  return { status: "fixed", path: { network, moves: ended ? moves : moves.slice(0, story.steps.length) } };
}

/** The strongly fair steps that a story's loop, if it can still be followed, could take and never does. */
export function starvedBy(compiled: CompiledSpec, story: Story): string[] {
  const driver = new Driver(compiled, topologyOf(story), [], () => true);
  const { model, state, moves } = driver.run;
  const enabled = new Map<number, string>();
  const taken = new Set<number | undefined>();
  for (const [number, step] of replayStepsOf(story, wiresOf(story)).entries()) {
    const [isInLoop, before, at] = [number > (story.loopsTo ?? Infinity), state.slice(), moves.length];
    if (driver.stopped || followRecorded(driver, story, step) !== "followed") return [];
    if (!isInLoop || at === moves.length) continue;
    for (const [group, name] of strongStepsIn(model.base, before)) enabled.set(group, name);
    taken.add(model.base.fairnessOf?.(moves[at].event, before));
  }
  return [...enabled].flatMap(([group, name]) => (taken.has(group) ? [] : name));
}

/** A loop that no longer closes after one lap may still go on for ever, though the plain schedule would leave it. */
function goRound(driver: Driver, story: Story, loop: readonly ReplayStep[], maxSteps: number): void {
  for (let at = 0; !driver.stopped && Math.max(at, driver.run.steps) < maxSteps; at++) {
    if (followRecorded(driver, story, loop[at % loop.length]) !== "followed") return;
  }
}

/** Takes one of a story's steps. A drop needs no message, since today's code may no longer send one. */
function followRecorded(driver: Driver, story: Story, step: ReplayStep): ReturnType<Driver["follow"]> {
  const followed = driver.follow(step);
  if (followed === "impossible") return step.action.kind === "drop" ? "followed" : followed;
  const { nodes } = driver.run.model.base;
  if (nodes === undefined || !dropsAtOnce(story)) return followed;
  for (const [channel, { to: node }] of nodes.wires.channels.entries()) {
    const drop: ReplayStep = { action: { kind: "drop", node, channel, place: 0 }, outcomes: NO_PICKS };
    while (!driver.stopped && driver.follow(drop) === "followed");
  }
  return followed;
}

/** Version 1 of the format records no drops: in its runs, a message for a node that is down is dropped at once. */
function dropsAtOnce({ kind, network }: Story): boolean {
  return kind === "asynchronous" && Boolean(network.environment?.restarts) && !network.recovering;
}

function whyImpossible(action: Action, { uids, channels }: Topology, { run }: Driver): string {
  const { nodes } = run.model.base;
  const orRefuses = (node: number) =>
    nodes?.processes[node].signature.mayRefuse ? ", or does not accept it" : "";
  const names = namesOf(uids);
  return match(action)
    .with({ kind: "machine" }, ({ label = "" }) => `the machine has no step "${label}" there`)
    .with({ kind: "round" }, () => "the run has already ended")
    .with(
      { kind: "receive" },
      ({ node, channel, text }) =>
        `node ${names[node]} has no message ${text ? `${text} ` : ""}to receive from node ${names[channels[channel].from]}${orRefuses(node)}`,
    )
    .with({ kind: "action" }, ({ node, name }) => `node ${names[node]} has no action "${name}" enabled`)
    .with({ kind: "lie" }, ({ message }) => `the lie ${message} cannot be told`)
    .otherwise(() => "the event is not possible");
}

export type DatedFinding = RunFinding & { readonly step: number };

/** The failure by which a run is known. A claim that is false as expected comes second to any other. */
export function chiefFailure(findings: readonly DatedFinding[]): DatedFinding | undefined {
  return findings.find(isViolation) ?? findings.find(({ kind }) => kind === "failed");
}

export function isJudgedInOneRun(property: PropertyDefinition): boolean {
  return !isInduction(property) && !needsSearch(property);
}

/** A story's steps, taken with today's code and judged by every property. It goes on past a failure. */
export class JudgedRun {
  readonly driver: Driver;
  /** The first step that could not be taken. */
  readonly divergence: { readonly step: number; readonly message: string } | undefined;
  private readonly findings: DatedFinding[] = [];

  constructor(
    private readonly compiled: CompiledSpec,
    story: Story,
  ) {
    checkFit(story, compiled.spec);
    const properties = propertiesOf(compiled.spec).filter(isJudgedInOneRun);
    const obligations = properties.flatMap((property) => compiled.obligationsOf(property));
    this.driver = new Driver(compiled, topologyOf(story), obligations, () => false);
    const wires = wiresOf(story);
    for (const [number, step] of replayStepsOf(story, wires).entries()) {
      if (this.driver.stopped) break;
      const followed = followRecorded(this.driver, story, step);
      this.collect();
      if (followed === "followed") continue;
      const message = followed === "altered" ? ALTERED : whyImpossible(step.action, wires, this.driver);
      this.divergence = { step: number, message };
      break;
    }
  }

  follow(step: ReplayStep): void {
    this.driver.follow(step);
    this.collect();
  }

  private collect(): void {
    const { findings, run } = this.driver;
    for (const finding of findings.splice(0)) this.findings.push({ ...finding, step: run.steps });
  }

  get isOver(): boolean {
    return this.driver.stopped || this.driver.run.over;
  }

  /** Whether nothing more can happen. A run that may end here, or is cut here, could go on. */
  get hasEnded(): boolean {
    const { model, state, isOutside } = this.driver.run;
    return !isOutside && model.system.events(state).length === 0;
  }

  /** All that was found, in order, with what shows at the end if the run is over. Call it once, and before `story`. */
  conclude(): DatedFinding[] {
    const { run, stopped, path } = this.driver;
    if (!stopped && run.over) run.end();
    const atEnd = run.findings.splice(0).map((finding) => ({
      ...(finding.kind === "failed" ? failure(finding.obligation, { path, shortest: false }) : finding),
      step: run.steps,
    }));
    return [...this.findings, ...atEnd];
  }

  /** The story up to this failure, or else of the whole run. */
  story(finding?: RunFinding): Story {
    return finding?.kind === "failed"
      ? recordStory(this.compiled, finding.evidence.path, finding.obligation?.property)
      : recordStory(this.compiled, this.driver.path);
  }
}
