import { sureOutcomes, treeOf } from "../systems/chance.ts";
import type { EdgeList } from "./edge-list.ts";

/** In a list of deleted edges: the edge is gone, and so are all that could be taken only at the risk of this one. */
const SETTLED = 2;

/**
 * What an adversary can make sure of when flips are not its to decide. Cutting each strongly connected component down
 * in this way, and splitting it again, leaves the end components of the Markov decision process.
 */
export class Adversary {
  constructor(
    private readonly edges: EdgeList,
    private readonly deleted: Uint8Array,
  ) {}

  /** Deletes the edges of these states that cannot be taken without risking a deleted one. Says whether there were any. */
  confine(members: readonly number[]): boolean {
    const { deleted } = this;
    const { first, targets, events } = this.edges;
    const incoming = new Map(members.map((state): [number, number[]] => [state, []]));
    for (const state of members)
      for (let edge = first[state]; edge < first[state + 1]; edge++)
        if (deleted[edge] === 0) incoming.get(targets[edge])?.push(edge, state);
    let hasShrunk = false;
    // A set's loop also visits what is added to it, so a state that is left with no edge is passed on at once.
    const pending = new Set(members);
    for (const state of pending) {
      pending.delete(state);
      for (let [from, to] = [first[state], 0]; from < first[state + 1]; from = to) {
        for (to = from; to < first[state + 1] && events[to] === events[from]; ) to++;
        const own = deleted.subarray(from, to);
        if (!own.includes(1)) continue;
        const sure = new Set(own.includes(0) ? this.sureEdges(state, from) : []);
        for (let edge = from; edge < to; edge++) {
          hasShrunk ||= deleted[edge] === 0 && !sure.has(edge);
          if (!sure.has(edge)) deleted[edge] = SETTLED;
        }
      }
      if (deleted.subarray(first[state], first[state + 1]).includes(0)) continue;
      const into = incoming.get(state)?.splice(0) ?? [];
      for (let i = 0; i < into.length; i += 2) {
        if (deleted[into[i]] !== 0) continue;
        deleted[into[i]] = 1;
        pending.add(into[i + 1]);
        hasShrunk = true;
      }
    }
    return hasShrunk;
  }

  /** The edges that chance may take in place of this one, if the adversary aims for it and makes sure to stay. */
  alternativesTo(state: number, edge: number): number[] {
    return this.sureEdges(state, edge, true);
  }

  /** Of the event that `edge` belongs to. A stutter has no edge, and is always safe. An exception never is. */
  private sureEdges(state: number, edge: number, isAim = false): number[] {
    const { outcomes, edgeOf } = this.edges.outcomesBeside(state, edge);
    if (outcomes.some(({ effect }) => effect.failure)) return [];
    const aim = edgeOf.indexOf(edge);
    const one = (ways: number[][]) => [
      ways.find((way) => way.includes(aim)) ?? ways.sort((a, b) => a.length - b.length)[0] ?? [],
    ];
    const isSafe = (place: number) => edgeOf[place] === undefined || this.deleted[edgeOf[place]] === 0;
    return sureOutcomes(treeOf(outcomes), isSafe, isAim ? one : undefined).flatMap(
      (place) => edgeOf[place] ?? [],
    );
  }
}
