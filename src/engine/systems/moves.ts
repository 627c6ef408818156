import { Odometer } from "../../model/base/odometer.ts";
import { Random } from "../../model/base/random.ts";
import type { Check } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import type { Choice, Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import type { BaseSystem } from "./automaton-system.ts";
import type { LocalStep } from "./local-state.ts";
import { type Pick, type Sink, START, type System } from "./system.ts";

/** One outcome of one event. */
export interface Move {
  readonly event: number;
  /** Each node's outcome, where it is not the first. */
  readonly picks?: ReadonlyMap<number, number>;
}

export const NO_PICKS: ReadonlyMap<number, number> = new Map();

/** A whole run. Its first move is `START`. */
export interface Path {
  readonly network: Topology;
  readonly moves: readonly Move[];
  /** For a run that never ends: the last move leads back to the state after this one. */
  readonly loopsTo?: number;
  /** The liveness check that such a loop breaks, which playing one lap would not show. */
  readonly breaks?: Check;
  /** For `almostSurely`: how many states the adversary can stay among, and whether the loop has every outcome of its flips. */
  readonly staysIn?: { readonly states: number; readonly isWhole: boolean };
}

/** What a move did. */
export class MoveResult implements Sink {
  readonly slots: number[] = [];
  readonly steps: { readonly node: number; readonly step: LocalStep }[] = [];
  choices: readonly Choice[] | undefined;
  messages = 0;
  /** `OPTIONAL`, `STUTTER` or 0. */
  hints = 0;
  failure: { readonly node: number; readonly thrown: Thrown; readonly step?: LocalStep } | undefined;

  /** The move is written into `state`. */
  constructor(readonly state: Int32Array) {}

  begin(): void {}

  set(slot: number, value: number): void {
    this.state[slot] = value;
    this.slots.push(slot);
  }

  took(node: number, step: LocalStep): void {
    this.steps.push({ node, step });
  }

  chose(choices: readonly Choice[]): void {
    this.choices = choices;
  }

  end(messages: number, hints = 0): void {
    this.hints = Math.min(hints, 0);
    this.messages = messages;
  }

  threw(node: number, thrown: Thrown, step?: LocalStep): void {
    this.failure = { node, thrown, step };
  }

  /** Tells another sink all that this one was told. */
  passTo(sink: Sink): void {
    if (this.choices) sink.chose?.(this.choices);
    if (this.failure) {
      sink.threw(this.failure.node, this.failure.thrown, this.failure.step);
      return;
    }
    sink.begin();
    for (const slot of this.slots) sink.set(slot, this.state[slot]);
    for (const { node, step } of this.steps) sink.took(node, step);
    sink.end(this.messages, this.hints);
  }
}

export interface Played {
  readonly move: Move;
  readonly effect: MoveResult;
}

/** Plays one move in place, and records its picks. The pick is taken to be blind, unless it says otherwise. */
export function play(system: System, state: Int32Array, event: number, pick: Pick): Played {
  let picks: Map<number, number> | undefined;
  const recording: Pick = (node, count) => {
    const outcome = pick(node, count);
    if (outcome > 0) picks = (picks ?? new Map()).set(node, outcome);
    return outcome;
  };
  recording.isBlind = pick.isBlind ?? true;
  const effect = new MoveResult(state);
  system.fire(state, event, recording, effect);
  return { move: { event, picks }, effect };
}

/** The local steps of one seeded random run of at most so many moves. Its start is left out. */
export function randomSteps(system: System, seed: number, length: number): MoveResult["steps"] {
  const random = new Random(seed);
  const state = new Int32Array(system.slots);
  const steps: MoveResult["steps"] = [];
  for (let moves = 0, events = [START]; moves <= length && events.length > 0; moves++) {
    const { effect } = play(system, state, events[random.below(events.length)], (_, count) =>
      random.below(count),
    );
    if (effect.failure) break;
    if (moves > 0) steps.push(...effect.steps);
    events = system.events(state);
  }
  return steps;
}

/** Gives the sink every outcome of one event. */
export function fireEvery(system: System, state: Int32Array, event: number, sink: Sink): void {
  const odometer = new Odometer();
  const pick: Pick = (_, count) => odometer.pick(count);
  do system.fire(state, event, pick, sink);
  while (odometer.advance());
}

/** Every move from a state, each played on a copy. With no state, these are the start moves. It is simple, not fast. */
export function* movesFrom(
  system: System,
  state: Int32Array | undefined,
  events: readonly number[] = state ? system.events(state) : [START],
): Generator<Played> {
  for (const event of events) {
    const odometer = new Odometer();
    const pick: Pick = (_, count) => odometer.pick(count);
    pick.isBlind = false;
    do {
      const copy = state ? state.slice() : new Int32Array(system.slots);
      yield play(system, copy, event, pick);
    } while (odometer.advance());
  }
}

/** A run's moves as actions, which keep their meaning in a file or on another network. */
export function replaySteps(system: BaseSystem, moves: readonly Move[]): ReplayStep[] {
  const state = new Int32Array(system.slots);
  return moves.map((move) => {
    const step = system.decode(state, move);
    play(system, state, move.event, (key) => move.picks?.get(key) ?? 0);
    return step;
  });
}
