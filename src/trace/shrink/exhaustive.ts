import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import type { FailingRun } from "../../engine/properties/search-result.ts";
import { StateGraph } from "../../engine/search/state-graph.ts";
import { decide } from "../../engine/strategies/decide.ts";
import { fullSearch, type Strategy } from "../../engine/strategies/strategy.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import type { Topology } from "../../model/network/network.ts";
import type { FailureSignature } from "./failure-signature.ts";

/** In states, with each instance counting for some more. */
const BUDGET = 1_500_000;
const STATES_CHARGED_PER_INSTANCE = 40;
const MAX_STATES = 200_000;

/** Exhaustive search for one failure, within a budget. */
export class ExhaustiveMinimizer {
  private left = BUDGET;
  private readonly graph: StateGraph;

  constructor(
    private readonly compiled: CompiledSpec,
    private readonly signature: FailureSignature,
    private readonly strategies: readonly Strategy[] = [fullSearch],
  ) {
    this.graph = new StateGraph(compiled.host);
  }

  get spent(): boolean {
    return this.left <= 0;
  }

  /** A shortest failing run, or "passes" if there certainly is none. */
  search(network: Topology): FailingRun | "passes" | "unknown" {
    const { compiled, signature } = this;
    compiled.host.checkInterrupt();
    try {
      const options = {
        keepGoing: true,
        defers: false,
        measuresCosts: false,
        maxStates: MAX_STATES,
        isWanted: signature.threw,
      };
      const { findings, states, complete, limit } = decide(
        this.strategies,
        { compiled, graph: this.graph, network },
        signature.obligations,
        options,
      );
      this.left -= states + STATES_CHARGED_PER_INSTANCE;
      const failures = findings.flatMap((finding) => (finding.kind === "failed" ? [finding.evidence] : []));
      const [shortest] = failures.sort((a, b) => a.path.moves.length - b.path.moves.length);
      return shortest ?? (complete && limit === undefined && findings.length === 0 ? "passes" : "unknown");
    } catch (error) {
      if (!(error instanceof UserError || error instanceof LimitReached)) throw error;
      this.left -= MAX_STATES / 100;
      return "unknown";
    }
  }
}
