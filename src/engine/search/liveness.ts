import type { LivenessCheck, Predicate } from "../../model/check.ts";
import { ask, type Obligation } from "../properties/obligation.ts";
import { NO_ROUND, TrackedView } from "../properties/tracked-view.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import type { Path } from "../systems/moves.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import type { EdgeList } from "./edge-list.ts";
import { fairComponents, fairLoop } from "./fair-loops.ts";
import { movesAlong } from "./paths.ts";

type Test = (state: number) => boolean;

/** A run breaks the property if from some `trigger` on it `stays`, and stops or goes round fairly at a `witness`. */
interface Pattern {
  readonly trigger: Test;
  readonly stays: Test;
  readonly witness: Test;
}

const tracked = new TrackedView();

/** A fair run that breaks a liveness property, within the states that the search has expanded. Its stem is a shortest. */
export function refute(
  obligation: Obligation<LivenessCheck>,
  base: BaseSystem,
  search: BreadthFirst,
  edges: EdgeList,
): Path | undefined {
  const { graph } = search;
  const starts = Math.min(search.layers[1] ?? 0, edges.size);
  const truthOf = (predicate: Predicate) => {
    tracked.system = base;
    return new Uint8Array(edges.size).map((_, state) => {
      graph.host.checkInterrupt();
      return Number(ask(predicate, tracked.onNetwork(graph.load(state), NO_ROUND)));
    });
  };
  const { trigger, stays, witness } = patternOf(obligation, truthOf, edges, starts);
  const componentOf = fairComponents(edges, stays);
  const stopsAt = (state: number) => edges.ends[state] === 1;
  const stem = shortestStem(edges, starts, {
    trigger,
    stays,
    witness: (state) => witness(state) && (stopsAt(state) || componentOf[state] > 0),
  });
  if (stem === undefined) return undefined;
  const entry = stem.edges.length > 0 ? edges.targets[stem.edges[stem.edges.length - 1]] : stem.start;
  const taken = [...stem.edges, ...(stopsAt(entry) ? [] : fairLoop(edges, componentOf, entry))];
  const moves = movesAlong(
    graph,
    [stem.start, ...taken.map((edge) => edges.targets[edge])],
    [undefined, ...taken.map((edge) => edges.events[edge])],
  );
  return {
    network: base.network,
    moves,
    loopsTo: stopsAt(entry) ? undefined : stem.edges.length,
    breaks: obligation.check,
  };
}

function patternOf(
  obligation: Obligation<LivenessCheck>,
  truthOf: (predicate: Predicate) => Uint8Array,
  edges: EdgeList,
  starts: number,
): Pattern {
  const { form, predicate, trigger } = obligation.check;
  const holds = truthOf(predicate);
  const fails: Test = (state) => holds[state] === 0;
  const any: Test = () => true;
  switch (form) {
    case "eventually":
      return { trigger: (state) => state < starts, stays: fails, witness: any };
    case "eventuallyAlways":
      return { trigger: any, stays: any, witness: fails };
    case "leadsTo": {
      const triggers = truthOf(trigger as Predicate);
      obligation.triggered ||= triggers.includes(1);
      return { trigger: (state) => triggers[state] === 1, stays: fails, witness: any };
    }
    case "alwaysReachable": {
      const reaches = edges.canReach(holds);
      return { trigger: any, stays: (state) => reaches[state] === 0, witness: any };
    }
  }
}

/** Breadth first over each state twice: number 2s before the trigger, and 2s + 1 after it. */
function shortestStem(
  edges: EdgeList,
  starts: number,
  { trigger, stays, witness }: Pattern,
): { start: number; edges: number[] } | undefined {
  const UNSEEN = -2;
  const parents = new Int32Array(2 * edges.size).fill(UNSEEN);
  const cameBy = new Int32Array(2 * edges.size);
  const queue = new Int32Array(2 * edges.size);
  let end = 0;
  const visit = (state: number, pending: boolean, parent: number, edge: number) => {
    const place = 2 * state + Number(stays(state) && (pending || trigger(state)));
    if (state >= edges.size || parents[place] !== UNSEEN) return;
    [parents[place], cameBy[place], queue[end++]] = [parent, edge, place];
  };
  for (let state = 0; state < starts; state++) visit(state, false, -1, -1);
  for (let at = 0; at < end; at++) {
    const [place, state, pending] = [queue[at], queue[at] >> 1, queue[at] % 2 === 1];
    if (pending && witness(state)) {
      const way: number[] = [];
      let back = place;
      for (; parents[back] >= 0; back = parents[back]) way.push(cameBy[back]);
      return { start: back >> 1, edges: way.reverse() };
    }
    for (let edge = edges.first[state]; edge < edges.first[state + 1]; edge++)
      visit(edges.targets[edge], pending, place, edge);
  }
  return undefined;
}
