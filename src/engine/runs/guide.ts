// Guided runs. A deep bug needs many unlikely steps in a row, and a blind run must get them all right at once. A guided
// run goes on from where an earlier one reached something new, so each of those steps need be found only once.
import { times } from "../../model/base/arrays.ts";
import { Random, scramble } from "../../model/base/random.ts";
import type { Topology } from "../../model/network/network.ts";
import { encode } from "../../model/value/encode.ts";
import type { CompiledSpec, InstanceModel } from "../properties/compiled-spec.ts";
import type { Obligation } from "../properties/obligation.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { doesNothing } from "../systems/local-state.ts";
import type { Move, MoveResult } from "../systems/moves.ts";
import { START } from "../systems/system.ts";
import type { Driver } from "./driver.ts";
import { type Schedule, Scheduler } from "./scheduler.ts";
import { Swarm } from "./swarm.ts";

/** A run stops after so many steps in a row that reach nothing new, or so many of its own in all. */
const PATIENCE = 12;
const MAX_NEW_STEPS = 40;
/** A run goes on from the least visited of so many goals, drawn at random. */
const CANDIDATES = 4;
/** A run may set out some steps before its goal, since the last ones may have used up a fault or a term. */
const STEPS_BACK = [0, 0, 0, 1, 1, 2];
const AFRESH_ONE_IN = 32;
const MAX_GOALS = 1_000_000;

/** Where a guided run begins: after these moves on this network. */
export interface Route {
  readonly guide: Guide;
  readonly network: Topology;
  readonly moves: readonly Move[];
}

/** Something that runs have reached. The first `length` of `moves` are the shortest way to it so far. */
interface Goal {
  network: Topology;
  moves: readonly Move[];
  length: number;
  /** How often a run has reached it again, or gone on from it. */
  visits: number;
}

/** Remembers what the runs on one set of nodes and links have reached, and leads new runs on from there. */
export class Guide {
  /** Each kind of goal gets the same share of the runs, or the kind with the most goals would take them all. */
  private readonly kinds = times(4, () => ({ byHash: new Map<number, Goal>(), all: [] as Goal[] }));
  private readonly networks = new Map<string, Topology>();
  private readonly models = new Map<Topology, InstanceModel>();

  constructor(private readonly compiled: CompiledSpec) {}

  get isFull(): boolean {
    return this.kinds.some(({ all }) => all.length > MAX_GOALS);
  }

  /** Now and then a run starts afresh on `fresh`, which may bring new inputs. */
  route(fresh: Topology, seed: number): Route {
    const random = new Random(seed, 1);
    const kinds = this.kinds.filter(({ all }) => all.length > 0);
    if (kinds.length === 0 || random.below(AFRESH_ONE_IN) === 0) {
      const key = encode(fresh.wiring, "the network", true);
      const network = this.networks.get(key) ?? fresh;
      this.networks.set(key, network);
      return { guide: this, network, moves: [] };
    }
    const { all } = kinds[random.below(kinds.length)];
    let goal = all[random.below(all.length)];
    for (let i = 1; i < CANDIDATES; i++) {
      const rival = all[random.below(all.length)];
      if (rival.visits < goal.visits) goal = rival;
    }
    goal.visits++;
    const length = Math.max(1, goal.length - STEPS_BACK[random.below(STEPS_BACK.length)]);
    return { guide: this, network: goal.network, moves: goal.moves.slice(0, length) };
  }

  /** The runs on a network share one model, since a machine numbers its states afresh in each. */
  modelOn(network: Topology, obligations: readonly Obligation[]): InstanceModel {
    let model = this.models.get(network);
    // Obligations are only ever dropped, so their number tells whether they are the same.
    if (model?.obligations.length !== obligations.length) {
      model = this.compiled.instantiate(network, obligations);
      this.models.set(network, model);
    }
    return model;
  }

  /** Takes a run that has not started along its route, and then on for as long as it reaches something new. */
  lead(driver: Driver, { network, moves }: Route, schedule: Schedule, maxSteps: number): void {
    const { run } = driver;
    const { pick } = new Scheduler(run, schedule);
    if (moves.length > 0) driver.repeat(moves);
    else driver.take(START, pick);
    const swarm = new Swarm(run.model.base, run.state, schedule.seed, pick);
    const end = Math.min(maxSteps, run.steps + MAX_NEW_STEPS);
    let next = driver.stopped || run.atHorizon ? undefined : swarm.next();
    for (let stale = 0; next !== undefined && stale < PATIENCE && run.steps < end; ) {
      const { event, picks } = next;
      const effect = driver.take(event, (key) => picks?.get(key) ?? 0);
      next = driver.stopped || run.atHorizon ? undefined : swarm.next();
      // Where no move is left, no run could go on, so that is no goal.
      const isNew =
        next !== undefined && this.note(goalsOf(run.model.base, event, effect), network, run.moves);
      stale = isNew ? 0 : stale + 1;
    }
  }

  private note(hashes: readonly number[][], network: Topology, moves: readonly Move[]): boolean {
    const { length } = moves;
    let isNew = false;
    for (let kind = 0; kind < hashes.length; kind++) {
      const { byHash, all } = this.kinds[kind];
      for (const hash of hashes[kind]) {
        const goal = byHash.get(hash);
        if (goal === undefined) {
          byHash.set(hash, all[all.push({ network, moves, length, visits: 0 }) - 1]);
          isNew = true;
          continue;
        }
        goal.visits++;
        // A way that is no longer takes over too, since it may leave other messages in the channels.
        if (length <= goal.length) [goal.network, goal.moves, goal.length] = [network, moves, length];
      }
    }
    return isNew;
  }
}

/**
 * What a move has reached, as hashes, by kind: local steps, pairs of node states, the list of outputs, and the list of
 * node states. A machine has the parts of its state that the move wrote, and its whole state. A collision only costs a goal.
 */
function goalsOf(system: BaseSystem, event: number, { state, steps, slots }: MoveResult): number[][] {
  const { nodes } = system;
  if (nodes === undefined) {
    const parts = slots.map((slot) => hashOf([event, slot, state[slot]]));
    return [parts, [], [], [hashOf(state.subarray(0, system.slots))]];
  }
  const locals = nodes.processes.map((_, node) => nodes.local(state, node));
  const serials = locals.map(({ serial }) => serial);
  const acted = steps.filter(({ step }) => !doesNothing(step));
  const own = acted.length === 1 ? serials[acted[0].node] : undefined;
  return [
    acted.map(({ step }) => step.serial),
    own === undefined ? [] : serials.map((other) => hashOf([Math.min(own, other), Math.max(own, other)])),
    [hashOf(locals.map(({ output }) => output))],
    [hashOf(serials)],
  ];
}

/** It has 30 bits, which V8 keeps in a `Map` without boxing them. */
function hashOf(numbers: Iterable<number>): number {
  return scramble(...numbers) >>> 2;
}
