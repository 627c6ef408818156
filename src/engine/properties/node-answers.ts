import { UserError } from "../../model/base/errors.ts";
import type { Bound, PredicateCheck } from "../../model/check.ts";
import type { Network } from "../../model/network/network.ts";
import { boundOn } from "../../usercode/failures.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import type { LocalState, LocalStep } from "../systems/local-state.ts";
import { ask, type Obligation, PropertyError } from "./obligation.ts";
import { Read, TrackedNodeView } from "./tracked-view.ts";

// An answer is stored with a stamp, which says for how long it is good. One stamp means for ever. The next
// `NUMBERED_ROUNDS` stamps each mean one round number, in any instance. All later ones are drawn from a clock, and mean
// one instance, or one round of one instance.
const FOR_EVER = 1;
const NUMBERED_ROUNDS = 4096;

/**
 * Answers obligations about one node. An answer is kept for as long as what the predicate read stays the same:
 * for the round, for the instance, or, if it read only the node itself, for the whole sweep.
 */
export class NodeAnswers {
  private readonly before = new TrackedNodeView();
  private readonly after = new TrackedNodeView();
  private clock = FOR_EVER + NUMBERED_ROUNDS;
  private instanceStamp = FOR_EVER;
  private roundStamp = FOR_EVER;
  private numberStamp = FOR_EVER;
  private round = 0;

  /** Whether the clock is about to outgrow the 30 bits that a stamp has, so that this object must be replaced. */
  get isOutOfStamps(): boolean {
    return this.clock > 2 ** 29;
  }

  open(system: BaseSystem): void {
    this.before.system = this.after.system = system;
    this.instanceStamp = ++this.clock;
    this.enterRound(0);
  }

  enterRound(round: number): void {
    this.round = round;
    this.roundStamp = ++this.clock;
    this.numberStamp = round < NUMBERED_ROUNDS ? FOR_EVER + 1 + round : this.roundStamp;
  }

  ofState(obligation: Obligation<PredicateCheck>, node: number, local: LocalState): boolean {
    if (local.byzantine) return !obligation.isAtMostOne;
    if (obligation.from !== undefined && this.isEarly(obligation, obligation.from)) return true;
    const entry = obligation.recall(local.serial);
    if (this.isCurrent(obligation, entry >> 1)) return (entry & 1) === 1;
    const view = this.before.on(node, local, this.round);
    const answer = ask(obligation.check.predicate, view, undefined, undefined, obligation.prepared);
    return this.keep(obligation, local.serial, answer, this.before.reads);
  }

  ofStep(obligation: Obligation<PredicateCheck>, node: number, step: LocalStep): boolean {
    const entry = obligation.recall(step.serial);
    if (this.isCurrent(obligation, entry >> 1)) return (entry & 1) === 1;
    const { before, after } = this;
    const answer = ask(
      obligation.check.predicate,
      before.on(node, step.before as LocalState, this.round),
      after.on(node, step.after as LocalState, this.round + 1),
      before.trafficOf(step),
      obligation.prepared,
    );
    return this.keep(obligation, step.serial, answer, before.reads | after.reads);
  }

  /** Whether the round is before the first that the check is about. */
  private isEarly(obligation: Obligation, from: Bound): boolean {
    if (obligation.deadlineStamp !== this.instanceStamp) {
      obligation.deadline = deadlineOn(from, this.before.system.network);
      obligation.deadlineStamp = this.instanceStamp;
    }
    obligation.reads |= Read.round;
    return this.round < obligation.deadline;
  }

  private isCurrent(obligation: Obligation, stamp: number): boolean {
    if (stamp !== this.numberStamp)
      return stamp === FOR_EVER || stamp === this.instanceStamp || stamp === this.roundStamp;
    // The answer may come from another instance, and this one must still know that it depends on the round.
    obligation.reads |= Read.round;
    return true;
  }

  private keep(obligation: Obligation, serial: number, answer: boolean, reads: number): boolean {
    let stamp = reads & Read.network ? this.instanceStamp : FOR_EVER;
    if (reads & Read.round) stamp = reads & Read.network ? this.roundStamp : this.numberStamp;
    obligation.reads |= reads;
    obligation.triggered ||= answer;
    obligation.remember(serial, (stamp << 1) | Number(answer));
    return answer;
  }
}

function deadlineOn(from: Bound, network: Network): number {
  try {
    return boundOn(from, network, "the deadline");
  } catch (error) {
    throw error instanceof UserError ? new PropertyError(error.message, error.origin) : error;
  }
}
