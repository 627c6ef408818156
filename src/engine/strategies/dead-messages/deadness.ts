import { LimitReached, UserError, wasStopped } from "../../../model/base/errors.ts";
import { ABSENT, PairTable } from "../../../model/base/pair-table.ts";
import type { Host } from "../../../usercode/host.ts";
import { type AddEdge, ROOT, shortestPath } from "../../search/graph-algorithms.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import { doesNothing, type Envelope, type LocalState, type LocalStep } from "../../systems/local-state.ts";
import { envelopeKey } from "../../systems/step-table.ts";
import type { Receipt } from "../symmetry/mirror.ts";
import type { Orbits } from "../symmetry/orbits.ts";

export type StepTest = (node: number, step: LocalStep) => boolean;

const [ALIVE, DEAD] = [0, 1];

/** Ends a search that drops dead messages, with nothing proved. */
export class CannotPrune extends UserError {
  constructor() {
    super("dead messages cannot be dropped");
  }
}

/**
 * A message is dead in its receiver's local state if it is ignored there, and in every local state that the steps seen
 * so far lead to. Each answer is an assumption, which a later step may break. It is never changed within one pass, so
 * that a state always has the same successors.
 */
export class Deadness {
  /** Whether every message that this pass took for dead still is. */
  stands = true;
  /** The pairs of local states with a step from one to the other, by serial. They are kept from pass to pass. */
  private readonly steps = new PairTable();
  /** By node and local state: the ids of the states that its steps lead to. */
  private readonly successors: (number[] | undefined)[][];
  /** By local state and message. */
  private answers = new PairTable();
  private deadIn = new Map<LocalState, Envelope[]>();

  /**
   * A receipt counts as ignored only if it `isUnseen` by the properties. Under symmetry, each step stands for all its
   * images, and an ignored receipt is verified like a real one.
   */
  constructor(
    private readonly system: ChannelSystem,
    private readonly host: Host,
    private readonly isUnseen?: StepTest,
    public orbits?: Orbits,
  ) {
    this.successors = system.processes.map(() => []);
  }

  startPass(): void {
    [this.stands, this.answers, this.deadIn] = [true, new PairTable(), new Map()];
  }

  noteStep(node: number, from: LocalState, to: LocalState): void {
    if (from !== to && this.steps.get(from.serial, to.serial) === ABSENT) this.addStep(node, from, to);
  }

  isDead(node: number, local: LocalState, port: number, message: number): boolean {
    const known = this.answers.get(local.serial, envelopeKey(message, port, local.process.ports));
    return known === ABSENT ? this.workOut(node, local, { port, message }) : known === DEAD;
  }

  private addStep(firstNode: number, firstFrom: LocalState, firstTo: LocalState): void {
    const steps: [number, LocalState, LocalState][] = [[firstNode, firstFrom, firstTo]];
    for (const [node, from, to] of steps) {
      if (this.steps.get(from.serial, to.serial) !== ABSENT) continue;
      this.steps.add(from.serial, to.serial, 0);
      this.successors[node][from.id] ??= [];
      this.successors[node][from.id]?.push(to.id);
      for (const mirror of this.orbits?.mirrors ?? [])
        steps.push([mirror.permutation[node], mirror.stateImage(from), mirror.stateImage(to)]);
      for (const { port, message } of this.deadIn.get(from) ?? [])
        this.stands &&= this.isDead(node, to, port, message);
    }
  }

  /** Looks for a way to a state that heeds the message. All on that way are alive; with no such way, all are dead. */
  private workOut(node: number, first: LocalState, envelope: Envelope): boolean {
    const { states } = first.process;
    const key = keyOf(first, envelope);
    const answerAt = (id: number) => this.answers.get(states[id].serial, key);
    const seen = new Set<number>();
    const edges = (id: number, add: AddEdge) => {
      for (const next of id === ROOT ? [first.id] : (this.successors[node][id] ?? [])) {
        if (seen.has(next) || answerAt(next) === DEAD) continue;
        seen.add(next);
        add(next, 0);
      }
    };
    const heeds = (id: number) => answerAt(id) === ALIVE || !this.ignores(node, states[id], envelope);
    const way = shortestPath(this.host, edges, heeds);
    if (way) this.markAlive(way.map(({ vertex }) => [node, states[vertex], envelope]));
    for (const id of way ? [] : seen) {
      this.answers.add(states[id].serial, key, DEAD);
      if (!this.deadIn.has(states[id])) this.deadIn.set(states[id], []);
      this.deadIn.get(states[id])?.push(envelope);
    }
    return way === undefined;
  }

  /** Only an ignored receipt is verified, so the images of any other might look dead. They are marked with it. */
  private markAlive(receipts: Receipt[]): void {
    for (const receipt of receipts) {
      const [, local, envelope] = receipt;
      const known = this.answers.get(local.serial, keyOf(local, envelope));
      this.stands &&= known !== DEAD;
      if (known !== ABSENT) continue;
      this.answers.add(local.serial, keyOf(local, envelope), ALIVE);
      for (const mirror of this.orbits?.mirrors ?? []) receipts.push(mirror.receiptImage(receipt));
    }
  }

  /** A node that is down drops whatever arrives. */
  private ignores(node: number, local: LocalState, { port, message }: Envelope): boolean {
    if (!local.live) return true;
    const { system, isUnseen, orbits } = this;
    const steps =
      local.awake && tentatively(() => system.table.all(system.table.receive(local, port, message)));
    if (!steps || steps.length === 0 || !steps.every(doesNothing)) return false;
    orbits?.verify(node, steps[0]);
    if (isUnseen === undefined) return true;
    const images = steps.flatMap((step) => [...(orbits?.stepsLike(node, step) ?? [[step, node] as const])]);
    return tentatively(() => images.every(([image, at]) => isUnseen(at, image)));
  }
}

function keyOf({ process }: LocalState, { port, message }: Envelope): number {
  return envelopeKey(message, port, process.ports);
}

/** No run need bring this message to this state, so a broken rule is not reported. It only keeps the message alive. */
function tentatively<T>(work: () => T): T | false {
  try {
    return work();
  } catch (error) {
    // After a call that did not return, each further one could lose as many seconds.
    if (wasStopped(error)) throw new CannotPrune();
    if (error instanceof UserError || error instanceof LimitReached) return false;
    throw error;
  }
}
