import { isAlmostSure, type LivenessCheck, type Predicate } from "../../model/check.ts";
import type { InstanceModel } from "../properties/compiled-spec.ts";
import { ask, failure, type Obligation, PropertyError } from "../properties/obligation.ts";
import { errored } from "../properties/outcome.ts";
import type { RunFinding } from "../properties/search-result.ts";
import { NO_ROUND, TrackedView } from "../properties/tracked-view.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import type { Path } from "../systems/moves.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import { EdgeList } from "./edge-list.ts";
import { FairLoops } from "./fair-loops.ts";
import { type AddEdge, ROOT, shortestPath } from "./graph-algorithms.ts";
import { movesAlong } from "./paths.ts";
import { strandedStates } from "./stranded.ts";

/** What the states searched so far have to say against these liveness obligations, or `terminates` on an unreliable network. */
export function decideLiveness(
  obligations: readonly Obligation[],
  { base, horizon }: InstanceModel,
  search: BreadthFirst,
): RunFinding[] {
  const edges = new EdgeList(search);
  return obligations.flatMap((obligation): RunFinding[] => {
    try {
      const path = refute(obligation, base, search, edges, horizon);
      if (path === undefined) return [];
      // No replay could follow it.
      if (path.moves.length - 1 > horizon) {
        const message = `a run breaks it, but goes past the horizon, round ${horizon}`;
        return search.finished ? [{ kind: "unknown", obligation, message }] : [];
      }
      return [failure(obligation, { path, shortest: search.finished && path.loopsTo === undefined })];
    } catch (error) {
      if (!(error instanceof PropertyError)) throw error;
      return [{ ...errored(error), obligation }];
    }
  });
}

type Test = (state: number) => boolean;

const any: Test = () => true;

/** A run breaks the property if from some `trigger` on it `stays`, and stops or goes round fairly at a `witness`. */
interface Pattern {
  readonly trigger: Test;
  readonly stays: Test;
  readonly witness: Test;
}

/** A loop is made up to so many steps long in order to show the adversary's answer to every flip. */
const THOROUGH = 40;

const tracked = new TrackedView();

/** A fair run that breaks a liveness property, within the states that the search has expanded. Its stem is a shortest. */
function refute(
  obligation: Obligation,
  base: BaseSystem,
  search: BreadthFirst,
  edges: EdgeList,
  horizon: number,
): Path | undefined {
  const { graph } = search;
  const starts = Math.min(search.layers[1] ?? 0, edges.size);
  const isLiveness = obligation.check.kind === "liveness";
  const { trigger, stays, witness } = isLiveness
    ? patternOf(obligation as Obligation<LivenessCheck>, base, search, edges, starts)
    : { trigger: any, stays: any, witness: any };
  const againstChance = isAlmostSure(obligation.check);
  const loops = new FairLoops(edges, stays, isLiveness, againstChance);
  const stopsAt = (state: number) => isLiveness && edges.ends[state] === 1;
  const stem = shortestStem(edges, starts, {
    trigger,
    stays,
    witness: (state) => witness(state) && (stopsAt(state) || loops.passes[state] === 1),
  });
  if (stem === undefined) return undefined;
  const entry = stem.edges.length > 0 ? edges.targets[stem.edges[stem.edges.length - 1]] : stem.start;
  const pathAlong = (taken: readonly number[]): Path => {
    const from = (at: number) => (at === 0 ? stem.start : edges.targets[taken[at - 1]]);
    const moves = [
      ...movesAlong(graph, [stem.start]),
      ...taken.map((edge, at) => edges.moveOf(from(at), edge)),
    ];
    return { network: base.network, moves, breaks: obligation.check };
  };
  if (stopsAt(entry)) return pathAlong(stem.edges);
  const long = againstChance ? loops.from(entry, THOROUGH) : undefined;
  const { loop, isWhole } =
    long?.isWhole && stem.edges.length + long.loop.length <= horizon ? long : loops.from(entry);
  return {
    ...pathAlong([...stem.edges, ...loop]),
    loopsTo: stem.edges.length,
    ...(againstChance && { staysIn: { states: loops.sizeAround(entry), isWhole } }),
  };
}

function patternOf(
  obligation: Obligation<LivenessCheck>,
  base: BaseSystem,
  search: BreadthFirst,
  edges: EdgeList,
  starts: number,
): Pattern {
  const { form, predicate, trigger } = obligation.check;
  const { graph } = search;
  tracked.system = base;
  const isTrue = (asked: Predicate, state: Int32Array) => ask(asked, tracked.onNetwork(state, NO_ROUND));
  const truthOf = (asked: Predicate) =>
    new Uint8Array(edges.size).map((_, state) => {
      graph.host.checkInterrupt();
      return Number(isTrue(asked, graph.load(state)));
    });
  const holds = truthOf(predicate);
  const fails: Test = (state) => holds[state] === 0;
  switch (form) {
    case "eventually":
    case "almostSurely":
      return { trigger: (state) => state < starts, stays: fails, witness: any };
    case "eventuallyAlways":
      return { trigger: any, stays: any, witness: fails };
    case "leadsTo": {
      const triggers = truthOf(trigger as Predicate);
      obligation.triggered ||= triggers.includes(1);
      return { trigger: (state) => triggers[state] === 1, stays: fails, witness: any };
    }
    case "alwaysReachable": {
      const { fairLoss } = graph.system;
      if (fairLoss) {
        const stranded = strandedStates(search, fairLoss, (state) => isTrue(predicate, state), true);
        // A predicate that reads channels may be true only once they are emptied, which is too late for a run that has ended.
        const stays: Test = (state) => fails(state) && (stranded[state] === 1 || edges.ends[state] === 1);
        return { trigger: any, stays, witness: any };
      }
      const reaches = edges.canReach(holds);
      return { trigger: any, stays: (state) => reaches[state] === 0, witness: any };
    }
  }
}

/** Each state s is two vertices: 2s before the trigger, and 2s + 1 after it. */
function shortestStem(
  edges: EdgeList,
  starts: number,
  { trigger, stays, witness }: Pattern,
): { start: number; edges: number[] } | undefined {
  const all = edges.subgraph(() => true);
  const seen = new Uint8Array(2 * edges.size);
  const onward = (from: number, add: AddEdge) => {
    const visit: AddEdge = (state, edge) => {
      if (state >= edges.size) return;
      const isPending = stays(state) && (from % 2 === 1 || trigger(state));
      const vertex = 2 * state + Number(isPending);
      if (seen[vertex] === 0) add(vertex, edge);
      seen[vertex] = 1;
    };
    if (from !== ROOT) all.edges(from >> 1, visit);
    else for (let state = 0; state < starts; state++) visit(state, 0);
  };
  const path = shortestPath(all.host, onward, (vertex) => vertex % 2 === 1 && witness(vertex >> 1));
  return path && { start: path[0].vertex >> 1, edges: path.slice(1).map(({ label }) => label) };
}
