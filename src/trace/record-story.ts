import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import { LinearizabilityMonitor } from "../engine/properties/linearizability.ts";
import type { Obligation, Violation } from "../engine/properties/obligation.ts";
import { Run } from "../engine/runs/run.ts";
import type { BaseSystem } from "../engine/systems/automaton-system.ts";
import type { Path } from "../engine/systems/moves.ts";
import { endsIn, NO_NODE } from "../engine/systems/system.ts";
import { sameNumbers } from "../model/base/arrays.ts";
import { UserError } from "../model/base/errors.ts";
import { counted } from "../model/base/words.ts";
import type { Check, PropertyDefinition } from "../model/check.ts";
import { altersRuns } from "../model/network/environment.ts";
import { handlerOf, signaturesOf } from "../model/signature.ts";
import { NO_EXCEPTION, type Spec } from "../model/spec.ts";
import { fromJson } from "../model/value/decode.ts";
import { show } from "../model/value/show.ts";
import type { Parse } from "../usercode/field-order.ts";
import { Explainer } from "./explain.ts";
import { compact, networkOf, recordStep, sharingParser } from "./record-step.ts";
import { type InFlight, Snapshot } from "./snapshot.ts";
import { describeStarved } from "./starved.ts";
import { nodeStepsOf } from "./steps.ts";
import type { Ending, Interval, Step, Story } from "./story.ts";
import { waitingIn } from "./waiting.ts";

/** A failure quotes an output of up to this length. A longer one can be read in the story. */
const MAX_FOUND = 120;

/** The story of a failing path, ordered by cause if it fails that way too. An exception has no `property`. */
export function recordFailure(
  compiled: CompiledSpec,
  path: Path,
  property: PropertyDefinition | undefined,
  marksValues = true,
): Story {
  let recorded = record(compiled, path, property);
  const { story } = recorded;
  if (story.failure === undefined) {
    compiled.audit();
    const userFunction = property?.checks.find((check) => "predicate" in check)?.predicate;
    const name = property?.name ?? NO_EXCEPTION;
    throw new UserError(`"${name}" failed on a run, but not on the same run again: it is impure`, {
      userFunction,
    });
  }
  if (mayReorder(compiled.spec, story)) {
    const moves = orderByCause(story).map((step) => path.moves[step]);
    const reordered = record(compiled, { network: path.network, moves }, property);
    if (reordered.story.failure) recorded = reordered;
  }
  return marksValues ? recorded.explained() : recorded.story;
}

/** Steps at different nodes can change places, unless something can tell their order. */
function mayReorder(
  { history, within, automaton }: Spec,
  { kind, loopsTo, network, failure }: Story,
): boolean {
  if (kind !== "asynchronous" || loopsTo !== undefined || altersRuns(network.environment)) return false;
  const waitsForIdle = signaturesOf(automaton).some(({ actions }) =>
    actions.some(({ whenIdle }) => whenIdle),
  );
  return !(history || within || failure?.operations || waitsForIdle);
}

/** Plays a path again, apart from whatever found it, and writes down what happens until it fails. */
export function recordStory(compiled: CompiledSpec, path: Path, property?: PropertyDefinition): Story {
  return record(compiled, path, property).explained();
}

/** Finding the values that matter takes many calls, so it waits until the story is known to be the one to show. */
function record(compiled: CompiledSpec, path: Path, property: PropertyDefinition | undefined) {
  const { network, moves, loopsTo } = path;
  const model = compiled.instantiate(
    network,
    property && loopsTo === undefined ? compiled.obligationsOf(property) : [],
  );
  const run = new Run(model, compiled.evaluator);
  const parse = sharingParser(compiled.host, compiled.parse);
  const steps: Step[] = [];
  const before = run.state.slice();
  const intervals = model.monitors.flatMap((monitor) =>
    monitor instanceof LinearizabilityMonitor ? [new Intervals(monitor, parse)] : [],
  );
  const explainer = new Explainer(run, parse);
  let loopStart: Int32Array | undefined;
  for (const { event, picks } of moves) {
    const played = run.take(event, (node) => picks?.get(node) ?? 0);
    steps.push(recordStep(model.base, before, played, parse));
    explainer.note(before, played.effect.slots);
    for (const slot of played.effect.slots) before[slot] = run.state[slot];
    if (!played.effect.failure) for (const each of intervals) each.note(run.state, run.steps);
    if (run.steps === loopsTo) loopStart = run.state.slice();
    if (violationIn(run)) break;
  }
  let failure: Ending | undefined;
  if (property === undefined) failure = exceptionOf(compiled, run);
  else if (loopStart === undefined) failure = endingOf(run, property, steps);
  else if (sameNumbers(loopStart, run.state)) failure = loopEnding(property, path, model.base, loopStart);
  const operations = intervals.find(({ monitor }) => monitor.violationIn(run.state)?.kind === "failed")?.all;
  if (failure && operations) failure = { ...failure, operations };
  const story: Story = compact({
    kind: compiled.spec.automaton.kind,
    network: networkOf(model.base),
    steps,
    loopsTo,
    waiting: run.exception ? undefined : waitingIn(model.base, run.state, parse),
    failure,
  });
  const obligation = violationIn(run)?.obligation;
  const explained = (): Story =>
    failure && obligation ? { ...story, failure: { ...failure, ...explainer.explain(obligation) } } : story;
  return { story, explained };
}

const LOOP_DETAILS = {
  eventually: "the loop is fair, and it never becomes true",
  eventuallyAlways: "the loop is fair, and it is false again in each lap",
  leadsTo: "the loop is fair, and the response never comes",
  alwaysReachable: "no run from here makes it true",
  almostSurely: "the loop is fair, and it never becomes true",
};

function describeAdversary({ states, isWhole }: NonNullable<Path["staysIn"]>): string {
  const shown = isWhole
    ? "and leaves out no outcome of any flip in it"
    : "for one way that the flips may fall";
  return `Whatever the flips, the adversary can stay in a set of ${counted(states, "state")}. The loop shows how, ${shown}`;
}

function loopEnding(
  { name, checks }: PropertyDefinition,
  { breaks, moves, loopsTo = 0, staysIn }: Path,
  system: BaseSystem,
  entry: Int32Array,
): Ending {
  const check = breaks ?? checks.find(({ kind }) => kind === "terminates");
  const form = check?.kind === "liveness" ? check.form : undefined;
  const starved =
    form && form !== "alwaysReachable" ? describeStarved(system, entry, moves.slice(loopsTo + 1)) : [];
  const proviso = form === "alwaysReachable" && system.fairLoss ? ", once all that was sent is lost" : "";
  const detail =
    form &&
    [LOOP_DETAILS[form] + proviso, ...(staysIn ? [describeAdversary(staysIn)] : []), ...starved].join(". ");
  return compact({ ...blamed(name, check), nodes: [], at: "loop", detail });
}

/** A part is named only where its name says more than the property's. */
function blamed(property: string, check: Check | undefined): Pick<Ending, "property" | "part" | "within"> {
  const names = new Set([check?.part ?? property, ...(check?.within ?? [])]);
  const [part, ...within] = [...names].filter((name) => name !== property);
  return { property, part, within: within.length > 0 ? within : undefined };
}

function violationIn(run: Run): (Violation & { readonly obligation?: Obligation }) | undefined {
  for (const finding of run.findings) {
    if (finding.kind === "failed" && finding.evidence.loopsTo === undefined)
      return { ...finding.evidence, obligation: finding.obligation };
  }
  return undefined;
}

function endingOf(
  run: Run,
  { name: property, expected }: PropertyDefinition,
  steps: readonly Step[],
): Ending | undefined {
  const onTheWay = violationIn(run);
  if (!onTheWay && run.over) run.end();
  const violation = onTheWay ?? violationIn(run);
  if (violation === undefined) return undefined;
  const check = violation.obligation?.check;
  const { nodes, detail = expectation(check?.expected ?? expected, nodes, steps) } = violation;
  let at: Ending["at"] = check?.kind === "predicate" && check.when === "step" ? "step" : "state";
  if (!onTheWay) at = endsIn(run.model.system, run.state) ? "end" : "horizon";
  return compact({ ...blamed(property, check), nodes, at, detail });
}

function expectation(
  expected: string | undefined,
  nodes: readonly number[],
  steps: readonly Step[],
): string | undefined {
  if (expected === undefined) return undefined;
  const shown =
    nodes.length === 1
      ? steps.flatMap(nodeStepsOf).findLast(({ node, output }) => node === nodes[0] && output !== undefined)
      : undefined;
  const found = shown?.output === undefined ? "" : show(fromJson(shown.output));
  return `expected ${expected}${found && found.length <= MAX_FOUND ? `, and its output is ${found}` : ""}`;
}

function exceptionOf({ host, spec }: CompiledSpec, { exception, model }: Run): Ending | undefined {
  if (exception === undefined) return undefined;
  const { handler, message, stack } = exception.thrown;
  return compact({
    property: NO_EXCEPTION,
    nodes: exception.node === NO_NODE ? [] : [exception.node],
    at: "exception",
    detail: `${handler} threw ${message}`,
    where: host.locate({
      stack,
      userFunction: handlerOf(spec.automaton, model.base.network.wiring.roles?.[exception.node], handler),
    }),
  });
}

/** Notes when each operation of a run is called and when it returns. */
class Intervals {
  private readonly byPlace = new Map<string, Interval>();

  constructor(
    readonly monitor: LinearizabilityMonitor,
    private readonly parse: Parse,
  ) {}

  /** The operations, in the order in which they were called. */
  get all(): Interval[] {
    return [...this.byPlace.values()];
  }

  note(state: Int32Array, step: number): void {
    const { operations } = this.monitor;
    if (this.monitor.violationIn(state)?.kind === "errored") return;
    for (const [node, list] of operations.listsIn(state).entries()) {
      for (const [at, { call, result }] of operations.lists[list].entries()) {
        const place = `${node} ${at}`;
        const known: Interval = this.byPlace.get(place) ?? { node, call: this.parse(call), from: step };
        const returns = result !== undefined && known.to === undefined;
        this.byPlace.set(place, returns ? { ...known, result: this.parse(result), to: step } : known);
      }
    }
  }
}

/**
 * An order of a story's steps in which each comes as soon after its causes as it can: a message is followed from
 * hop to hop, and a node wakes only when it is needed. Each node's own steps keep their order, and the last stays last.
 */
function orderByCause(story: Story): number[] {
  const causes = causesOf(story);
  const order = [0];
  const placed = new Set(order);
  const isCause = new Set(causes.flat());
  for (let goal = 1; goal < causes.length; goal++) {
    const stack = isCause.has(goal) ? [] : [goal];
    while (stack.length > 0) {
      const step = stack[stack.length - 1];
      const missing = causes[step].find((cause) => !placed.has(cause));
      if (missing !== undefined) stack.push(missing);
      else placed.add(order[order.push(stack.pop() as number) - 1]);
    }
  }
  return order;
}

/**
 * The causes of each step: the node's step before it, then the step that sent its message. If the earlier step is a
 * wake-up it comes second, so that the node wakes only once the message is on its way.
 */
function causesOf(story: Story): number[][] {
  const snapshot = new Snapshot(story);
  const lastOf = new Map<number, number>();
  const sentAt = new Map<InFlight, number>();
  return story.steps.map((step, number) => {
    const fates = snapshot.play(step);
    for (const { kind, of } of fates) if (kind === "sent") sentAt.set(of, number);
    if (number === 0) return [];
    const [{ node }] = nodeStepsOf(step);
    const sendings = fates.flatMap(({ kind, of }) => (kind === "received" ? (sentAt.get(of) ?? []) : []));
    const previous = lastOf.get(node) ?? 0;
    lastOf.set(node, number);
    return story.steps[previous].event === "wake" ? [...sendings, previous] : [previous, ...sendings];
  });
}
