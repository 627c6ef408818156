import { sameNumbers, times } from "../../../model/base/arrays.ts";
import { ABSENT, PairTable } from "../../../model/base/pair-table.ts";
import type { LocalState, LocalStep } from "../../systems/local-state.ts";
import type { StepTable } from "../../systems/step-table.ts";
import type { LocalSet } from "./local-proofs.ts";

/** A point's number is split in two for the table. */
const HALF = 2 ** 26;

/**
 * One node's part in a recorded run, as numbers, so that it can be looked up. Each in-port has its count of
 * messages, then each one's id and its clock on the node's own ports. Each out-port has its count, then the ids.
 */
export type Script = readonly number[];

/** All that one node can do with a script. It depends on nothing else, so it serves any network. */
export interface Solo extends LocalSet {
  readonly start: LocalState;
  readonly script: Script;
  /** For each message sent, in the script's order: the least taken from each in-port on sending it. */
  readonly needs: readonly number[];
}

/** The memo holds about 100 MB. */
const MAX_WORDS = 10_000_000;
const WORDS_A_SOLO = 60;

/** A node has the same script in many networks of a sweep, so each is explored once. It forgets all when full. */
export class SoloMemo {
  /** By hash. Of two scripts with one hash, the later is kept. */
  private readonly solos = new Map<number, Solo>();
  private words = 0;

  constructor(readonly table: StepTable) {}

  /** Gives nothing if the node strays from the script, if the order of its receipts matters, or past `maxStates`. */
  explore(start: LocalState, script: Script, maxStates: number): Solo | undefined {
    const hash = hashOf(start.serial, script);
    const known = this.solos.get(hash);
    if (known?.start === start && sameNumbers(known.script, script)) return known;
    const solo = new Exploration(this.table, start, script).run(maxStates);
    if (solo === undefined) return undefined;
    if (this.words > MAX_WORDS) {
      this.solos.clear();
      this.words = 0;
    }
    this.solos.set(hash, solo);
    this.words += WORDS_A_SOLO + script.length + solo.needs.length + solo.states.length + solo.steps.length;
    return solo;
  }
}

/** The hash has 30 bits, since V8 keeps such integers unboxed. */
function hashOf(seed: number, numbers: readonly number[]): number {
  let hash = seed;
  for (let i = 0; i < numbers.length; i++) hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + numbers[i];
  return hash & 0x3fffffff;
}

export function only(outcomes: readonly LocalStep[]): LocalStep | undefined {
  return outcomes.length === 1 ? outcomes[0] : undefined;
}

const places = new PairTable();

class Exploration {
  private readonly inDegree: number;
  /** Of the in-ports and then the out-ports: how many messages each has, and where they start in the script. */
  private readonly counts: number[] = [];
  private readonly firsts: number[] = [];
  /** For each point, a row of how many messages have gone through each port. */
  private readonly rows: number[];
  private readonly needs: number[];
  /** By out-port: the place of its first message among all those sent. */
  private readonly sentBefore = [0];

  constructor(
    private readonly table: StepTable,
    private readonly start: LocalState,
    private readonly script: Script,
  ) {
    const { inDegree, outDegree } = start.process.knowledge;
    this.inDegree = inDegree;
    for (let port = 0, at = 0; port < inDegree + outDegree; port++) {
      const count = script[at++];
      this.counts.push(count);
      this.firsts.push(at);
      at += port < inDegree ? count * (1 + inDegree) : count;
      if (port >= inDegree) this.sentBefore.push(this.sentBefore[port - inDegree] + count);
    }
    this.rows = times(this.counts.length, () => 0);
    this.needs = times(this.sentBefore[outDegree] * inDegree, (i) => this.counts[i % inDegree]);
  }

  run(maxStates: number): Solo | undefined {
    const { table, start, script, inDegree, counts, rows, needs } = this;
    const width = counts.length;
    // A point is numbered in a mixed radix.
    const strides = [1];
    for (let port = 0; port < inDegree; port++) strides.push(strides[port] * (counts[port] + 1));
    const wake = only(table.wake(start));
    if (strides[inDegree] > HALF * HALF || wake?.after === undefined || !this.sends(wake, 0))
      return undefined;
    const [states, steps, numbers] = [[wake.after], [wake], [0]];
    places.clear();

    for (let point = 0; point < states.length; point++) {
      for (let port = 0; port < inDegree; port++) {
        const [at, next] = [point * width, states.length * width];
        const message = this.nextOn(port, at);
        if (message === ABSENT) continue;
        const step = only(table.receive(states[point], port, message));
        if (step?.after === undefined) return undefined;
        for (let i = 0; i < width; i++) rows[next + i] = rows[at + i];
        rows[next + port]++;
        if (!this.sends(step, next)) return undefined;
        steps.push(step);

        const number = numbers[point] + strides[port];
        const high = Math.floor(number / HALF);
        const known = places.get(high, number - high * HALF);
        if (known === ABSENT) {
          if (states.length >= maxStates) return undefined;
          places.add(high, number - high * HALF, states.length);
          numbers.push(number);
          states.push(step.after);
        } else {
          if (states[known] !== step.after) return undefined;
          for (let i = inDegree; i < width; i++)
            if (rows[known * width + i] !== rows[next + i]) return undefined;
        }
      }
    }
    states.push(start);
    return { start, script, states, steps, needs, answers: new Map() };
  }

  /** A port's next message at the row at `at`, if there is one and the point has reached its clock. */
  private nextOn(port: number, at: number): number {
    const { script, rows, inDegree } = this;
    if (rows[at + port] === this.counts[port]) return ABSENT;
    const entry = this.firsts[port] + rows[at + port] * (1 + inDegree);
    for (let other = 0; other < inDegree; other++)
      if (rows[at + other] < script[entry + 1 + other]) return ABSENT;
    return script[entry];
  }

  /** Counts the step's sends into the row at `at`. Each must be the next in the script. */
  private sends({ sent }: LocalStep, at: number): boolean {
    const { rows, needs, inDegree } = this;
    for (const { port, message } of sent) {
      const column = inDegree + port;
      const place = rows[at + column]++;
      if (place === this.counts[column] || this.script[this.firsts[column] + place] !== message) return false;
      const need = (this.sentBefore[port] + place) * inDegree;
      for (let from = 0; from < inDegree; from++)
        needs[need + from] = Math.min(needs[need + from], rows[at + from]);
    }
    return true;
  }
}
