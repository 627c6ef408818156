import type { Topology } from "../network/network.ts";
import { ValueTable } from "../value/value-table.ts";
import type { ReplayStep } from "./action.ts";
import type { Audit } from "./audit.ts";
import type { BaseSystem } from "./automaton-system.ts";
import { type Host, MAX_MEMO_BYTES } from "./host.ts";
import type { MachineCalls, NextResult } from "./machine-calls.ts";
import { type Move, NO_PICKS } from "./moves.ts";
import type { Thrown } from "./program.ts";
import { NEXT, NO_NODE, type Pick, type Sink, START, UNFAIR } from "./system.ts";

/** The labels take most of the room and only a story needs them, so they are asked for again. */
type Listed = { readonly ids: number[]; readonly messages: number[]; labels?: string[]; groups?: number[] };

type Successors = Listed | Thrown;

/** A machine's states, and the steps from them that are the same on every network. */
export class MachineMemo {
  states = new ValueTable();
  steps: (Successors | undefined)[] = [];
  outcomes = 0;

  /** `readsNetwork` turns true the first time that `next` does. */
  constructor(public readsNetwork = false) {}

  /** Roughly, with the states that predicates have had decoded. */
  get bytes(): number {
    return this.states.size * 300 + this.states.characters * 10 + this.outcomes * 16;
  }

  /** The tables are replaced rather than emptied, since an earlier network's system may still be using them. */
  forgetIfFull(): void {
    if (this.bytes <= MAX_MEMO_BYTES) return;
    this.states = new ValueTable();
    this.steps = [];
    this.outcomes = 0;
  }
}

/** A machine. Its one slot is the interned state. Each group of fair steps is an event, and the other steps are `NEXT`. */
export class MachineSystem implements BaseSystem {
  readonly slots = 1;
  readonly lockstep = false;
  private readonly states: ValueTable;
  private readonly memo: MachineMemo;
  private starts: Successors | undefined;
  private readonly sharedSteps: (Successors | undefined)[];
  /** Those that are right on this network only. */
  private readonly ownSteps: (Successors | undefined)[] = [];
  private charactersAtLastCheck: number;
  readonly fairnessOf: ((event: number) => number) | undefined;

  constructor(
    private readonly machine: MachineCalls,
    readonly network: Topology,
    shared: MachineMemo,
    private readonly audit: Audit,
    private readonly host: Host,
  ) {
    this.fairnessOf = machine.handlers.fair && ((event) => (event === NEXT ? UNFAIR : event));
    // With no steps to share, there is no use in keeping the states.
    this.memo = shared.readsNetwork ? new MachineMemo(true) : shared;
    this.memo.forgetIfFull();
    this.states = this.memo.states;
    this.sharedSteps = this.memo.steps;
    this.charactersAtLastCheck = this.states.characters;
  }

  bound(): number {
    return this.states.size;
  }

  expand(state: Int32Array, sink: Sink): number {
    const next = this.successors(state, NEXT);
    if ("ids" in next) for (const outcome of next.ids.keys()) emit(next, outcome, sink);
    else sink.threw(NO_NODE, next);
    return 0;
  }

  events(state: Int32Array): number[] {
    const next = this.successors(state, NEXT);
    if (!("ids" in next)) return [NEXT];
    return this.fairnessOf ? [...new Set(this.groups(state, next))] : next.ids.length === 0 ? [] : [NEXT];
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    const next = this.successors(state, event);
    if (!("ids" in next)) {
      sink.threw(NO_NODE, next);
      return;
    }
    const outcomes = this.outcomesOf(state, event);
    const count = outcomes?.length ?? next.ids.length;
    const picked = count > 1 ? pick(NO_NODE, count) : 0;
    emit(next, outcomes?.[picked] ?? picked, sink);
  }

  text(_: number, id: number): string {
    return this.states.text(id);
  }

  value(_: number, id: number): unknown {
    return this.states.value(id);
  }

  intern(_: number, text: string): number {
    return this.states.intern(text);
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
    // With no labels, `next` throws.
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

  /** The outcomes of `next` that make up an event. Nothing where they all do. */
  private outcomesOf(state: Int32Array, event: number): number[] | undefined {
    const next = this.fairnessOf && event !== START ? this.successors(state, NEXT) : undefined;
    if (next === undefined || !("ids" in next)) return undefined;
    return this.groups(state, next).flatMap((group, outcome) => (group === event ? [outcome] : []));
  }

  private groups(state: Int32Array, next: Listed): number[] {
    next.groups ??= this.labels(state).map((label) => this.machine.groupOf(label));
    return next.groups;
  }

  /** By outcome. */
  private labels(state: Int32Array): readonly string[] {
    const next = this.successors(state, NEXT);
    if (!("ids" in next)) return [];
    if (next.labels === undefined) {
      const answer = this.machine.ask(this.network, this.states.text(state[0]));
      next.labels = Array.isArray(answer) ? answer.map(([label]) => label) : [];
    }
    return next.labels;
  }

  private successors(state: Int32Array, event: number): Successors {
    if (event !== START)
      return this.sharedSteps[state[0]] ?? this.ownSteps[state[0]] ?? this.stepFrom(state[0]);
    this.starts ??= this.admit(undefined, this.machine.ask(this.network, undefined));
    return this.starts;
  }

  private stepFrom(id: number): Successors {
    const { machine, memo } = this;
    const text = this.states.text(id);
    const anywhere = memo.readsNetwork ? undefined : machine.askWithoutNetwork(text);
    if (anywhere === undefined) memo.readsNetwork = true;
    const successors = this.admit(text, anywhere ?? machine.ask(this.network, text));
    // An array with wide gaps would turn into a slow dictionary.
    const steps = anywhere ? this.sharedSteps : this.ownSteps;
    while (steps.length < id) steps.push(undefined);
    steps[id] = successors;
    return successors;
  }

  /** Audits an answer, and interns its states. */
  private admit(state: string | undefined, answer: NextResult): Successors {
    this.audit.record(() => audited(this.machine, this.network, state, fingerprint(answer)));
    if (!Array.isArray(answer)) return answer;
    const ids = answer.map(([, text]) => this.states.intern(text));
    this.memo.outcomes += ids.length;
    if (this.states.characters > this.charactersAtLastCheck + 100_000) {
      this.charactersAtLastCheck = this.states.characters;
      this.host.checkMemory(0);
    }
    return { ids, messages: answer.map(([, , messages]) => messages) };
  }
}

/** The audit keeps this for the whole sweep. Made in a method, its closure would keep the system's states too. */
function audited(machine: MachineCalls, network: Topology, state: string | undefined, answer: string) {
  const handler = state === undefined ? "start" : "next";
  return {
    place: `in ${handler}`,
    handler: machine.handlers[handler],
    fingerprint: answer,
    again: () => fingerprint(machine.ask(network, state)),
  };
}

function fingerprint(answer: NextResult): string {
  return Array.isArray(answer) ? answer.join("\n") : answer.message;
}

function emit({ ids, messages }: Listed, outcome: number, sink: Sink): void {
  sink.begin();
  sink.set(0, ids[outcome]);
  sink.end(messages[outcome]);
}
