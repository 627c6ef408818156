// The model's side of a conformance test: its local steps, and for each a sequence that a real run brings to its node.
import { SeenVectors } from "../../engine/properties/seen-vectors.ts";
import { type BaseSystem, nodesOf } from "../../engine/systems/automaton-system.ts";
import { type LocalState, type LocalStep, NO_MESSAGE } from "../../engine/systems/local-state.ts";
import { type Move, movesFrom, type Played, play } from "../../engine/systems/moves.ts";
import { times } from "../../model/base/arrays.ts";
import { UserError } from "../../model/base/errors.ts";
import type { Host } from "../../usercode/host.ts";
import type { Choice } from "../../usercode/program.ts";
import { withTraps } from "../../usercode/traps.ts";
import { on } from "../explain.ts";
import { type Happening, happeningOf, happeningOfMachine, uncut } from "./happening.ts";

/** One outcome of one event. Equal steps, and equal states, are one object. */
export interface Step {
  readonly after: object | undefined;
  readonly choices: readonly Choice[];
}

/** One network's steps. A machine counts as one node. */
export interface Steps<Own extends Step = Step> {
  readonly system: BaseSystem;
  takenBy(state: Int32Array, played: Played): readonly { node: number; step: Own }[];
  /** Every outcome of the same event in the state `from`. There is none if it is not enabled there. */
  alike(step: Own, from: object | undefined): readonly Own[];
  /** With `sendsAhead`, a node in rounds sends each round's messages at the end of the round before. */
  happening(node: number, step: Own, sendsAhead: boolean): Happening;
}

export const stepsOf = (system: BaseSystem): Steps =>
  system.nodes ? processSteps(system) : machineSteps(system);

function processSteps(system: BaseSystem): Steps<LocalStep> {
  const nodes = nodesOf(system);
  const { table } = nodes;
  function outcomes(step: LocalStep, from: LocalState | undefined): readonly LocalStep[] {
    if (from === undefined) return table.all(table.start((step.after as LocalState).process));
    const { knowledge, signature } = from.process;
    if (step.handler === "trans") {
      const arrived = (port: number) =>
        step.received.find((each) => each.port === port)?.message ?? NO_MESSAGE;
      return table.outbox(from).thrown
        ? []
        : table.all(table.round(from, times(knowledge.inDegree, arrived)));
    }
    const action = signature.actions.findIndex(({ name }) => name === step.action);
    if (action >= 0 && ((table.enabledActions(from) >> action) & 1) === 0) return [];
    return table.outcomesLike(step, step.handler === "recover" ? table.crash(from) : from, step.received[0]);
  }
  const others = remembering((step: LocalStep, from: LocalState | undefined) =>
    outcomes(step, from).filter(({ after }) => after),
  );
  return {
    system,
    takenBy: (_, { effect }) =>
      effect.steps
        .filter(({ step }) => !step.after?.byzantine)
        .map(({ node, step }) => ({ node, step: uncut(nodes, step) })),
    alike: (step, from) =>
      from === step.before && step.choices.length === 0 ? [step] : others(step, from as LocalState),
    happening(node, step, sendsAhead) {
      const after = step.after as LocalState;
      return happeningOf(
        system,
        node,
        sendsAhead ? { ...step, sent: (after.outbox ?? withTraps(() => table.outbox(after))).sent } : step,
      );
    },
  };
}

type MachineStep = Step & { readonly happening: Happening };

function machineSteps(system: BaseSystem): Steps<MachineStep> {
  const states = new Map<string, Int32Array>();
  const steps = new Map<string, MachineStep>();
  function stepOf(state: Int32Array, played: Played): MachineStep {
    const happening = happeningOfMachine(system, state, played);
    const to = played.effect.state.join();
    const key = `${state} ${to} ${happening.event} ${happening.label}`;
    if (!states.has(to)) states.set(to, played.effect.state.slice());
    if (!steps.has(key)) steps.set(key, { after: states.get(to), choices: [], happening });
    return steps.get(key) as MachineStep;
  }
  return {
    system,
    takenBy: (state, played) => [{ node: 0, step: stepOf(state, played) }],
    alike: remembering(({ happening }: MachineStep, from: Int32Array | undefined) =>
      [...movesFrom(system, from)]
        .flatMap((played) =>
          played.effect.failure ? [] : stepOf(from ?? new Int32Array(system.slots), played),
        )
        .filter((each) => each.happening.label === happening.label),
    ),
    happening: (_, { happening }) => happening,
  };
}

/** The implementation runs between these calls, so each must set the traps for itself, which is slow. */
function remembering<Own, From>(find: (step: Own, from: From) => Own[]): (step: Own, from: From) => Own[] {
  const known = new Map<Own, Map<From, Own[]>>();
  return (step, from) => {
    const own = known.get(step) ?? new Map<From, Own[]>();
    const found = own.get(from) ?? withTraps(() => find(step, from));
    known.set(step, own.set(from, found));
    return found;
  };
}

/** What one node does in a run, from its start, as a list that is linked backwards. */
export interface Sequence {
  readonly steps: Steps;
  readonly node: number;
  readonly last: Step;
  readonly before: Sequence | undefined;
  readonly length: number;
}

function extended(before: Sequence | undefined, steps: Steps, node: number, last: Step): Sequence {
  return { steps, node, last, before, length: (before?.length ?? 0) + 1 };
}

/** Each node's part in a run, up to any step that throws. A Byzantine node has none. */
export function sequencesIn(system: BaseSystem, moves: readonly Move[]): (Sequence | undefined)[] {
  const [steps, state] = [stepsOf(system), new Int32Array(system.slots)];
  const sequences: Sequence[] = [];
  for (const { event, picks } of moves) {
    const before = state.slice();
    const played = play(system, state, event, (key) => picks?.get(key) ?? 0);
    if (played.effect.failure) break;
    for (const { node, step } of steps.takenBy(before, played))
      sequences[node] = extended(sequences[node], steps, node, step);
  }
  return sequences;
}

/** Pairs are only a help, so they get no more than so many events in all. */
const EVENTS_FOR_PAIRS = 200_000;

/** Searches networks breadth first, and keeps the shortest sequence that it meets for each step. */
export class StepSearch {
  readonly shortest = new Map<Step, Sequence>();
  /** Sequences for two steps in a row. The second shows what the first has done to state that is not observed. */
  readonly pairs: Sequence[] = [];
  /** Whether no limit has been met. */
  complete = true;
  private readonly followers = new Map<Step | undefined, Set<Step>>();
  private readonly spent = { states: 0, events: 0, onPairs: 0 };

  constructor(
    private readonly maxStates: number,
    private readonly host: Host,
  ) {}

  add(system: BaseSystem, horizon: number): void {
    const { spent, maxStates } = this;
    const steps = stepsOf(system);
    const seen = new SeenVectors(Infinity);
    let layer: { state?: Int32Array; sequences: readonly Sequence[] }[] = [{ sequences: [] }];
    for (let depth = 0; depth <= horizon && layer.length > 0; depth++) {
      const next: typeof layer = [];
      for (const { state, sequences } of layer) {
        for (const played of movesFrom(system, state)) {
          const { failure, state: after } = played.effect;
          if (failure) {
            const cause = `the model's ${failure.thrown.handler} throws ${failure.thrown.message}`;
            throw new UserError(on(system.network, `${cause}. Check it first`));
          }
          const longer = [...sequences];
          for (const { node, step } of steps.takenBy(state ?? new Int32Array(system.slots), played))
            longer[node] = this.noted(extended(sequences[node], steps, node, step));
          if (system.isOutside?.(after) || !seen.add(after)) continue;
          next.push({ state: after, sequences: longer });
          if (++spent.states % 4096 === 0) this.host.checkMemory(0);
          this.complete = spent.states <= maxStates && spent.events <= 2 * maxStates;
          if (!this.complete) return;
        }
      }
      layer = next;
    }
  }

  private noted(sequence: Sequence): Sequence {
    const { last, before, length } = sequence;
    const known = this.shortest.get(last)?.length;
    if (known === undefined || length < known) {
      this.shortest.set(last, sequence);
      this.spent.events += length - (known ?? 0);
    }
    const followers = this.followers.get(before?.last) ?? new Set();
    if (this.spent.onPairs < EVENTS_FOR_PAIRS && !followers.has(last)) {
      this.followers.set(before?.last, followers.add(last));
      this.pairs.push(sequence);
      this.spent.onPairs += length;
    }
    return sequence;
  }
}
