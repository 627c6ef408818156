import { withRoom } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { Random } from "../../model/base/random.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";
import { type Move, play } from "../systems/moves.ts";
import { START, type System } from "../systems/system.ts";
import { type AddEdge, shortestPath } from "./graph-algorithms.ts";
import { movesAlong } from "./paths.ts";
import { StateGraph } from "./state-graph.ts";

// Runs that send more messages than a bound allows. The count is no part of a state, so a shortest run to a
// state says nothing about it.

const DIVES = 12;
const MAX_DIVE = 300_000;

/** Finds a shortest such run. A state is visited again whenever a longer run reaches it having sent more. */
export function shortestOverrun(
  system: System,
  bound: number,
  limits: { readonly maxDepth: number; readonly maxVisits: number },
  host: Host,
): Move[] | undefined {
  const graph = new StateGraph(host);
  /** By state: the most sent on reaching it, plus one. */
  let most: Int32Array = new Int32Array(16);
  let visits = 0;
  const edges = (state: number, add: AddEdge, sentBefore: number) =>
    graph.edges(state, (target, messages) => {
      const sent = sentBefore + messages;
      most = withRoom(most, target + 1);
      if (sent < most[target]) return;
      if (sent <= bound && ++visits > limits.maxVisits)
        throw new LimitReached(`more than ${grouped(limits.maxVisits)} runs to compare`);
      most[target] = sent + 1;
      add(target, sent);
    });
  graph.open(system);
  const path = shortestPath(host, edges, (_, sent) => sent > bound, limits.maxDepth + 1);
  return (
    path &&
    movesAlong(
      graph,
      path.map(({ vertex }) => vertex),
    )
  );
}

/** Looks for any such run in a few seeded walks. They go far deeper than a search of an endless system can. */
export function diveForOverrun(system: System, bound: number, maxDepth: number): Move[] | undefined {
  const length = Math.min(maxDepth, MAX_DIVE, 20 * bound + 1000);
  for (let dive = 0; dive < DIVES; dive++) {
    const random = new Random(dive);
    const state = new Int32Array(system.slots);
    const moves: Move[] = [];
    let sent = 0;
    for (let events = [START]; events.length > 0 && moves.length <= length; events = system.events(state)) {
      // The first two dives are as unfair as can be.
      const event = events[[0, events.length - 1][dive] ?? random.below(events.length)];
      const { move, effect } = play(system, state, event, (_, count) => random.below(count));
      if (effect.failure) break;
      moves.push(move);
      sent += effect.messages;
      if (sent > bound) return moves;
    }
  }
  return undefined;
}
