import { withRoom } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { Random } from "../../model/base/random.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";
import { type Move, play } from "../systems/moves.ts";
import { START, type System } from "../systems/system.ts";
import { movesAlong } from "./paths.ts";
import { StateGraph } from "./state-graph.ts";

// Runs that send more messages than a bound allows. The count is no part of a state, so a shortest run to a
// state says nothing about it.

const DIVES = 12;
const MAX_DIVE = 300_000;

/** A shortest such run. A state is visited again whenever a longer run reaches it having sent more. */
export function shortestOverrun(
  system: System,
  bound: number,
  limits: { readonly maxDepth: number; readonly maxVisits: number },
  host: Host,
): Move[] | undefined {
  const graph = new StateGraph(host);
  /** Triples of state, messages sent, and the place of the visit before. */
  let visits: Int32Array = new Int32Array(48);
  let end = 0;
  /** By state: the most sent on reaching it, plus one. */
  let most: Int32Array = new Int32Array(16);

  function visit(state: number, sent: number, previous: number): void {
    most = withRoom(most, state + 1);
    if (sent < most[state]) return;
    if (end >= 3 * limits.maxVisits)
      throw new LimitReached(`more than ${grouped(limits.maxVisits)} runs to compare`);
    if (end === visits.length) host.checkMemory(end * 8);
    most[state] = sent + 1;
    visits = withRoom(visits, end + 3);
    visits.set([state, sent, previous], end);
    end += 3;
  }

  graph.open(system);
  for (let edge = 0, count = graph.resolve(); edge < count; edge++) {
    if (graph.messages[edge] > bound) return movesAlong(graph, [graph.targets[edge]]);
    visit(graph.targets[edge], graph.messages[edge], -1);
  }
  for (let depth = 0, at = 0; depth < limits.maxDepth && at < end; depth++) {
    for (const layerEnd = end; at < layerEnd; at += 3) {
      for (let edge = 0, count = graph.edgesOf(visits[at]); edge < count; edge++) {
        const sent = visits[at + 1] + graph.messages[edge];
        if (sent <= bound) {
          visit(graph.targets[edge], sent, at);
          continue;
        }
        const path = [graph.targets[edge]];
        for (let back = at; back >= 0; back = visits[back + 2]) path.push(visits[back]);
        return movesAlong(graph, path.reverse());
      }
    }
  }
  return undefined;
}

/** Some such run, from a few seeded walks. They go far deeper than a search of an endless system can. */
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
