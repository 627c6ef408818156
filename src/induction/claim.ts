import { LimitReached } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import type { Automaton } from "../model/automaton.ts";
import type { InductionCheck } from "../model/check.ts";
import { altersRuns, describeEnvironment } from "../network/environment.ts";
import type { Topology } from "../network/network.ts";
import { ask, type Breach, PropertyMistake, type Question } from "../search/question.ts";
import type { Subject } from "../search/subject.ts";
import { movesFrom, type Played } from "../semantics/moves.ts";
import { RoundSystem } from "../semantics/round-system.ts";
import { NEXT, NO_NODE } from "../semantics/system.ts";
import { Side } from "./side.ts";

const MAX_OUTCOMES = 100_000;

/** A state of the automaton, and for a simulation one of the other. */
export interface Point {
  readonly own: Int32Array;
  readonly other?: Int32Array;
}

/** One outcome of one step of the automaton. */
export interface Advance {
  readonly played: Played;
  /** Where it leads: with each answer of the other automaton that keeps the claim, or with all if none does. */
  readonly points: readonly Point[];
  readonly breach?: Breach;
}

export function keyOf({ own, other }: Point): string {
  return `${own.join()} ${other?.join()}`;
}

/** What an induction claims, on one network: where it is true, and what each step does to it. */
export class Claim {
  readonly check: InductionCheck;
  readonly kind: Automaton["kind"];
  readonly own: Side;
  readonly other: Side | undefined;
  readonly horizon: number;

  constructor(
    subject: Subject,
    readonly question: Question<InductionCheck>,
    network: Topology,
  ) {
    const { environment } = network.wiring;
    // Crashes and spent losses are part of a state, and no domain speaks of them.
    if (altersRuns(environment)) {
      const [hardship] = describeEnvironment(environment);
      throw new PropertyMistake(`an induction cannot be made with ${hardship}`, { stack: "" });
    }
    // A domain has states that no run reaches. They stay out of the memo that searches use.
    const base = subject.beside(question, subject.spec.automaton, network);
    const { simulation } = question.check;
    this.check = question.check;
    this.kind = subject.spec.automaton.kind;
    this.horizon = subject.horizonOn(network);
    this.own = new Side(base, question.check);
    this.other = simulation && new Side(subject.beside(question, simulation.other, network), simulation);
  }

  /** The part of a simulation that one node decides alone: equal outputs, and a relation node by node. */
  relates(slot: number, ownId: number, otherId: number): boolean {
    const { own, other } = this;
    const { simulation } = this.check;
    if (!other || !simulation) return true;
    if (own.output(slot, ownId) !== other.output(slot, otherId)) return false;
    if (simulation.over === "network") return true;
    return ask(simulation.predicate, own.nodeView(slot, ownId), other.nodeView(slot, otherId));
  }

  /** The rest of the claim, for a point whose nodes are related. */
  holdsOfWhole(point: Point): boolean {
    return this.relatesWhole(point) && this.invariantHolds(point);
  }

  /** Every step from a point, or with none every start. */
  advances(from: Point | undefined): Advance[] {
    const { own, other } = this;
    const [ownRests, otherRests] = [rests(own, from?.own), !other || rests(other, from?.other)];
    const inRounds = own.system instanceof RoundSystem;
    // In rounds an automaton that has stopped idles along, for as long as the other goes on.
    if (ownRests && (otherRests || !inRounds)) return [];
    const answers = other ? this.answersOf(other, from?.other, otherRests) : [undefined];
    return outcomes(own, from?.own).map((played): Advance => {
      const { failure, state } = played.effect;
      if (failure) {
        const detail = `${failure.thrown.handler} threw ${failure.thrown.message}`;
        return {
          played,
          points: [],
          breach: { nodes: failure.node === NO_NODE ? [] : [failure.node], detail },
        };
      }
      const points = answers.map((answer) => ({ own: state, other: answer }));
      const kept = points.filter((point) => this.unrelated(point).length === 0 && this.holdsOfWhole(point));
      return kept.length > 0 ? { played, points: kept } : { played, points, breach: this.breachIn(points) };
    });
  }

  /** A round is answered by a round, and any other step by one step or none. */
  private answersOf(other: Side, from: Int32Array | undefined, atRest: boolean): Int32Array[] {
    if (from && atRest) return [from];
    const next = outcomes(other, from).map(({ effect: { failure, state } }) => {
      if (failure === undefined) return state;
      const { handler, message, stack } = failure.thrown;
      throw new PropertyMistake(`the other automaton's ${handler} threw ${message}`, { stack });
    });
    return from && !(other.system instanceof RoundSystem) ? [...next, from] : next;
  }

  private unrelated({ own, other }: Point): number[] {
    return other ? this.own.slots.filter((slot) => !this.relates(slot, own[slot], other[slot])) : [];
  }

  private relatesWhole({ own, other }: Point): boolean {
    const { simulation } = this.check;
    if (simulation?.over !== "network" || !other) return true;
    return ask(simulation.predicate, this.own.view(own), this.other?.view(other));
  }

  private invariantHolds({ own }: Point): boolean {
    return this.check.invariant === undefined || ask(this.check.invariant, this.own.invariantView(own));
  }

  private breachIn(points: readonly Point[]): Breach {
    if (this.other === undefined) return { nodes: [] };
    const tried = points.map((point) => ({ point, nodes: this.unrelated(point) }));
    if (tried.some(({ point, nodes }) => nodes.length === 0 && this.relatesWhole(point)))
      return { nodes: [], detail: "the relation is true, but the invariant is not" };
    const { point, nodes } = tried.reduce((a, b) => (b.nodes.length < a.nodes.length ? b : a));
    const states = this.other.describe(point.other as Int32Array, nodes.length > 0 ? nodes : undefined);
    return { nodes, detail: `the other automaton has ${states}` };
  }
}

function rests({ system }: Side, state: Int32Array | undefined): boolean {
  return state !== undefined && system.events(state).length === 0;
}

function outcomes({ system }: Side, from: Int32Array | undefined): Played[] {
  const all: Played[] = [];
  // A round can be taken at rest too, where it changes nothing.
  const events = from && system instanceof RoundSystem ? [NEXT] : undefined;
  for (const played of movesFrom(system, from, events)) {
    if (all.push(played) > MAX_OUTCOMES)
      throw new LimitReached(`one state has more than ${grouped(MAX_OUTCOMES)} successors`);
  }
  return all;
}
