import { drawInstance } from "../../../check/arbitraries.ts";
import { chunksOf, givenSizes, instancesOf, sizesOf } from "../../../check/chunks.ts";
import { explain } from "../../../check/explain.ts";
import { environmentOf, isScope, type Part, plan, type Selection } from "../../../check/plan.ts";
import { CompiledSpec } from "../../../engine/properties/compiled-spec.ts";
import { endsIn, START } from "../../../engine/systems/system.ts";
import { UserError } from "../../../model/base/errors.ts";
import { isLiveness, isReachability, type PropertyDefinition } from "../../../model/check.ts";
import type { Environment } from "../../../model/network/environment.ts";
import type { Topology } from "../../../model/network/network.ts";
import { propertiesOf, type Spec } from "../../../model/spec.ts";
import { type Headline, passingHeadline } from "../../../report/viewer/headline.ts";
import { hintsFor } from "../../../report/viewer/hints.ts";
import { recordStory } from "../../../trace/record-story.ts";
import { chiefFailure, type DatedFinding, isJudgedInOneRun, JudgedRun } from "../../../trace/replay.ts";
import { firstDifference } from "../../../trace/steps.ts";
import type { Story } from "../../../trace/story.ts";
import { waitingIn } from "../../../trace/waiting.ts";
import type { Parse } from "../../../usercode/field-order.ts";
import type { Host } from "../../../usercode/host.ts";
import { withTraps } from "../../../usercode/traps.ts";
import { failureFrom } from "./failure-from.ts";
import { type Offer, type OfferedMove, Offers, type Picks } from "./offers.ts";

interface Standing {
  readonly name: string;
  readonly state: "holds" | "broken" | "open" | "error";
  readonly text: string;
}

/** How things stand after one step of a run. */
export interface Position {
  readonly offers: readonly Offer[];
  readonly properties: readonly Standing[];
  /** By a node's name, why its messages wait. */
  readonly obstacles: ReturnType<Offers["obstacles"]>;
  /** The spec's own faults, which may have been edited since the run began. */
  readonly environment?: Environment;
  /** Why the run is over, if it is. */
  readonly ending?: string;
}

export interface Driven {
  readonly story: Story;
  readonly headline?: Headline;
  readonly note?: string;
}

/** The user as the scheduler. A run is a story, which the caller keeps, so undoing and branching cost nothing here. */
export class Session {
  private readonly compiled: CompiledSpec;

  constructor(
    readonly spec: Spec,
    private readonly host: Host,
  ) {
    this.compiled = new CompiledSpec(spec, host);
  }

  start(selection: Selection, variant: number): Driven {
    return this.audited(() => this.told(this.follow(firstStory(this.compiled, selection, variant))));
  }

  /** Takes over a run that was made elsewhere, or with other code. */
  adopt(story: Story): Driven {
    if (story.failure?.induction)
      throw new UserError(
        "a counterexample to induction starts in the middle of no run, so it cannot be driven",
      );
    return this.audited(() => {
      const driven = this.told(this.follow(story), story.failure?.property);
      // No walk shows a failure of some kinds of liveness, so a loop that is still there keeps its record.
      const isKept = story.loopsTo !== undefined && firstDifference(story, driven.story) < 0;
      return isKept && !driven.story.failure && this.needsSearch(story) ? { story } : driven;
    });
  }

  /** The same run, in an environment with these changes. */
  allow(story: Story, changes: Environment): Driven {
    const { shape, directed, environment: own } = story.network;
    const environment = environmentOf(
      { ...this.spec, environment: own },
      changes,
      shape === "ring" && !directed,
    );
    return this.adopt({ ...story, network: { ...story.network, environment } });
  }

  /** The same network, faults and start, with no move made. */
  restart(story: Story): Driven {
    return this.adopt(upTo(story, 0));
  }

  /** Drops what came after `step`, and makes the move. */
  take(story: Story, step: number, move: OfferedMove): Driven {
    return this.audited(() => {
      const run = this.follow(story, move.event === START ? -1 : step);
      const { model, state } = run.driver.run;
      run.follow(model.base.decode(state, { ...move, picks: new Map(move.picks) }));
      return this.told(run);
    });
  }

  positionAt(story: Story, step: number, picks: Picks): Position {
    return this.audited(() => {
      const judged = this.follow(story, step);
      const { run, stopped } = judged.driver;
      const { system } = run.model;
      const ending = judged.isOver ? endingOf(judged, this.compiled.parse) : undefined;
      const isComplete = !stopped && !run.isOutside && endsIn(system, run.state);
      const findings = judged.conclude();
      const events = stopped || run.atHorizon ? [] : system.events(run.state);
      const next = this.offersAfter(judged, story, step);
      const starts = step === 0 ? this.startsOf(judged, story) : [];
      const properties = propertiesOf(this.spec).map((property) =>
        this.standing(property, findings, isComplete),
      );
      return {
        offers: [...starts, ...next.of(events, picks)],
        obstacles: next.obstacles(),
        properties,
        environment: this.spec.environment,
        ending,
      };
    });
  }

  /** The first start was not chosen by anyone, so before the first move the others are searched too. */
  failureFrom(story: Story, step: number): Driven | string {
    const from = (anyStart: boolean) =>
      withTraps(() => failureFrom(this.spec, this.host, upTo(story, step), anyStart));
    const found = from(false);
    if (typeof found !== "string") return { story: found };
    if (this.audited(() => this.startsOf(this.follow(story, 0), story)).length === 0) return found;
    if (step > 0) return `${found} The run could start in other ways: search from step 0 to cover them.`;
    const other = from(true);
    return typeof other === "string" ? other : { story: other, note: `This run has another start. ${found}` };
  }

  /** Step -1 is before the start. */
  private offersAfter({ driver: { run } }: JudgedRun, story: Story, step: number): Offers {
    const state = step < 0 ? new Int32Array(run.model.system.slots) : run.state;
    return new Offers(
      run.model.base,
      state,
      upTo(story, step),
      hintsFor(story, this.spec).labelOf,
      this.compiled.parse,
    );
  }

  /** The ways to start, if there is a choice, with the run's own picks selected. */
  private startsOf(judged: JudgedRun, story: Story): Offer[] {
    const picks = new Map([[START, judged.driver.path.moves[0]?.picks ?? new Map()]]);
    const starts = this.offersAfter(judged, story, -1).of([START], picks);
    return starts.length > 1 || starts[0]?.choices.length > 0 ? starts : [];
  }

  private audited<Result>(work: () => Result): Result {
    return withTraps(() => {
      const result = work();
      this.compiled.audit();
      return result;
    });
  }

  private needsSearch({ failure }: Story): boolean {
    return propertiesOf(this.spec).some((each) => each.name === failure?.property && !isJudgedInOneRun(each));
  }

  private follow(story: Story, step = story.steps.length - 1): JudgedRun {
    return new JudgedRun(this.compiled, upTo(story, step));
  }

  /** A story ends at its failure, so one that was driven past it only names it. */
  private told(run: JudgedRun, preferred?: string): Driven {
    const findings = run.conclude();
    const failures = findings.filter(({ kind }) => kind === "failed");
    const latest = failures.filter(({ step }) => step === run.driver.run.steps);
    const same = latest.find(({ obligation }) => preferred && obligation?.property.name === preferred);
    const story = run.story(same ?? chiefFailure(latest));
    const { divergence } = run;
    const note =
      divergence && `The code now leaves the run at step ${divergence.step}: ${divergence.message}.`;
    if (story.failure) return { story, note };
    const earlier = chiefFailure(failures);
    const headline: Headline = earlier
      ? { tone: "fails", text: `Broken at step ${earlier.step}: ${earlier.obligation?.property.name}` }
      : findings.some((finding) => "message" in finding)
        ? { tone: "undecided", text: "A property could not be judged" }
        : passingHeadline(run.hasEnded);
    return { story, headline, note };
  }

  private standing(
    property: PropertyDefinition,
    findings: readonly DatedFinding[],
    isComplete: boolean,
  ): Standing {
    const { name, checks } = property;
    const own = findings.filter(({ obligation }) => obligation?.property === property);
    const finding = own.find(({ kind }) => kind === "failed") ?? own.at(0);
    if (finding?.kind === "failed") return { name, state: "broken", text: `broken at step ${finding.step}` };
    if (finding?.kind === "reached") return { name, state: "holds", text: `reached at step ${finding.step}` };
    if (finding) return { name, state: "error", text: explain(finding, this.host) };
    if (!isJudgedInOneRun(property)) return { name, state: "open", text: "no single run can tell" };
    if (isReachability(property)) return { name, state: "open", text: "not reached" };
    if (isComplete) return { name, state: "holds", text: "holds in this run" };
    const waits = checks.some(
      (check) => check.kind === "terminates" || ("when" in check && check.when === "end"),
    );
    return waits || isLiveness(property)
      ? { name, state: "open", text: "judged at the end" }
      : { name, state: "holds", text: "holds so far" };
  }
}

function upTo({ kind, network, steps }: Story, step: number): Story {
  return { kind, network, steps: steps.slice(0, step + 1) };
}

function endingOf({ driver: { run }, hasEnded }: JudgedRun, parse: Parse): string {
  if (run.exception) return "A handler threw, which ends the run.";
  if (run.isOutside) return "The run has left the spec's within, and is cut here.";
  if (run.atHorizon) return "The run has reached the horizon.";
  const ending = hasEnded ? "The run has ended" : "The run may end here";
  // An unreliable network also holds what has arrived already, which is not waiting.
  return !run.model.base.fairLoss && waitingIn(run.model.base, run.state, parse)
    ? `${ending}, with messages waiting to be accepted.`
    : `${ending}.`;
}

/** Enough to be of interest, and few enough to follow. */
const NODES = 4;
/** Up to this size the networks are the search's own, with the uids 1 to n. */
const MAX_LISTED_NODES = 5;
const MAX_LISTED = 200;
/** A prime, so that the variants go through all that are listed, and unlike ones come first. */
const STRIDE = 211;

/** The start of a run. Each `variant` is another network of the scope, or other inputs on the chosen one. */
function firstStory(compiled: CompiledSpec, selection: Selection, variant: number): Story {
  const [part] = plan(compiled.spec, selection);
  const network = networkOf(sized(part, selection.maxNodes ?? NODES), variant);
  return recordStory(compiled, { network, moves: [{ event: START }] });
}

function sized(part: Part, wanted: number): Part {
  const { networks } = part;
  if (!isScope(networks)) return part;
  const [min, max] = sizesOf(part);
  const given = networks.given ? givenSizes(networks) : [];
  const nodes = given.findLast((n) => n <= wanted) ?? given[0] ?? Math.max(min, Math.min(max, wanted));
  return { ...part, networks: { ...networks, minNodes: nodes, maxNodes: nodes } };
}

function networkOf(part: Part, variant: number): Topology {
  if (sizesOf(part)[1] > MAX_LISTED_NODES) return drawInstance(part, variant, 0, 1).network;
  const listed: Topology[] = [];
  for (const chunk of chunksOf(part, "none")) {
    for (const { network } of instancesOf(part, chunk, "none")) listed.push(network);
    if (listed.length >= MAX_LISTED) break;
  }
  if (listed.length === 0) throw new UserError("the scope has no network of that size");
  const count = Math.min(listed.length, MAX_LISTED);
  return listed[((count >> 1) + variant * STRIDE) % count];
}
