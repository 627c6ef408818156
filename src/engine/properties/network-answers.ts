import type { PredicateCheck } from "../../model/check.ts";
import { guarded } from "../../usercode/guard.ts";
import type { BaseSystem, Nodes, SharedMemory } from "../systems/automaton-system.ts";
import { Learned, mayLearnReads } from "../systems/learned-reads.ts";
import { ask, type Obligation } from "./obligation.ts";
import { type PreparedPredicate, preparedOf } from "./predicate-calls.ts";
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
  /** For a machine that has actions, answers are kept by the parts of the state that they read. */
  private readonly learned = new Map<Obligation, Learned<boolean> | undefined>();
  private readonly key: number[] = [];

  /** `revisits` is false for a single run, which seldom comes back to a view. */
  open(system: BaseSystem, revisits: boolean): void {
    this.before.system = this.after.system = system;
    this.nodes = revisits && !system.lockstep ? system.nodes : undefined;
    if (this.seen.size > 0) this.seen.clear();
    if (this.learned.size > 0) this.learned.clear();
  }

  /** Whether the predicate gives `wanted` in a view that it has not been asked about. */
  newlyGives(
    wanted: boolean,
    obligation: Obligation<PredicateCheck>,
    round: number,
    state: Int32Array,
    next?: Int32Array,
  ) {
    const { memory, network } = this.before.system;
    const memo = memory && !next ? this.learnedOf(obligation, memory) : undefined;
    const known = memo?.find(state);
    if (known !== undefined) return known === wanted;
    if (!this.isNew(obligation, state, next)) return false;
    const { before, after } = this;
    const first = before.onNetwork(state, round);
    const answer = ask(obligation.check.predicate, first, next && after.onNetwork(next, round + 1));
    const reads = obligation.reads | before.reads | (next ? after.reads : 0);
    // The views seen so far were keyed by outputs, which says too little now that the predicate has read states.
    if ((reads ^ obligation.reads) & Read.states) this.seen.delete(obligation);
    obligation.reads = reads;
    if (memory && memo) {
      const { predicate } = obligation.check;
      const { identity, code } = preparedOf(predicate) as PreparedPredicate;
      const again = (copy: unknown) => guarded(predicate, { state: copy, network }) === answer;
      memo.learn(
        state,
        answer,
        (accesses) => accesses.during(memory.root, again) && identity.mayGeneralise(code),
      );
    }
    return answer === wanted;
  }

  private learnedOf(
    obligation: Obligation<PredicateCheck>,
    { root }: SharedMemory,
  ): Learned<boolean> | undefined {
    const known = this.learned.get(obligation);
    if (known || this.learned.has(obligation)) return known;
    const code = preparedOf(obligation.check.predicate)?.code;
    // What a predicate with a cache reads depends on the calls before.
    const memo = code && mayLearnReads(code) && code.maps.size === 0 ? new Learned<boolean>(root) : undefined;
    this.learned.set(obligation, memo);
    return memo;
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
