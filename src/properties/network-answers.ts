import type { PredicateCheck } from "../model/check.ts";
import type { BaseSystem, Nodes } from "../semantics/automaton-system.ts";
import { Lens, Read } from "./lens.ts";
import { ask, type Question } from "./question.ts";
import { SeenVectors } from "./seen-vectors.ts";

/**
 * Answers questions about the whole network. Under schedules, many states agree on all that a predicate reads
 * (its outputs, say), so it is asked once for each such view. A question is dropped at its first unexpected
 * answer, so having seen a view is all that needs to be remembered.
 */
export class NetworkAnswers {
  private readonly before = new Lens();
  private readonly after = new Lens();
  private nodes: Nodes | undefined;
  private readonly seen = new Map<Question, SeenVectors>();
  private readonly key: number[] = [];

  /** `revisits` is false for a single run, which seldom comes back to a view. */
  open(system: BaseSystem, revisits: boolean): void {
    this.before.system = this.after.system = system;
    this.nodes = revisits && !system.lockstep ? system.nodes : undefined;
    if (this.seen.size > 0) this.seen.clear();
  }

  /** Whether the predicate gives `wanted` in a view that it has not been asked about. */
  gives(
    wanted: boolean,
    question: Question<PredicateCheck>,
    round: number,
    state: Int32Array,
    next?: Int32Array,
  ) {
    if (!this.isNew(question, state, next)) return false;
    const { before, after } = this;
    const first = before.onNetwork(state, round);
    const answer = ask(question.check.predicate, first, next && after.onNetwork(next, round + 1));
    const reads = question.reads | before.reads | (next ? after.reads : 0);
    // Views that were told apart by less than it reads now say nothing.
    if ((reads ^ question.reads) & Read.states) this.seen.delete(question);
    question.reads = reads;
    return answer === wanted;
  }

  private isNew(question: Question, state: Int32Array, next: Int32Array | undefined): boolean {
    const { nodes, key } = this;
    if (nodes === undefined || question.reads & Read.channels) return true;
    const n = nodes.processes.length;
    const byState = (question.reads & Read.states) !== 0;
    if (key.length !== (next ? 2 * n : n)) key.length = next ? 2 * n : n;
    for (let node = 0; node < n; node++) {
      key[node] = byState ? state[node] : nodes.local(state, node).output;
      if (next) key[n + node] = byState ? next[node] : nodes.local(next, node).output;
    }
    let seen = this.seen.get(question);
    if (seen === undefined) {
      seen = new SeenVectors();
      this.seen.set(question, seen);
    }
    return seen.add(key);
  }
}
