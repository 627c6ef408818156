import { range } from "../base/arrays.ts";
import type { Grant } from "../model/spec.ts";
import type { Environment } from "../network/environment.ts";
import type { Topology } from "../network/network.ts";
import { type ReplayStep, ROUND_FAULTS, type RoundFault } from "./action.ts";
import { isIdleStep } from "./idle.ts";
import { type LocalStep, NO_MESSAGE } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";
import { fireEvery, type Move } from "./moves.ts";
import { RoundSystem } from "./round-system.ts";
import { NEXT, type Pick, type Sink, START } from "./system.ts";

/** A fault is a pick of 1 under a key past the nodes' own. `index` is a node for a crash, and otherwise a channel. */
function faultKey({ n, channelCount }: Topology, fault: RoundFault, index: number): number {
  return { crashed: n, unsent: 2 * n, lost: 2 * n + channelCount }[fault] + index;
}

function faultAt(network: Topology, key: number): { fault: RoundFault; index: number } | undefined {
  const fault = ROUND_FAULTS.findLast((each) => faultKey(network, each, 0) <= key);
  return fault && { fault, index: key - faultKey(network, fault, 0) };
}

/**
 * Rounds with crashes and losses, counted in two more slots. A node that crashes in a round gets any subset of its
 * messages out, and then does nothing more. A run that has come to rest has no more rounds, and so no more faults.
 */
export class FaultyRounds extends RoundSystem {
  constructor(
    table: StepTable,
    network: Topology,
    knows: readonly Grant[],
    timed: boolean,
    private readonly environment: Environment,
  ) {
    super(table, network, knows, timed, 2);
  }

  override bound(slot: number): number {
    const { crashes = 0, loss = 0 } = this.environment;
    return slot < this.slots - 2 ? super.bound(slot) : Math.max(crashes, loss) + 1;
  }

  override expand(state: Int32Array, sink: Sink): number {
    for (const event of this.events(state)) fireEvery(this, state, event, sink);
    return 0;
  }

  override events(state: Int32Array): number[] {
    const living = range(this.network.n)
      .map((node) => this.local(state, node))
      .filter(({ crashed }) => !crashed);
    const isSilent = living
      .map((local) => this.table.outbox(local))
      .every(({ sent, thrown }) => !thrown && sent.length === 0);
    const silence = this.network.channels.map(() => NO_MESSAGE);
    return isSilent &&
      living.every((local) => this.table.round(local, silence).every((step) => isIdleStep(this.table, step)))
      ? []
      : [NEXT];
  }

  isOptional(before: Int32Array, _: number, after: Int32Array): boolean {
    return [this.slots - 2, this.slots - 1].some((counter) => after[counter] > before[counter]);
  }

  faultOfPick(key: number): RoundFault | undefined {
    return faultAt(this.network, key)?.fault;
  }

  override decode(state: Int32Array, move: Move): ReplayStep {
    if (move.event === START) return super.decode(state, move);
    const faults: { [Fault in RoundFault]?: number[] } = {};
    const outcomes = new Map<number, number>();
    for (const [key, outcome] of move.picks ?? []) {
      const struck = faultAt(this.network, key);
      if (struck) faults[struck.fault] = [...(faults[struck.fault] ?? []), struck.index];
      else outcomes.set(key, outcome);
    }
    return { action: { kind: "round", faults }, outcomes };
  }

  override encode(state: Int32Array, { action, outcomes }: ReplayStep): Move | undefined {
    const picks = new Map(outcomes);
    for (const fault of ROUND_FAULTS) {
      const indices = action.kind === "round" ? action.faults[fault] : undefined;
      for (const index of indices ?? []) picks.set(faultKey(this.network, fault, index), 1);
    }
    return super.encode(state, { action, outcomes: picks });
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    if (event === START) {
      this.start(pick, sink);
      return;
    }
    const { network, table } = this;
    const { crashes: maxCrashes = 0, loss: maxLosses = 0 } = this.environment;
    const locals = range(network.n).map((node) => this.local(state, node));
    for (const [node, local] of locals.entries()) {
      const { thrown } = table.outbox(local);
      if (thrown === undefined) continue;
      sink.threw(node, thrown);
      return;
    }
    const strikes = (fault: RoundFault, index: number) => pick(faultKey(network, fault, index), 2) === 1;
    let [crashes, losses] = state.subarray(this.slots - 2, this.slots);
    const crashing = locals.map(
      ({ crashed }, node) => !crashed && crashes < maxCrashes && strikes("crashed", node) && ++crashes > 0,
    );
    let sent = 0;
    const arriving = network.channels.map(({ from, to, outPort }, channel) => {
      const message = table.outbox(locals[from]).byPort[outPort];
      if (message === NO_MESSAGE) return NO_MESSAGE;
      const isHeard = !locals[to].crashed && !crashing[to];
      if (crashing[from] && isHeard && strikes("unsent", channel)) return NO_MESSAGE;
      sent++;
      return isHeard && losses < maxLosses && strikes("lost", channel) && ++losses > 0 ? NO_MESSAGE : message;
    });
    const steps = locals.map((local, node): LocalStep | undefined => {
      if (local.crashed || crashing[node]) return undefined;
      const outcomes = table.round(
        local,
        network.incoming[node].map((channel) => arriving[channel]),
      );
      return outcomes[outcomes.length > 1 ? pick(node, outcomes.length) : 0];
    });
    for (const [node, step] of steps.entries()) {
      if (step?.thrown === undefined) continue;
      sink.threw(node, step.thrown, step);
      return;
    }
    const round = this.numberAfter(state);
    sink.begin();
    for (const [node, step] of steps.entries()) {
      if (crashing[node]) sink.set(node, table.crash(locals[node]).id);
      if (step?.after === undefined) continue;
      sink.set(node, step.after.id);
      sink.took(node, step);
    }
    if (round >= 0) sink.set(network.n, round);
    sink.set(this.slots - 2, crashes);
    sink.set(this.slots - 1, losses);
    sink.end(sent);
  }
}
