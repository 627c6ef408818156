import { unlessBroken } from "../../../model/base/errors.ts";
import { altersRuns } from "../../../model/network/environment.ts";
import type { Obligation } from "../../properties/obligation.ts";
import type { RunFinding, SearchResult } from "../../properties/search-result.ts";
import { Pass, type PassOptions } from "../../search/pass.ts";
import { ChannelSystem } from "../../systems/channel-system.ts";
import type { Plan, Task } from "../strategy.ts";
import { SymmetryFinder } from "./discover.ts";
import { automorphismsOf, type Group } from "./group.ts";
import { lift, liftPath } from "./lift.ts";
import { Asymmetry } from "./mirror.ts";
import { OrbitEvaluator, suitsSymmetry } from "./orbit-evaluator.ts";
import { Orbits } from "./orbits.ts";
import { QuotientSystem } from "./quotient-system.ts";

/** The least order of a group that pays, since a state costs several times as much as in a plain search. */
const LEAST_ORDER = { usual: 6, underFaults: 2, besideAFullSearch: 24 };
const MAX_RESTARTS = 12;

/** Makes a search as often as another reduction needs it, and gives the result that stands. */
export type Repeat = (
  search: (afterLayer: PassOptions["afterLayer"]) => SearchResult | undefined,
  orbits?: Orbits,
) => SearchResult | undefined;

/** Stores one state of each orbit, where the automaton turns out to be symmetric. */
export function symmetry(task: Task, repeat: Repeat = (search) => search(undefined)): Plan | undefined {
  const { compiled, network, open } = task;
  const candidates = compiled.spec.history ? [] : automorphismsOf(network);
  const asked = open.filter((each) => suitsSymmetry(each, network));
  if (candidates.length === 0 || (asked.length === 0 && open.length > 0)) return undefined;
  return unlessBroken(() => {
    const channels = ChannelSystem.under(compiled.instantiate(network, []).base);
    const finder = new SymmetryFinder(channels, candidates);
    const group = finder.group();
    if (group.order === 1) return undefined;
    const alone = altersRuns(network.wiring.environment) ? LEAST_ORDER.underFaults : LEAST_ORDER.usual;
    const leastOrder = asked.length < open.length ? LEAST_ORDER.besideAFullSearch : alone;
    return {
      method: "symmetry",
      asked,
      findsShortest: true,
      pays: group.order < leastOrder ? () => false : undefined,
      search: (options) => unlessBroken(() => searchOrbits(task, asked, options, finder, group, repeat)),
    };
  });
}

/** It starts again with a smaller group whenever a permutation turns out to be no symmetry. */
function searchOrbits(
  { compiled, graph, network }: Task,
  asked: readonly Obligation[],
  options: PassOptions,
  finder: SymmetryFinder,
  firstGroup: Group,
  repeat: Repeat,
): SearchResult | undefined {
  const model = compiled.instantiate(network, asked);
  for (let restarts = 0, group = firstGroup; restarts < MAX_RESTARTS && group.order > 1; restarts++) {
    const orbits = new Orbits(ChannelSystem.under(model.base), group, compiled.host);
    const system = new QuotientSystem(model.base, orbits);
    const observer = new OrbitEvaluator(compiled.evaluator, orbits);
    const real = (finding: RunFinding): RunFinding => {
      if (finding.toTrap) return { ...finding, toTrap: liftPath(model.base, system, orbits, finding.toTrap) };
      return finding.kind !== "failed" || finding.isSampled
        ? finding
        : lift(compiled, system, orbits, finding);
    };
    try {
      const more = { observer, purpose: "up to symmetry" };
      const result = repeat(
        (afterLayer) =>
          new Pass(compiled, graph, { ...model, system }, { ...options, ...more, afterLayer }).run(),
        orbits,
      );
      if (result === undefined) return undefined;
      // A cycle through representatives is not itself a run, so the full search is asked for the lasso.
      if (result.findings.some((each) => each.kind === "failed" && each.evidence.path.loopsTo !== undefined))
        return undefined;
      return { ...result, findings: result.findings.map(real) };
    } catch (error) {
      if (!(error instanceof Asymmetry)) throw error;
      finder.reject(error.permutation, orbits.calls);
      group = finder.group();
    }
  }
  return undefined;
}
