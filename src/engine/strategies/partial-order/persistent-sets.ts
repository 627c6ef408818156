import type { Topology } from "../../../model/network/network.ts";
import type { CompiledSpec } from "../../properties/compiled-spec.ts";
import type { Obligation } from "../../properties/obligation.ts";
import { isEvidence, type SearchResult } from "../../properties/search-result.ts";
import { Pass, type PassOptions } from "../../search/pass.ts";
import type { StateGraph } from "../../search/state-graph.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import type { LocalStep } from "../../systems/local-state.ts";
import type { LocalSets } from "./local-sets.ts";
import { PersistentSystem, type Visible } from "./persistent-system.ts";

export interface PersistentResult extends SearchResult {
  readonly system: ChannelSystem;
  /** Exact, once the search is complete. Empty unless an obligation is about several nodes. */
  readonly sets: LocalSets;
}

/** A search by persistent sets, repeated until no cycle in it leaves an event out. */
export function searchPersistent(
  compiled: CompiledSpec,
  graph: StateGraph,
  network: Topology,
  obligations: readonly Obligation[],
  options: PassOptions,
  visible?: Visible,
): PersistentResult {
  const model = compiled.instantiate(network, obligations);
  const base = model.base as ChannelSystem;
  const system = new PersistentSystem(base, visible, !visible && obligations.some(spansNodes));
  for (;;) {
    const pass = new Pass(
      compiled,
      graph,
      { ...model, system },
      { ...options, purpose: "by persistent sets" },
    );
    const result = pass.run();
    const cycleOf = result.complete && !result.findings.some(isEvidence) ? pass.cycles() : [];
    const starving = new Set<LocalStep>();
    cycleOf.forEach((cycle, index) => {
      if (cycle !== 0) for (const step of system.stepsIfReduced(graph.load(index))) starving.add(step);
    });
    if (starving.size === 0) return { ...result, system: base, sets: system.sets };
    system.makeSticky(starving);
  }
}

/** Whether it relates several nodes in mid-run, so that the order of their steps can matter. */
export function spansNodes({ check }: Obligation): boolean {
  return check.kind === "predicate" && check.when !== "end" && check.over !== "everyNode";
}
