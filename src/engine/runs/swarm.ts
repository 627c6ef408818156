import { Random, scramble } from "../../model/base/random.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { doesNothing } from "../systems/local-state.ts";
import { type Move, type MoveResult, play } from "../systems/moves.ts";
import type { Pick } from "../systems/system.ts";

const WEIGHTS = [1, 8, 8, 64];
const RECEIPTS_WEIGH = 4;
const IDLE_ONE_IN = 8;
/** How often a fault strikes inside a step or a round. */
const FAULTS_ONE_IN = [2, 4, 16, 256];

/**
 * Picks the moves of one guided run, by swarm testing. Each run has its own weight for each node, channel, action and
 * kind of fault. A bug may need a node to be left out or a timer never to fire, which even weights would seldom give.
 */
export class Swarm {
  private readonly random: Random;
  private readonly weights = new Map<number, number>();
  private readonly scratch: Int32Array;
  private readonly pick: Pick;

  /** `state` is the run's own, which changes as it goes. */
  constructor(
    private readonly system: BaseSystem,
    private readonly state: Int32Array,
    private readonly seed: number,
    blindPick: Pick,
  ) {
    this.random = new Random(seed, 2);
    this.scratch = state.slice();
    const oneIn = FAULTS_ONE_IN[this.random.below(FAULTS_ONE_IN.length)];
    this.pick = (key, count) => {
      const fault = system.faultOfPick?.(key);
      const mayStrike = fault === "crashed" || fault === "restarted" || fault === "lost";
      return mayStrike ? Number(this.random.below(oneIn) === 0) : blindPick(key, count);
    };
  }

  /** It tries each move on a copy first. It passes over all that change nothing, and over most that are idle. */
  next(): Move | undefined {
    const { system, state, scratch, random } = this;
    const events = system.events(state);
    const weights = events.map((event) => this.weightOf(event));
    let idle: Move | undefined;
    for (let total = weights.reduce((a, b) => a + b, 0); total > 0; ) {
      let at = 0;
      for (let roll = random.below(total); roll >= weights[at]; at++) roll -= weights[at];
      total -= weights[at];
      weights[at] = 0;
      scratch.set(state);
      const { move, effect } = play(system, scratch, events[at], this.pick);
      if (effect.failure) return move;
      if (effect.slots.every((slot) => scratch[slot] === state[slot])) continue;
      if (!this.isIdle(effect) || random.below(IDLE_ONE_IN) === 0) return move;
      idle ??= move;
    }
    return idle;
  }

  private weightOf(event: number): number {
    let weight = this.weights.get(event);
    if (weight !== undefined) return weight;
    const { system } = this;
    const { sources } = system;
    const drawn = (...key: number[]) => WEIGHTS[scramble(this.seed, ...key) % WEIGHTS.length];
    if (sources === undefined) weight = drawn(event);
    else {
      const source = event % sources.count;
      if (source < system.network.n) weight = drawn(0, Math.floor(event / sources.count));
      else weight = system.isOptional?.(this.state, event) ? drawn(1) : RECEIPTS_WEIGH * drawn(2, source);
      weight *= drawn(3, sources.actor(event));
    }
    this.weights.set(event, weight);
    return weight;
  }

  /** Whether a node only sends again what is on its way, or ignores a message that holds up no other. */
  private isIdle({ steps }: MoveResult): boolean {
    const { nodes, sources, network } = this.system;
    if (!nodes || !sources || steps.length === 0) return false;
    const [{ node, step }] = steps;
    if (step.received.length > 0) return doesNothing(step) && network.wiring.environment?.unordered === true;
    const onItsWay = (port: number) => nodes.inFlight(this.state, nodes.wires.outgoing[node][port]);
    return (
      step.after === step.before && step.sent.every(({ port, message }) => onItsWay(port).includes(message))
    );
  }
}
