import { Odometer } from "../../model/base/odometer.ts";
import type { Topology } from "../../model/network/network.ts";
import { withSortedKeys } from "../../usercode/key-order.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import { doesNothing, type LocalState, type LocalStep, NO_MESSAGE, type Outbox } from "./local-state.ts";
import { type Move, NO_PICKS } from "./moves.ts";
import { NO_EXTRA, ProcessSystem, type Setup } from "./process-system.ts";
import type { StepTable } from "./step-table.ts";
import { NEXT, type Pick, type Sink, START } from "./system.ts";

/** Each node's outcomes in the coming round, or the `msgs` that threw. */
type Round = (readonly LocalStep[])[] | { readonly node: number; readonly thrown: Thrown };

/**
 * A single run that has taken `STEPS_AT_FIRST` distinct steps is not repeating itself, so the memo no longer helps it.
 * From then on the memo is emptied about every `STEPS_THEN` steps, since a small one is quicker to search.
 */
const STEPS_AT_FIRST = 100_000;
const STEPS_THEN = 4000;

/** Synchronous rounds. A `timed` system also keeps the round number, in one more slot. */
export class RoundSystem extends ProcessSystem {
  readonly lockstep = true;
  private lastRound = 0;
  private readonly outboxes: Outbox[] = [];
  private readonly inbox: number[] = [];

  constructor(
    setup: Setup,
    network: Topology,
    protected readonly timed: boolean,
  ) {
    super(setup, network, network, timed ? 1 : 0);
  }

  override bound(slot: number): number {
    return this.timed && slot === this.network.n ? this.lastRound + 1 : super.bound(slot);
  }

  expand(state: Int32Array, sink: Sink): number {
    const round = this.nextRound(state);
    if (isIdle(this.table, round)) return 0;
    if (!Array.isArray(round) || round.every(isCertain)) {
      this.run(state, round, NO_PICK, sink);
      return 0;
    }
    const odometer = new Odometer();
    const pick: Pick = (_, count) => odometer.pick(count);
    do this.run(state, round, pick, sink);
    while (odometer.advance());
    return 0;
  }

  events(state: Int32Array): number[] {
    return this.isSending(state) || !isIdle(this.table, this.nextRound(state)) ? [NEXT] : [];
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    if (event === START) this.start(pick, sink);
    else this.run(state, this.nextRound(state), pick, sink);
  }

  forgetting(): (state: Int32Array) => void {
    const { table, processes } = this;
    const firstIds = processes.map(({ states }) => states.length);
    let due = table.steps + STEPS_AT_FIRST;
    return (state) => {
      if (table.steps < due) return;
      for (const [node, process] of processes.entries())
        process.forget(firstIds[node], this.local(state, node));
      table.forgetSteps();
      due = table.steps + processes.reduce((sum, { awake }) => sum + awake.size, STEPS_THEN);
    };
  }

  inFlight(state: Int32Array, channel: number): number[] {
    const { from, outPort } = this.network.channels[channel];
    const message = this.table.outbox(this.local(state, from)).byPort[outPort];
    return message === NO_MESSAGE ? [] : [message];
  }

  decode(_: Int32Array, { event, picks = NO_PICKS }: Move): ReplayStep {
    return this.faultPicks.decode({ kind: event === START ? "start" : "round" }, picks);
  }

  encode(state: Int32Array, step: ReplayStep): Move | undefined {
    const picks = this.faultPicks.encode(step);
    if (step.action.kind === "start") return { event: START, picks };
    return picks && step.action.kind === "round" && this.events(state).length > 0
      ? { event: NEXT, picks }
      : undefined;
  }

  protected numberAfter(state: Int32Array): number {
    const number = this.timed ? state[this.network.n] + 1 : NO_EXTRA;
    this.lastRound = Math.max(this.lastRound, number);
    return number;
  }

  private isSending(state: Int32Array): boolean {
    for (let node = 0; node < this.network.n; node++) {
      const { sent, thrown } = this.table.outbox(this.local(state, node));
      if (sent.length > 0 || thrown) return true;
    }
    return false;
  }

  private run(state: Int32Array, round: Round, pick: Pick, sink: Sink): void {
    const number = this.numberAfter(state);
    if (Array.isArray(round)) this.moveTogether(round, pick, sink, number);
    else sink.threw(round.node, round.thrown);
  }

  private nextRound(state: Int32Array): Round {
    const { network, table, outboxes, inbox } = this;
    const { n, incoming, channels } = network;
    let silent = true;
    for (let node = 0; node < n; node++) {
      const outbox = table.outbox(this.local(state, node));
      if (outbox.thrown) return { node, thrown: outbox.thrown };
      outboxes[node] = outbox;
      if (outbox.sent.length > 0) silent = false;
    }
    const outcomes = new Array<readonly LocalStep[]>(n);
    for (let node = 0; node < n; node++) {
      const local = this.local(state, node);
      const known = silent ? local.unprompted : undefined;
      for (let port = 0; known === undefined && port < incoming[node].length; port++) {
        const { from, outPort } = channels[incoming[node][port]];
        inbox[port] = outboxes[from].byPort[outPort];
      }
      outcomes[node] = known ?? table.round(local, inbox);
    }
    return outcomes;
  }
}

/** A run ends where no outcome of `choose` could send or change anything. If just some do nothing, those make a loop. */
function isIdle(table: StepTable, round: Round): boolean {
  return Array.isArray(round) && round.every((steps) => areIdle(table, steps));
}

const NO_PICK: Pick = () => 0;

function isCertain(steps: readonly LocalStep[]): boolean {
  return steps.length === 1;
}

const MAX_ORDERS = 1000;

/** The answers of `onlyReorders`. */
const settled = new WeakMap<LocalState, boolean>();

/** Whether every outcome of a call is idle. The first few nearly always tell, which saves working out the rest. */
export function areIdle(table: StepTable, steps: readonly LocalStep[]): boolean {
  const isIdle = (step: LocalStep) => isIdleStep(table, step);
  return steps.length === 1 ? isIdle(steps[0]) : steps.every(isIdle) && table.all(steps).every(isIdle);
}

/** Whether a node's part in a round counts for nothing. Where the order of keys is kept, it may still change that. */
export function isIdleStep(table: StepTable, step: LocalStep): boolean {
  if (doesNothing(step)) return true;
  const { before, after, sent, received } = step;
  if (!table.keepsOrder || !before?.live || before.text.length !== after?.text.length) return false;
  if (sent.length > 0 || received.length > 0) return false;
  if (!settled.has(before)) settled.set(before, onlyReorders(table, before));
  return settled.get(before) === true;
}

/** A new order can lead to more in a later round, so every order that silent rounds reach is tried. */
function onlyReorders(table: StepTable, first: LocalState): boolean {
  const silence = new Array<number>(first.process.knowledge.inDegree).fill(NO_MESSAGE);
  const data = withSortedKeys(first.text);
  const orders = new Set([first]);
  for (const state of orders) {
    if (table.changesOutput(first, state) || withSortedKeys(state.text) !== data) return false;
    const { sent, thrown } = table.outbox(state);
    if (thrown || sent.length > 0 || orders.size > MAX_ORDERS) return false;
    for (const { after } of table.all(table.round(state, silence))) {
      if (after === undefined) return false;
      orders.add(after);
    }
  }
  return true;
}
