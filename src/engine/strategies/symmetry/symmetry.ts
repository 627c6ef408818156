import { LimitReached, UserError } from "../../../model/base/errors.ts";
import { altersRuns } from "../../../model/network/environment.ts";
import type { Topology } from "../../../model/network/network.ts";
import type { CompiledSpec } from "../../properties/compiled-spec.ts";
import type { Obligation } from "../../properties/obligation.ts";
import type { RunFinding, SearchResult } from "../../properties/search-result.ts";
import { decide, withFurtherSearch } from "../../search/full-search.ts";
import type { PassOptions } from "../../search/pass.ts";
import { Pass } from "../../search/pass.ts";
import type { StateGraph } from "../../search/state-graph.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import type { Permutation } from "./automorphisms.ts";
import { automorphismsOf } from "./automorphisms.ts";
import { SymmetryFinder } from "./discover.ts";
import { lift, liftPath } from "./lift.ts";
import { Asymmetry } from "./mirror.ts";
import { OrbitEvaluator, suitsSymmetry } from "./orbit-evaluator.ts";
import { Orbits } from "./orbits.ts";
import { QuotientSystem } from "./quotient-system.ts";

/** A search of fewer states is over before a symmetry could be found. */
const TINY = 100;
/** A state costs several times as much as in a plain search, so a small group gets only so many before that is tried. */
const TRIAL = 20_000;
/** The sizes of group that pay. The last is for where other obligations need every state anyway. */
const LEAST_ORDER = { usual: 6, underFaults: 2, besideAFullSearch: 24 };
const MAX_RESTARTS = 12;

/** As `decide`, but on one state of each orbit where the automaton turns out to be symmetric and that pays. */
export function decideUpToSymmetry(
  compiled: CompiledSpec,
  graph: StateGraph,
  network: Topology,
  obligations: readonly Obligation[],
  options: PassOptions & { readonly maxStates: number },
): SearchResult {
  const withoutSymmetry = (asked: readonly Obligation[], more: Partial<PassOptions> = {}) =>
    decide(compiled, graph, network, asked, { ...options, ...more });
  const candidates = options.maxStates > TINY && !compiled.spec.history ? automorphismsOf(network) : [];
  if (candidates.length === 0) return withoutSymmetry(obligations);
  const tiny = withoutSymmetry(obligations, { maxStates: TINY, probe: undefined });
  const isLimited = tiny.limit !== undefined || tiny.findings.some(({ kind }) => kind === "abandoned");
  if (!isLimited) return tiny;
  const suited = obligations.filter((each) => suitsSymmetry(each, network));
  const reduced = (leastOrder: number) =>
    searchQuotient(compiled, graph, network, suited, options, candidates, leastOrder);
  const ofItsOwn = altersRuns(network.wiring.environment) ? LEAST_ORDER.underFaults : LEAST_ORDER.usual;
  const leastOrder = suited.length < obligations.length ? LEAST_ORDER.besideAFullSearch : ofItsOwn;
  let quotient = reduced(leastOrder);
  if (quotient === "does not pay") {
    const full = withoutSymmetry(obligations);
    if (full.limit === undefined || full.halted) return full;
    quotient = reduced(0);
    if (typeof quotient === "string" || quotient.limit !== undefined) return full;
  }
  if (typeof quotient === "string") return withoutSymmetry(obligations);
  // A cycle through representatives is not itself a run, so the plain search is asked for the lasso.
  const isLasso = (finding: RunFinding) =>
    finding.kind === "failed" && finding.obligation?.check.kind === "terminates";
  if (quotient.findings.some(isLasso)) return withoutSymmetry(obligations);
  const result: SearchResult = { ...quotient, method: "symmetry", methods: new Map() };
  const rest = obligations.filter((each) => !suited.includes(each));
  if (rest.length === 0 || quotient.halted || quotient.limit !== undefined) return result;
  const further = withoutSymmetry(rest, { measuresCosts: false, purpose: "again without symmetry" });
  const counts = further.complete ? { states: further.states, transitions: further.transitions } : {};
  return {
    ...withFurtherSearch(result, further, rest, network.n),
    ...counts,
    methods: new Map(rest.map((each) => [each, "full search"])),
  };
}

function searchQuotient(
  compiled: CompiledSpec,
  graph: StateGraph,
  network: Topology,
  obligations: readonly Obligation[],
  options: PassOptions & { readonly maxStates: number },
  candidates: readonly Permutation[],
  leastOrder: number,
): SearchResult | "none" | "does not pay" {
  const model = compiled.instantiate(network, obligations);
  const channels = model.base.nodes as ChannelSystem;
  // The probe runs on the real system, so its findings need no lifting.
  const probed = new Set<RunFinding>();
  const probe: PassOptions["probe"] = (asked, steps) => {
    const found = options.probe?.(asked, steps) ?? [];
    for (const finding of found) probed.add(finding);
    return found;
  };
  try {
    const finder = new SymmetryFinder(channels, candidates);
    for (let restarts = 0; restarts < MAX_RESTARTS; restarts++) {
      const group = finder.group();
      if (group.order === 1) break;
      const isTrial = group.order < leastOrder && TRIAL < options.maxStates;
      const orbits = new Orbits(channels, group, compiled.host);
      const system = new QuotientSystem(model.base, orbits);
      const observer = new OrbitEvaluator(compiled.evaluator, orbits);
      try {
        const limits = isTrial ? { maxStates: TRIAL, probe: undefined } : { probe };
        const result = new Pass(
          compiled,
          graph,
          { ...model, system },
          { ...options, ...limits, observer, purpose: "up to symmetry" },
        ).run();
        if (isTrial && result.limit !== undefined && !result.halted) return "does not pay";
        const real = (finding: RunFinding): RunFinding => {
          if (finding.toTrap)
            return { ...finding, toTrap: liftPath(model.base, system, orbits, finding.toTrap) };
          return finding.kind !== "failed" ||
            probed.has(finding) ||
            finding.evidence.path.loopsTo !== undefined
            ? finding
            : lift(compiled, system, orbits, finding);
        };
        return { ...result, findings: result.findings.map(real) };
      } catch (error) {
        if (!(error instanceof Asymmetry)) throw error;
        finder.reject(error.permutation, orbits.calls);
      }
    }
  } catch (error) {
    // The call that broke a rule may be one that no run makes. If not, the plain search meets it too.
    if (!(error instanceof UserError || error instanceof LimitReached)) throw error;
  }
  return "none";
}
