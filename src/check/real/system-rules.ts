import type { BaseSystem } from "../../engine/systems/automaton-system.ts";
import { movesFrom, type Played } from "../../engine/systems/moves.ts";
import { NEXT } from "../../engine/systems/system.ts";
import { fits, type Happening, happeningOf, happeningOfMachine, uncut } from "./happening.ts";
import { type Progress, type Rules, SLOTS } from "./progress.ts";

/** Explains a log of any system by trying all its moves. Faults have no lines, so they are tried last. */
export class SystemRules implements Rules {
  constructor(
    private readonly system: BaseSystem,
    private readonly progress: Progress,
  ) {}

  *moves(): Generator<() => void> {
    const { system, progress } = this;
    const { nodes, lockstep } = system;
    const [state, unfinished] = [this.state(), progress.unfinished()];
    const faults: (() => void)[] = [];
    for (const played of this.played(state)) {
      const { effect } = played;
      const explaining = (explained: readonly number[]) => () => {
        for (const slot of effect.slots) progress.set(SLOTS, slot, effect.state[slot]);
        for (const node of explained) progress.advance(node);
      };
      const isNext = (node: number) =>
        fits(progress.next(node) as Happening, this.seenAt(node, state, played), system);
      if (nodes === undefined) {
        for (const node of unfinished) if (isNext(node)) yield explaining([node]);
        continue;
      }
      // Nodes in rounds cannot all stop logging at once, so one whose lines have run out may do anything.
      const moved = effect.steps.map(({ node }) => node).filter((node) => !lockstep || progress.next(node));
      if (!moved.every((node) => progress.next(node) && isNext(node))) continue;
      const isDownTooSoon = (node: number) =>
        nodes.local(effect.state, node).crashed &&
        (progress.next(node, Number(moved.includes(node)))?.event ?? "recover") !== "recover";
      if (unfinished.some(isDownTooSoon)) continue;
      if (moved.length > 0) yield explaining(moved);
      else faults.push(explaining([]));
    }
    yield* faults;
  }

  offers(node: number, seen: Happening): Happening[] {
    const state = this.state();
    return [...this.played(state)]
      .filter(({ effect }) => !this.system.nodes || effect.steps.some((each) => each.node === node))
      .map((played) => this.seenAt(node, state, played))
      .filter((offer) => fits(seen, offer, this.system));
  }

  private state(): Int32Array {
    return new Int32Array(this.system.slots).map((_, slot) => this.progress.get(SLOTS, slot));
  }

  /** Real rounds go on after the model has come to rest. */
  private *played(state: Int32Array): Generator<Played> {
    for (const each of movesFrom(this.system, state, this.system.lockstep ? [NEXT] : undefined))
      if (!each.effect.failure) yield each;
  }

  private seenAt(node: number, state: Int32Array, played: Played): Happening {
    const { system } = this;
    const step = played.effect.steps.find((each) => each.node === node)?.step;
    return system.nodes && step
      ? happeningOf(system, node, uncut(system.nodes, step))
      : happeningOfMachine(system, state, played);
  }
}
