import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import { nodesOf } from "../../engine/systems/automaton-system.ts";
import type { LocalState } from "../../engine/systems/local-state.ts";
import { play } from "../../engine/systems/moves.ts";
import type { StepTable } from "../../engine/systems/step-table.ts";
import { NEXT, START } from "../../engine/systems/system.ts";
import { times } from "../../model/base/arrays.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import { counted } from "../../model/base/words.ts";
import type { Topology } from "../../model/network/network.ts";
import { show } from "../../model/value/show.ts";
import type { Transfer } from "../../model/views.ts";

/** The most rounds times nodes that a run may take, since every state is kept. */
const MAX_STEPS = 10_000_000;
const MAX_ROUNDS = 200_000;

/** A handler's exception, which ends the analysis with a violation. */
export class Crash extends Error {
  constructor(
    message: string,
    readonly network: Topology,
  ) {
    super(message);
  }
}

/** The one run of a deterministic automaton on a ring, to its end, its horizon or `lastRound`. */
export class RingRun {
  /** Messages, by round from 1. */
  readonly sent: number[] = [0];
  /** Whether the run would have gone on. */
  readonly cut: boolean;
  private readonly states: LocalState[][] = [];
  private readonly table: StepTable;

  constructor(
    compiled: CompiledSpec,
    readonly network: Topology,
    lastRound = compiled.horizonOn(network),
  ) {
    const system = compiled.instantiate(network, []).base;
    const nodes = nodesOf(system);
    const state = new Int32Array(system.slots);
    this.table = nodes.table;
    do {
      if (this.rounds >= Math.min(MAX_ROUNDS, MAX_STEPS / network.n))
        throw new LimitReached(
          `the run is still going after ${counted(this.rounds, "round")}: give a horizon`,
        );
      const { failure, messages } = play(system, state, this.rounds < 0 ? START : NEXT, refuseChoice).effect;
      if (failure) {
        const { node, thrown } = failure;
        throw new Crash(`${thrown.handler} threw ${thrown.message} at node ${network.uids[node]}`, network);
      }
      this.sent[this.states.push(times(network.n, (node) => nodes.local(state, node))) - 1] = messages;
    } while (this.rounds < lastRound && system.events(state).length > 0);
    this.cut = system.events(state).length > 0;
  }

  get rounds(): number {
    return this.states.length - 1;
  }

  /** A node's state after a round. A run that has ended stays as it is. */
  at(round: number, node: number): LocalState {
    return this.states[Math.min(round, this.rounds)][node];
  }

  /** What a node in this state sends in the next round. */
  sending(state: LocalState): Transfer<unknown>[] {
    return this.table.transfers(this.table.outbox(state).sent);
  }

  describe(state: LocalState): string {
    return `has ${show(state.value)} and sends ${show(this.sending(state).map(({ message }) => message))}`;
  }

  /** The nodes whose status is ever "leader", each with the first round after which it is, earliest first. */
  leaders(): { node: number; round: number }[] {
    return times(this.network.n, (node) => ({
      node,
      round: this.states.findIndex((states) => statusOf(states[node]) === "leader"),
    }))
      .filter(({ round }) => round >= 0)
      .sort((a, b) => a.round - b.round);
  }
}

export function statusOf({ shown }: LocalState): unknown {
  return (shown as { status?: unknown } | null | undefined)?.status;
}

function refuseChoice(): never {
  throw new UserError(
    "the lower bound is about deterministic algorithms, but a handler calls choose() or flip()",
    {
      stack: "",
    },
  );
}
