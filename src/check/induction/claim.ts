import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import { ask, type Obligation, PropertyError, type Violation } from "../../engine/properties/obligation.ts";
import { Matcher, type Mismatch, nearest } from "../../engine/properties/simulation.ts";
import { movesFrom, type Played } from "../../engine/systems/moves.ts";
import { NEXT, NO_NODE } from "../../engine/systems/system.ts";
import type { Automaton } from "../../model/automaton.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { InductionCheck } from "../../model/check.ts";
import { altersRuns, describeEnvironment } from "../../model/network/environment.ts";
import type { Topology } from "../../model/network/network.ts";
import { featureBeyondBasics } from "../../model/signature.ts";
import type { Parse } from "../../usercode/field-order.ts";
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
  /**
   * Where the step leads. In a simulation there is a point for each reply that keeps the claim, or for all if none
   * does.
   */
  readonly points: readonly Point[];
  readonly violation?: Violation;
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
  readonly parse: Parse;
  private readonly matcher: Matcher | undefined;

  constructor(
    compiled: CompiledSpec,
    readonly obligation: Obligation<InductionCheck>,
    network: Topology,
  ) {
    const { environment } = network.wiring;
    const { spec } = compiled;
    // A domain gives no order of keys, so every text is sorted.
    this.parse = (text) => compiled.parse(text, true);
    const other = obligation.check.simulation?.other;
    // Crashes, spent losses and a history are part of a state, and no domain speaks of them.
    const obstacle = altersRuns(environment)
      ? describeEnvironment(environment)[0]
      : (featureBeyondBasics(spec.automaton, spec) ?? (other && featureBeyondBasics(other, spec)));
    if (obstacle) throw new PropertyError(`an induction cannot be made with ${obstacle}`, { stack: "" });
    // A domain has states that no run reaches. They stay out of the memo that searches use.
    const base = compiled.beside(obligation, compiled.spec.automaton, network);
    const { simulation } = obligation.check;
    this.check = obligation.check;
    this.kind = compiled.spec.automaton.kind;
    this.horizon = compiled.horizonOn(network);
    this.own = new Side(base, obligation.check, compiled.host);
    this.other =
      simulation &&
      new Side(compiled.beside(obligation, simulation.other, network), simulation, compiled.host);
    this.matcher = simulation && this.other && new Matcher(simulation, base, this.other.system);
  }

  /** The part of the claim that one node decides alone. */
  relates(slot: number, ownId: number, otherId: number): boolean {
    return this.matcher?.matchesAt(slot, ownId, otherId) ?? true;
  }

  /** The rest of the claim, for a point whose nodes are related. */
  holdsOfWhole({ own, other }: Point): boolean {
    return (!other || this.matcher?.relatesWhole(own, other) === true) && this.invariantHolds(own);
  }

  /** Every step from a point. Without a point, every way to start. */
  advances(from: Point | undefined): Advance[] {
    const { own, other } = this;
    const [ownRests, otherRests] = [rests(own, from?.own), !other || rests(other, from?.other)];
    const inRounds = own.system.lockstep;
    // In rounds an automaton that has stopped idles along, for as long as the other goes on.
    if (ownRests && (otherRests || !inRounds)) return [];
    const replies = this.matcher ? withinLimit(this.matcher.replies(from?.other)) : [undefined];
    const moves = withinLimit(movesFrom(own.system, from?.own, from && inRounds ? [NEXT] : undefined));
    return moves.map((played) => ({ played, ...this.judge(played, replies) }));
  }

  /** `replies` are the states to which the other automaton can step. Without a simulation it is one `undefined`. */
  private judge(
    { effect: { failure, state } }: Played,
    replies: readonly Point["other"][],
  ): Omit<Advance, "played"> {
    if (failure) {
      const detail = `${failure.thrown.handler} threw ${failure.thrown.message}`;
      return { points: [], violation: { nodes: failure.node === NO_NODE ? [] : [failure.node], detail } };
    }
    const points = replies.map((reply) => ({ own: state, other: reply }));
    const tried = points.map((point) => ({
      point,
      mismatch: point.other && this.matcher?.mismatch(state, point.other),
    }));
    const related = tried.filter(({ mismatch }) => !mismatch).map(({ point }) => point);
    if (related.length > 0 && this.invariantHolds(state)) return { points: related };
    if (this.other === undefined) return { points, violation: { nodes: [] } };
    if (related.length > 0)
      return { points, violation: { nodes: [], detail: "the relation is true, but the invariant is not" } };
    const { point, mismatch } = nearest(tried as { point: Required<Point>; mismatch: Mismatch }[]);
    const { nodes } = mismatch;
    const states = this.other.describe(point.other, nodes.length > 0 ? nodes : undefined);
    return { points, violation: { nodes, detail: `the other automaton has ${states}` } };
  }

  private invariantHolds(state: Int32Array): boolean {
    return this.check.invariant === undefined || ask(this.check.invariant, this.own.invariantView(state));
  }
}

function rests({ system }: Side, state: Int32Array | undefined): boolean {
  return state !== undefined && system.events(state).length === 0;
}

function withinLimit<T>(successors: Iterable<T>): T[] {
  const all: T[] = [];
  for (const successor of successors) {
    if (all.push(successor) > MAX_OUTCOMES)
      throw new LimitReached(`one state has more than ${grouped(MAX_OUTCOMES)} successors`);
  }
  return all;
}
