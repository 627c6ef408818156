import { type Extremes, expectedMessages } from "../engine/costs/expected-messages.ts";
import { expectedRounds, mostRounds } from "../engine/costs/expected-rounds.ts";
import { type Runs, unfold } from "../engine/costs/unfold.ts";
import { BoundedSystem } from "../engine/properties/bounded-system.ts";
import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { SearchResult } from "../engine/properties/search-result.ts";
import { type AddEdge, findComponents } from "../engine/search/graph-algorithms.ts";
import type { StateGraph } from "../engine/search/state-graph.ts";
import { LimitReached } from "../model/base/errors.ts";
import type { PropertyDefinition } from "../model/check.ts";
import type { Topology } from "../model/network/network.ts";
import { describeNetwork } from "../model/network/notation.ts";
import { hasActions } from "../model/signature.ts";
import type { Spec } from "../model/spec.ts";
import { show } from "../model/value/show.ts";
import {
  addCosts,
  addExpected,
  claimedBound,
  type Expected,
  type Measure,
  RoundMeter,
  spreadOf,
} from "./costs.ts";
import { on } from "./explain.ts";
import type { Tally } from "./tally.ts";

/** Adds each instance's messages and rounds to a tally. */
export class CostMeter {
  /** What the search must be asked for. */
  readonly properties: readonly PropertyDefinition[];
  private readonly rounds = new RoundMeter();
  /** Read from the source, because the instances that never choose count too, and may come first or run elsewhere. */
  private readonly mayChoose: boolean;
  private readonly mayFlip: boolean;

  constructor(
    private readonly spec: Spec,
    private readonly graph: StateGraph,
  ) {
    const { kind, handlers } = spec.automaton;
    const { words, isPartial } = graph.host.codeOf([handlers]);
    const canDraw = kind !== "machine" || hasActions(handlers);
    this.mayFlip = canDraw && (isPartial || words.has("flip"));
    // The meter knows nothing of `until`, so the runs are unfolded for that too.
    const hasUntil = kind === "synchronous" && spec.until !== undefined;
    this.mayChoose = this.mayFlip || hasUntil || (canDraw && words.has("choose"));
    // The meter follows a cycle for thousands of rounds, and an automaton that retries has many.
    this.properties = kind === "synchronous" && !this.mayChoose ? [this.rounds.property] : [];
  }

  /** Right after the search of this network. */
  measure(compiled: CompiledSpec, network: Topology, searched: SearchResult, tally: Tally): void {
    const { mostSent, findings, cut, leftWithin } = searched;
    const { kind } = this.spec.automaton;
    // The runs past an exception are not known.
    if (this.mayChoose && findings.length > 0) return;
    const runs = this.mayChoose ? runsOn(compiled, network, true) : undefined;
    const rounds = this.lastRound(runs, searched);
    if (!runs?.calls.size && (mostSent === Infinity || rounds === Infinity)) {
      tally.stop = { kind: "limit", message: on(network, this.whyUnbounded(network, mostSent)) };
      return;
    }
    const figuresOf = (each: Runs) =>
      expectedOn(network, each, mostSent, kind === "asynchronous" ? undefined : rounds);
    const isContested = runs?.calls.has("choose") && (this.mayFlip || runs.calls.has("flip"));
    const contested = isContested ? figuresOf(runsOn(compiled, network, false)) : undefined;
    // Only the whole sweep can tell whether the automaton flips elsewhere, so until then there are figures for either case.
    const expected = contested?.flips
      ? contested
      : runs && { ...figuresOf(runs), ...(contested && { ifItFlips: contested }) };
    if (cut && rounds >= compiled.horizonOn(network))
      tally.caveat ??= on(network, "a run is still active at the horizon, so it costs more than is shown");
    if (leftWithin) tally.caveat ??= on(network, "within cuts a run, so it may cost more than is shown");
    if (mostSent < Infinity) this.add("messages", mostSent, network, tally);
    if (kind !== "asynchronous" && rounds < Infinity) this.add("rounds", rounds, network, tally);
    tally.counts.expected = addExpected(tally.counts.expected, expected);
  }

  private lastRound(runs: Runs | undefined, { findings }: SearchResult): number {
    const { kind } = this.spec.automaton;
    if (kind === "machine") return longestRun(this.graph);
    if (kind === "asynchronous") return 0;
    if (runs === undefined) {
      const last = this.rounds.read();
      return findings.some((finding) => finding.kind === "unknown") ? Infinity : last;
    }
    const { rounds, loops } = mostRounds(runs);
    // Where nothing is chosen, the answer is the meter's, which leaves any cycle open.
    return loops && rounds > 0 && runs.calls.size === 0 ? Infinity : rounds;
  }

  private whyUnbounded({ wiring }: Topology, mostSent: number): string {
    const { restarts, byzantine } = wiring.environment ?? {};
    const endless = "a run goes on for ever, so the costs have no bound";
    if (mostSent === Infinity)
      return byzantine ? `${endless}. A Byzantine node may lie any number of times` : endless;
    if (!restarts && !byzantine) return endless;
    return `${endless}. A ${restarts ? "restart" : "lie"} may come after any number of rounds: give a horizon`;
  }

  private add(measure: Measure, cost: number, network: Topology, tally: Tally): void {
    const bound = claimedBound(this.spec, measure, network);
    const isOver = bound !== undefined && cost > bound.value;
    // Naming a network takes longer than searching a small one.
    const worst = isOver || cost > (tally.counts[measure]?.max ?? -1) ? nameOf(network) : "";
    tally.counts[measure] = addCosts(tally.counts[measure], {
      min: cost,
      max: cost,
      total: cost,
      worst,
      ...(bound && { bound }),
      ...(isOver && { over: { instances: 1, instance: worst, cost } }),
    });
  }
}

/** Instances that differ only in their inputs may differ in cost. */
function nameOf({ wiring }: Topology): string {
  return (
    describeNetwork(wiring) + (wiring.inputs ? `, inputs ${wiring.inputs.map((each) => show(each))}` : "")
  );
}

/** The most steps in a run, once the graph is complete. It is infinite if there is a cycle. */
function longestRun(graph: StateGraph): number {
  const edges = (state: number, add: AddEdge) => graph.edges(state, (target) => add(target, 1));
  return findComponents({ host: graph.host, size: graph.size, edges }).heaviest;
}

/** No reduction is used, since one keeps the worst run, but not the odds of any. */
function runsOn(compiled: CompiledSpec, network: Topology, chooseIsChance: boolean): Runs {
  const { base, horizon } = compiled.instantiate(network, [], compiled.horizonOn(network) < Infinity);
  const isGoal = (state: Int32Array) =>
    Boolean(compiled.spec.until) && base instanceof BoundedSystem && base.stopsAt(state);
  try {
    return unfold(base, { horizon, maxStates: compiled.maxStates, chooseIsChance, isGoal }, compiled.host);
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    compiled.host.checkInterrupt();
    throw new LimitReached(`expected costs need every state: ${error.message}`);
  }
}

function expectedOn(network: Topology, runs: Runs, mostSent: number, rounds: number | undefined): Expected {
  const name = nameOf(network);
  const figures = ({ least, greatest }: Extremes, worstCase: number) => ({
    least: spreadOf(least, name),
    greatest: spreadOf(greatest, name),
    worstCase: spreadOf(worstCase, name),
  });
  return {
    instances: 1,
    choosing: Number(runs.calls.size > 0),
    ...(runs.calls.has("flip") && { flips: true }),
    cut: runs.cut,
    messages: figures(expectedMessages(runs), mostSent),
    ...(rounds !== undefined && { rounds: figures(expectedRounds(runs), rounds) }),
  };
}
