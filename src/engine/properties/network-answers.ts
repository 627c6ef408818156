import type { PredicateCheck } from "../../model/check.ts";
import type { BaseSystem, Nodes } from "../systems/automaton-system.ts";
import { ask, type Obligation } from "./obligation.ts";
import { SeenVectors } from "./seen-vectors.ts";
import { Read, TrackedView } from "./tracked-view.ts";

/**
 * Answers obligations about the whole network. Under schedules, many states agree on all that a predicate reads
 * (its outputs, say), so it is asked once for each such view. An obligation is dropped at its first unexpected
 * answer, so having seen a view is all that needs to be remembered.
 */
export class NetworkAnswers {
  private readonly before = new TrackedView();
  private readonly after = new TrackedView();
  private nodes: Nodes | undefined;
  private readonly seen = new Map<Obligation, SeenVectors>();
  private readonly key: number[] = [];

  /** `revisits` is false for a single run, which seldom comes back to a view. */
  open(system: BaseSystem, revisits: boolean): void {
    this.before.system = this.after.system = system;
    this.nodes = revisits && !system.lockstep ? system.nodes : undefined;
    if (this.seen.size > 0) this.seen.clear();
  }

  /** Whether the predicate gives `wanted` in a view that it has not been asked about. */
  newlyGives(
    wanted: boolean,
    obligation: Obligation<PredicateCheck>,
    round: number,
    state: Int32Array,
    next?: Int32Array,
  ) {
    const memo = next ? undefined : obligation.learned;
    // An answer may have been learned in an earlier search, so this one may never see the predicate read the state.
    if (memo) obligation.reads |= Read.channels;
    const known = memo?.answers.find(state);
    if (known !== undefined) return known === wanted;
    if (!this.isNew(obligation, state, next)) return false;
    const { before, after } = this;
    const first = before.onNetwork(state, round);
    const answer = ask(obligation.check.predicate, first, next && after.onNetwork(next, round + 1));
    const reads = obligation.reads | before.reads | (next ? after.reads : 0);
    // The views seen so far were keyed by outputs, which says too little now that the predicate has read states.
    if ((reads ^ obligation.reads) & Read.states) this.seen.delete(obligation);
    obligation.reads = reads;
    memo?.note(state, answer);
    return answer === wanted;
  }

  private isNew(obligation: Obligation, state: Int32Array, next: Int32Array | undefined): boolean {
    const { nodes, key } = this;
    if (nodes === undefined || obligation.reads & Read.channels) return true;
    const n = nodes.processes.length;
    const byState = (obligation.reads & Read.states) !== 0;
    if (key.length !== (next ? 2 * n : n)) key.length = next ? 2 * n : n;
    for (let node = 0; node < n; node++) {
      key[node] = byState ? state[node] : nodes.local(state, node).output;
      if (next) key[n + node] = byState ? next[node] : nodes.local(next, node).output;
    }
    let seen = this.seen.get(obligation);
    if (seen === undefined) {
      seen = new SeenVectors();
      this.seen.set(obligation, seen);
    }
    return seen.add(key);
  }
}
