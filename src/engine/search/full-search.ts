import { needsMonitor } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import type { Obligation } from "../properties/obligation.ts";
import {
  expectAgreement,
  isEvidence,
  type RunFinding,
  type SearchResult,
} from "../properties/search-result.ts";
import { Read } from "../properties/tracked-view.ts";
import { Pass, type PassOptions } from "./pass.ts";
import type { StateGraph } from "./state-graph.ts";

/** How far a property that reads the round is followed along a cycle, when there is no horizon. */
const ROUNDS_ON_A_CYCLE = 10_000;

/**
 * Decides obligations on one network. The counts are those of the plain search, which is nearly always the only
 * one. Simulations, linearizability, and rounds that depth does not give, each need a search with more in the state.
 */
export function searchInFull(
  compiled: CompiledSpec,
  graph: StateGraph,
  network: Topology,
  obligations: readonly Obligation[],
  options: PassOptions,
): SearchResult {
  const search = (asked: readonly Obligation[], timed: boolean, more?: Partial<PassOptions>) =>
    new Pass(
      compiled,
      graph,
      compiled.instantiate(network, asked, timed),
      more ? Object.assign({}, options, more) : options,
    );
  const monitored = obligations.filter(({ check }) => needsMonitor(check));
  const unmonitored =
    monitored.length > 0 ? obligations.filter((each) => !monitored.includes(each)) : obligations;
  const first = search(unmonitored, false);
  let result = first.run();

  const hasHorizon = compiled.spec.horizon !== undefined;
  const timed = compiled.spec.automaton.kind === "synchronous" && !first.search.graded;
  if (timed && result.limit === undefined) {
    // A timed search sees no cycles, but only it can tell whether the horizon cuts a run.
    const foundCycle = result.findings.some(
      ({ kind, obligation }) => kind === "failed" && obligation?.check.kind === "terminates",
    );
    const again = unmonitored.filter(({ check, reads }) =>
      hasHorizon
        ? check.kind !== "liveness" && (check.kind !== "terminates" || !foundCycle)
        : reads & Read.round,
    );
    if (hasHorizon || again.length > 0) {
      const limits = hasHorizon ? {} : { maxRounds: result.states + ROUNDS_ON_A_CYCLE, measuresCosts: false };
      const second = search(again, true, { ...limits, purpose: "again, round by round" }).run();
      const isAskedAgain = ({ obligation }: RunFinding) =>
        obligation !== undefined && again.includes(obligation);
      if (second.complete) {
        const failed = result.findings.filter((finding) => isAskedAgain(finding) && isEvidence(finding));
        expectAgreement(
          failed.map(({ obligation }) => obligation),
          second.findings,
          () => compiled.audit(),
        );
      }
      const findings = second.limit
        ? result.findings
        : result.findings.filter((finding) => !isAskedAgain(finding));
      result = hasHorizon
        ? {
            ...withFurtherSearch({ ...result, findings }, second, [], network.n),
            mostSent: second.mostSent,
            limit: second.limit,
          }
        : withFurtherSearch({ ...result, findings }, second, again, network.n);
    }
  }
  // A simulation may fail near the start even where the plain search has met a limit.
  return monitored.reduce(
    (known, obligation) =>
      known.halted
        ? known
        : withFurtherSearch(
            known,
            search([obligation], false, {
              measuresCosts: false,
              purpose: `again for "${obligation.property.name}"`,
            }).run(),
            [obligation],
            network.n,
          ),
    result,
  );
}

/** A limit on the further search stops only the obligations that needed it. */
function withFurtherSearch(
  first: SearchResult,
  further: SearchResult,
  asked: readonly Obligation[],
  nodes: number,
): SearchResult {
  const { limit: message } = further;
  const stopped =
    message === undefined || first.limit !== undefined
      ? []
      : asked.map((obligation): RunFinding => ({ kind: "abandoned", obligation, message, nodes }));
  return {
    ...first,
    findings: [...first.findings, ...further.findings, ...stopped],
    halted: first.halted || further.halted,
    cut: first.cut || further.cut,
    leftWithin: first.leftWithin || further.leftWithin,
  };
}
