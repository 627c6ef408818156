import { range, times } from "../../model/base/arrays.ts";
import { Odometer } from "../../model/base/odometer.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { Fault } from "./action.ts";
import type { Budget } from "./budgets.ts";
import type { PickedFault } from "./fault-picks.ts";
import type { LocalStep } from "./local-state.ts";
import { type LocalState, NO_MESSAGE } from "./local-state.ts";
import { fireEvery } from "./moves.ts";
import { areIdle, isIdleStep, RoundSystem } from "./round-system.ts";
import type { Pick, Sink } from "./system.ts";
import { NEXT, OPTIONAL, START, STUTTER } from "./system.ts";

/**
 * Rounds with faults. A node that crashes in a round gets any subset of its messages out. One that restarts spends the
 * round on `recover`. A run that has come to rest has no more rounds, unless a lie or a restart can set it going again.
 */
export class FaultyRounds extends RoundSystem {
  override expand(state: Int32Array, sink: Sink): number {
    for (const event of this.events(state)) fireEvery(this, state, event, sink);
    return 0;
  }

  override events(state: Int32Array): number[] {
    const canRevive = (node: number) =>
      this.mayRestartLater(this.local(state, node), state) || this.heedsALie(state, node);
    return !this.mayEnd(state) || range(this.network.n).some(canRevive) ? [NEXT] : [];
  }

  isOptional(state: Int32Array): boolean {
    return this.mayEnd(state);
  }

  mayEnd(state: Int32Array): boolean {
    const { table } = this;
    const living = range(this.network.n)
      .map((node) => this.local(state, node))
      .filter(({ live }) => live);
    const isSilent = living
      .map((local) => table.outbox(local))
      .every(({ sent, thrown }) => !thrown && sent.length === 0);
    return (
      isSilent &&
      living.every((local) =>
        this.ignores(
          local,
          times(local.process.ports, () => NO_MESSAGE),
        ),
      )
    );
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    if (event === START) {
      this.start(pick, sink);
      return;
    }
    const { network, table, faultPicks, budgets } = this;
    const locals = range(network.n).map((node) => this.local(state, node));
    const thrower = locals.findIndex((local) => table.outbox(local).thrown);
    if (thrower >= 0) {
      sink.threw(thrower, table.outbox(locals[thrower]).thrown as Thrown);
      return;
    }
    const wasAtRest = this.mayEnd(state);
    const spent = new Map<Budget, number>();
    let faults = 0;
    const fault = (kind: PickedFault, index: number, options = 2) => {
      const picked = options > 1 ? pick(faultPicks.key(kind, index), options) : 0;
      faults += picked;
      return picked;
    };
    const strikes = (kind: Fault, index: number, budget: Budget) => {
      const used = spent.get(budget) ?? 0;
      if (used === budget.left(state) || fault(kind, index) === 0) return false;
      spent.set(budget, used + 1);
      return true;
    };
    const crashing = locals.map(({ live }, node) => live && strikes("crashed", node, budgets.crashes));
    let sent = 0;
    const arriving = network.channels.map(({ from, to, outPort }, channel) => {
      const isHeard = locals[to].live && !crashing[to];
      if (locals[from].byzantine && isHeard)
        return this.lies.ids[fault("lie", channel, this.lies.ids.length + 1) - 1] ?? NO_MESSAGE;
      const message = table.outbox(locals[from]).byPort[outPort];
      if (message === NO_MESSAGE || (crashing[from] && isHeard && fault("unsent", channel) === 1))
        return NO_MESSAGE;
      sent++;
      return isHeard && strikes("lost", channel, budgets.loss) ? NO_MESSAGE : message;
    });
    const restarting = locals.map(
      (local, node) =>
        local.crashed && local.process.signature.recovers && strikes("restarted", node, budgets.restarts),
    );
    const steps = locals.map((local, node): LocalStep | undefined => {
      if (!restarting[node] && (!local.live || crashing[node])) return undefined;
      const inbox = network.incoming[node].map((channel) => arriving[channel]);
      const outcomes = restarting[node] ? table.recover(local) : table.round(local, inbox);
      return table.one(outcomes, node, pick);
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
    for (const [budget, count] of spent) budget.spend(state, sink, count);
    const stutters =
      wasAtRest &&
      !this.timed &&
      !crashing.includes(true) &&
      steps.every((step) => !step || isIdleStep(table, step));
    sink.end(sent, stutters ? STUTTER : wasAtRest || faults > 0 ? OPTIONAL : 0);
  }

  /** A node at rest may yet crash, and come back without what it had decided. */
  private mayRestartLater({ live, crashed, process }: LocalState, state: Int32Array): boolean {
    const { crashes, restarts } = this.budgets;
    const mayBeDown = crashed || (live && crashes.left(state) > 0);
    return mayBeDown && process.signature.recovers && restarts.left(state) > 0;
  }

  /** Whether a node of a network at rest would act on some lies. */
  private heedsALie(state: Int32Array, node: number): boolean {
    const { incoming, channels } = this.network;
    const { ids } = this.lies;
    const local = this.local(state, node);
    if (!local.live || ids.length === 0) return false;
    const odometer = new Odometer();
    const heard = (channel: number) =>
      this.local(state, channels[channel].from).byzantine
        ? (ids[odometer.pick(ids.length + 1)] ?? NO_MESSAGE)
        : NO_MESSAGE;
    do if (!this.ignores(local, incoming[node].map(heard))) return true;
    while (odometer.advance());
    return false;
  }

  private ignores(local: LocalState, inbox: readonly number[]): boolean {
    return areIdle(this.table, this.table.round(local, inbox));
  }
}
