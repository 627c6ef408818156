import { longestRun } from "../explore/longest-run.ts";
import type { StateGraph } from "../explore/state-graph.ts";
import type { PropertyDefinition } from "../model/check.ts";
import type { Spec } from "../model/spec.ts";
import type { Topology } from "../network/network.ts";
import { describeNetwork } from "../network/notation.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import type { SearchResult } from "../properties/search-result.ts";
import type { ChunkTally } from "./chunk-tally.ts";
import { claimedBound, type Measure } from "./claimed-bound.ts";
import { on } from "./explain.ts";
import { addCosts } from "./results.ts";
import { RoundMeter } from "./round-meter.ts";

/** Adds each instance's messages and rounds to a tally. */
export class CostMeter {
  /** What the search must be asked for. */
  readonly properties: readonly PropertyDefinition[];
  private readonly rounds = new RoundMeter();

  constructor(
    private readonly spec: Spec,
    private readonly graph: StateGraph,
  ) {
    this.properties = spec.automaton.kind === "synchronous" ? [this.rounds.property] : [];
  }

  /** Right after the search of this network. */
  measure(compiled: CompiledSpec, network: Topology, searched: SearchResult, tally: ChunkTally): void {
    const { mostSent, findings, cut, leftWithin } = searched;
    const { kind } = this.spec.automaton;
    const rounds = kind === "machine" ? longestRun(this.graph) : this.rounds.read();
    if (mostSent === Infinity || rounds === Infinity || findings.some(({ kind }) => kind === "unknown")) {
      tally.stop = {
        kind: "limit",
        message: on(network, "a run goes on for ever, so the costs have no bound"),
      };
      return;
    }
    if (cut && rounds >= compiled.horizonOn(network))
      tally.caveat ??= on(network, "a run is still active at the horizon, so it costs more than is shown");
    if (leftWithin) tally.caveat ??= on(network, "within cuts a run, so it may cost more than is shown");
    this.add("messages", mostSent, network, tally);
    if (kind !== "asynchronous") this.add("rounds", rounds, network, tally);
  }

  private add(measure: Measure, cost: number, network: Topology, tally: ChunkTally): void {
    const bound = claimedBound(this.spec, measure, network);
    const isOver = bound !== undefined && cost > bound.value;
    // Naming a network takes longer than searching a small one.
    const worst = isOver || cost > (tally[measure]?.max ?? -1) ? describeNetwork(network.wiring) : "";
    tally[measure] = addCosts(tally[measure], {
      min: cost,
      max: cost,
      total: cost,
      worst,
      ...(bound && { bound }),
      ...(isOver && { over: { instances: 1, instance: worst, cost } }),
    });
  }
}
