import { UserError } from "../../model/base/errors.ts";
import type { Bound, PredicateCheck } from "../../model/check.ts";
import type { Network } from "../../model/network/network.ts";
import { boundOn } from "../../usercode/bound.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import type { LocalState, LocalStep } from "../systems/local-state.ts";
import { ask, type Obligation, PropertyError } from "./obligation.ts";
import { Read, TrackedNodeView } from "./tracked-view.ts";

const FOR_EVER = 1;
/** The stamps after it stand each for one round number, in any instance. The clock's begin where they end. */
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

  /** Stamps must fit in 30 bits. */
  get worn(): boolean {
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
    const answer = ask(obligation.check.predicate, this.before.on(node, local, this.round));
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
    );
    return this.keep(obligation, step.serial, answer, before.reads | after.reads);
  }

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
    const ofInstance = (reads & Read.network) !== 0;
    const stamp =
      reads & Read.round
        ? ofInstance
          ? this.roundStamp
          : this.numberStamp
        : ofInstance
          ? this.instanceStamp
          : FOR_EVER;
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
