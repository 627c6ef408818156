import type { Topology } from "../../model/network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import type { Obligation } from "../properties/obligation.ts";
import type { SearchResult } from "../properties/search-result.ts";
import { searchInFull } from "../search/full-search.ts";
import type { PassOptions } from "../search/pass.ts";
import type { StateGraph } from "../search/state-graph.ts";

/** One way of deciding obligations on a network. It gives no plan where it is not sound, or has nothing to add. */
export type Strategy = (task: Task) => Plan | undefined;

/** What is left to do on one network. */
export interface Task {
  readonly compiled: CompiledSpec;
  readonly graph: StateGraph;
  readonly network: Topology;
  /** The obligations that no earlier strategy has decided. */
  readonly open: readonly Obligation[];
  /** Whether an earlier strategy has covered every run, so that exceptions and costs are already known. */
  readonly isCovered: boolean;
}

export interface Plan {
  /** Its name in a report, after "Searched by". */
  readonly method: string;
  /** The open obligations that it takes on. The rest go to the next strategy. */
  readonly asked: readonly Obligation[];
  /** It gives nothing if the strategy turns out not to apply after all. */
  search(options: PassOptions & { readonly maxStates: number }): Attempt | undefined;
  /** Whether its failing runs are as short as those of the full search. */
  readonly findsShortest?: boolean;
  /** Whether a later strategy may succeed where this one has met a limit. */
  readonly handsOnAtLimit?: boolean;
  /** For a plan that can cost more than it saves. It is asked once a search has used up the budget `budgets.trial`. */
  pays?(trial: SearchResult, fullTrial: () => SearchResult): boolean;
}

/** Every failure among its findings must be a real run. */
export interface Attempt extends SearchResult {
  /** Whether a complete search has proved an obligation that has no finding. Without this, it has proved them all. */
  proves?(obligation: Obligation): boolean;
  /** The obligations that it has seen fail, with no run to show for it. A later strategy must find one. */
  readonly suspects?: readonly Obligation[];
}

export const FULL_SEARCH = "full search";

/** The strategy that always applies. */
export function fullSearch({ compiled, graph, network, open }: Task): Plan {
  return {
    method: FULL_SEARCH,
    asked: open,
    findsShortest: true,
    search: (options) => searchInFull(compiled, graph, network, open, options),
  };
}
