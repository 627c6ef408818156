import type { Topology } from "../../model/network/network.ts";
import { decode } from "../../model/value/decode.ts";
import { Terms } from "../../model/value/terms.ts";
import type { Audit } from "../../usercode/audit.ts";
import type { Host } from "../../usercode/host.ts";
import type { KeyOrder } from "../../usercode/key-order.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import type { BaseSystem } from "./automaton-system.ts";
import type { MachineCalls, NextResult, Steps } from "./machine-calls.ts";
import { type Move, NO_PICKS } from "./moves.ts";
import { NEXT, NO_NODE, OPTIONAL, type Pick, type Sink, START, type System, UNFAIR } from "./system.ts";

/** A small machine is often searched again, on the next network or for liveness. A large one's steps would fill memory. */
const MAX_REMEMBERED = 300_000;

/** The labels take most of the room and only a story needs them, so they are asked for again. */
type Listed = Omit<Steps, "labels"> & { labels?: readonly unknown[]; groups?: number[] };

type Successors = Listed | Thrown;

/** Remembers the steps from states, until it is full. */
class StepMemo {
  outcomes = 0;
  private readonly byState = new Map<number, Successors>();
  private highest = -1;

  get(state: number): Successors | undefined {
    return state > this.highest ? undefined : this.byState.get(state);
  }

  add(state: number, next: Successors): void {
    if (this.outcomes > MAX_REMEMBERED) return;
    this.highest = Math.max(this.highest, state);
    this.outcomes += 5 + ("states" in next ? next.states.length : 0);
    // An array that was built by pushing has spare room, and a copy has none.
    this.byState.set(
      state,
      "states" in next ? { states: next.states.slice(), messages: next.messages.slice() } : next,
    );
  }
}

/** A machine's states, and the steps from them that are the same on every network. */
export class MachineMemo {
  readonly terms: Terms;
  readonly steps = new StepMemo();

  /** `readsNetwork` turns true the first time that `next` does. */
  constructor(
    order: KeyOrder,
    host: Host,
    public readsNetwork = false,
  ) {
    this.terms = new Terms(order === "kept", (bytes) => host.checkMemory(bytes));
  }

  get bytes(): number {
    return this.terms.bytes + this.steps.outcomes * 30;
  }
}

/** A machine. Its one slot is the interned state. Each group of fair steps is an event, and the other steps are `NEXT`. */
export class MachineSystem implements BaseSystem {
  readonly slots = 1;
  readonly lockstep = false;
  readonly fairnessOf: ((event: number) => number) | undefined;
  readonly isOptional: System["isOptional"];
  private readonly terms: Terms;
  private starts: Successors | undefined;
  /** The steps for which `next` read the network, and which are therefore right only on this one. */
  private readonly ownSteps = new StepMemo();
  private last: { state: number; next: Successors } | undefined;
  /** The two states that predicates have seen last. They are kept so that equal states are the same object. */
  private shown: { id: number; value: unknown }[] = [];

  constructor(
    private readonly machine: MachineCalls,
    readonly network: Topology,
    private readonly memo: MachineMemo,
    private readonly audit: Audit,
  ) {
    this.fairnessOf = machine.handlers.fair && ((event) => (event === NEXT ? UNFAIR : event));
    this.isOptional =
      machine.handlers.fair && ((state, event) => event === NEXT && "states" in this.successors(state, NEXT));
    this.terms = memo.terms;
  }

  bound(): number {
    return this.terms.bound;
  }

  expand(state: Int32Array, sink: Sink): number {
    const next = this.successors(state, NEXT);
    if (!("states" in next)) sink.threw(NO_NODE, next);
    else for (let outcome = 0; outcome < next.states.length; outcome++) emit(next, outcome, sink);
    return 0;
  }

  events(state: Int32Array): number[] {
    const next = this.successors(state, NEXT);
    if (!("states" in next)) return [NEXT];
    return this.fairnessOf ? [...new Set(this.groups(state, next))] : next.states.length === 0 ? [] : [NEXT];
  }

  /** A step that is not fair need never happen, even where it is the only one. */
  mayEnd(state: Int32Array): boolean {
    return this.events(state).every((event) => this.isOptional?.(state, event));
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    const next = this.successors(state, event);
    if (!("states" in next)) {
      sink.threw(NO_NODE, next);
      return;
    }
    const outcomes = this.outcomesOf(state, event);
    const count = outcomes?.length ?? next.states.length;
    const picked = count > 1 ? pick(NO_NODE, count) : 0;
    emit(next, outcomes?.[picked] ?? picked, sink, this.isOptional?.(state, event) ? OPTIONAL : 0);
  }

  text(_: number, id: number): string {
    return this.terms.text(id);
  }

  value(_: number, id: number): unknown {
    const known = this.shown.find((each) => each.id === id) ?? { id, value: this.terms.value(id, true) };
    if (this.shown[0] !== known) this.shown = [known, this.shown[0] ?? known];
    return known.value;
  }

  intern(_: number, text: string): number {
    return this.terms.intern(decode(text));
  }

  decode(state: Int32Array, { event, picks = NO_PICKS }: Move): ReplayStep {
    if (event === START) return { action: { kind: "start" }, outcomes: picks };
    const picked = picks.get(NO_NODE) ?? 0;
    const outcome = this.outcomesOf(state, event)?.[picked] ?? picked;
    return {
      action: { kind: "machine", label: this.labels(state)[outcome] },
      outcomes: outcome ? new Map([[NO_NODE, outcome]]) : NO_PICKS,
    };
  }

  /** The label counts for more than the outcome's number, which changes whenever the machine gains a step. */
  encode(state: Int32Array, { action, outcomes: picks }: ReplayStep): Move | undefined {
    if (action.kind === "start") return { event: START, picks };
    if (action.kind !== "machine" || this.events(state).length === 0) return undefined;
    const labels = this.labels(state);
    // An enabled event with no labels means that `next` throws.
    if (labels.length === 0) return { event: NEXT, picks };
    const recorded = picks.get(NO_NODE) ?? 0;
    const outcome =
      action.label === undefined || labels[recorded] === action.label
        ? recorded
        : labels.indexOf(action.label);
    if (outcome < 0 || (this.fairnessOf && outcome >= labels.length)) return undefined;
    const event = this.fairnessOf ? this.machine.groupOf(labels[outcome]) : NEXT;
    return { event, picks: new Map([[NO_NODE, this.outcomesOf(state, event)?.indexOf(outcome) ?? outcome]]) };
  }

  /** The outcomes of `next` that make up an event, or `undefined` where they all do. */
  private outcomesOf(state: Int32Array, event: number): number[] | undefined {
    const next = this.fairnessOf && event !== START ? this.successors(state, NEXT) : undefined;
    if (next === undefined || !("states" in next)) return undefined;
    return this.groups(state, next).flatMap((group, outcome) => (group === event ? [outcome] : []));
  }

  private groups(state: Int32Array, next: Listed): number[] {
    next.groups ??= this.labels(state).map((label) => this.machine.groupOf(label));
    return next.groups;
  }

  /** The label of each outcome of `next`. */
  private labels(state: Int32Array): readonly string[] {
    const next = this.successors(state, NEXT);
    if (!("states" in next)) return [];
    if (next.labels === undefined) {
      const answer = this.machine.ask(this.terms, this.network, state[0]);
      next.labels = "labels" in answer ? answer.labels : [];
    }
    return next.labels.map(String);
  }

  private successors(state: Int32Array, event: number): Successors {
    if (event === START) {
      this.starts ??= this.audited(undefined, this.machine.ask(this.terms, this.network, undefined));
      return this.starts;
    }
    const id = state[0];
    if (this.last?.state !== id)
      this.last = {
        state: id,
        next: this.memo.steps.get(id) ?? this.ownSteps.get(id) ?? this.stepFrom(id),
      };
    return this.last.next;
  }

  private stepFrom(id: number): Successors {
    const { machine, memo, terms } = this;
    const anywhere = memo.readsNetwork ? undefined : machine.askWithoutNetwork(terms, id);
    if (anywhere === undefined) memo.readsNetwork = true;
    const next = this.audited(id, anywhere ?? machine.ask(terms, this.network, id));
    (anywhere ? memo.steps : this.ownSteps).add(id, next);
    return next;
  }

  private audited(state: number | undefined, answer: NextResult): NextResult {
    this.audit.record(() => auditedCall(this.machine, this.terms, this.network, state, answer));
    return answer;
  }
}

/** The audit keeps this record for the whole sweep, so it refers to the table of states only weakly. */
function auditedCall(
  machine: MachineCalls,
  terms: Terms,
  network: Topology,
  state: number | undefined,
  answer: NextResult,
) {
  const handler = state === undefined ? "start" : "next";
  const [known, expected] = [new WeakRef(terms), fingerprint(answer)];
  return {
    place: `in ${handler}`,
    handler: machine.handlers[handler],
    fingerprint: expected,
    again() {
      const same = known.deref();
      return same ? fingerprint(machine.ask(same, network, state)) : expected;
    },
  };
}

function fingerprint(answer: NextResult): string {
  return "states" in answer ? `${answer.states} ${answer.messages} ${answer.labels}` : answer.message;
}

function emit({ states, messages }: Listed, outcome: number, sink: Sink, hints = 0): void {
  sink.begin();
  sink.set(0, states[outcome]);
  sink.end(messages[outcome], hints);
}
