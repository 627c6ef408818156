import type { Arbitrary } from "fast-check";
import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import { Driver } from "../../engine/runs/driver.ts";
import { PLAIN, SCHEDULE_KINDS, type Schedule } from "../../engine/runs/scheduler.ts";
import { type ReplayStep, withOneFaultFewer } from "../../engine/systems/action.ts";
import { type Move, type Path, replaySteps } from "../../engine/systems/moves.ts";
import { range } from "../../model/base/arrays.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import { Random } from "../../model/base/random.ts";
import type { Givens } from "../../model/network/givens.ts";
import type { Topology } from "../../model/network/network.ts";
import {
  blocks,
  type Cut,
  carryOver,
  clusterCuts,
  inputCuts,
  labelCuts,
  linkCuts,
  nodeCuts,
} from "./cuts.ts";
import type { FailureSignature } from "./failure-signature.ts";
import { type Reshaped, reshape } from "./reshape.ts";

/** The budget counts steps of single nodes and not time, so that the result is the same on any machine. */
const BUDGET = 8_000_000;
/** Up to this size a network is cheap enough to try with many schedules and other orders of its uids. */
const SMALL = 12;
const SCHEDULES_WHEN_SMALL = 18;
const SCHEDULES_WHEN_LARGE = 3;
const REORDERINGS = 12;

export interface Bounds {
  readonly minNodes: number;
  readonly givens: Givens;
  /** No link may be cut, because the network would then be of another family. */
  readonly keepsLinks?: boolean;
  /** The network may not change, because the scope is a list that any cut might leave. */
  readonly keepsNetwork?: boolean;
  /** Only nodes may be cut, because the scope has one network of each size. */
  readonly isCluster?: boolean;
  /** Where inputs were drawn, and not listed: what shrinks one, without a context. */
  readonly inputs?: Arbitrary<unknown>;
}

/** Cuts a failing run down, network and schedule together, for as long as the same failure stays. */
export class Shrinker {
  best!: Path;
  private steps: readonly ReplayStep[] = [];
  private work = 0;
  /** Whether another schedule or other choices could make a difference. */
  private branches: boolean;

  constructor(
    private readonly compiled: CompiledSpec,
    private readonly signature: FailureSignature,
    private readonly bounds: Bounds,
  ) {
    this.branches = compiled.spec.automaton.kind === "asynchronous";
  }

  /** Starts again from this run, which must fail. */
  adopt(path: Path): void {
    const { network, moves } = path;
    const own = replaySteps(this.compiled.instantiate(network, []).base, moves);
    if (!this.signature.showsIn(path)) [this.best, this.steps] = [path, own];
    else if (!this.attempt(network, own, PLAIN, moves.length)) {
      throw new UserError("the same run failed once and passed once: a handler or property is impure");
    }
  }

  /** Returns whether it came, within the budget, to a run that no single cut leaves failing. */
  shrink(network = !this.bounds.keepsNetwork): boolean {
    try {
      while (
        (network && this.shrinkNetwork()) ||
        this.shrinkRun() ||
        this.shrinkInputs() ||
        (network && this.tryPairs())
      );
      return this.signature.showsIn(this.best);
    } catch (error) {
      if (error instanceof LimitReached) return false;
      throw error;
    }
  }

  private shrinkNetwork(): boolean {
    const { isCluster } = this.bounds;
    const nodes = this.inHalves(
      ({ network }) => network.n,
      (size) => this.firstFailing((isCluster ? clusterCuts : nodeCuts)(this.best.network, size)),
    );
    if (isCluster) return nodes;
    const links = this.inHalves(
      ({ network }) => network.links,
      (size) => this.firstFailing(linkCuts(this.best.network, size)),
    );
    return nodes || links || this.firstFailing(labelCuts(this.best.network, this.bounds.givens));
  }

  private shrinkInputs(): boolean {
    const { inputs } = this.bounds;
    let progress = false;
    while (inputs && this.firstFailing(inputCuts(this.best.network, inputs))) progress = true;
    return progress;
  }

  /** Tries cuts of half of what there is, then of a quarter, and so on down to one. */
  private inHalves(amount: (path: Path) => number, cut: (size: number) => boolean): boolean {
    let progress = false;
    for (let size = Math.ceil(amount(this.best) / 2); size >= 1; ) {
      if (!cut(size)) size = size === 1 ? 0 : Math.ceil(size / 2);
      else [progress, size] = [true, Math.min(size, Math.ceil(amount(this.best) / 2))];
    }
    return progress;
  }

  private firstFailing(cuts: Iterable<Cut>): boolean {
    for (const cut of cuts) {
      const reshaped = cut();
      this.spend(this.best.network.n + this.best.network.channelCount);
      if (reshaped !== undefined && this.fails(reshaped)) return true;
    }
    return false;
  }

  /** Whether the failure shows on this network: with the old schedule as far as it applies, or else with fresh ones. */
  private fails(reshaped: Reshaped): boolean {
    const { network } = reshaped;
    if (network.n < Math.min(this.bounds.minNodes, this.best.network.n)) return false;
    if (this.bounds.keepsLinks && network.channelCount < network.n * (network.n - 1)) return false;
    const maxSteps = 4 * this.best.moves.length + 200;
    const steps = carryOver(this.steps, this.best.network, reshaped);
    if (this.attempt(network, steps, PLAIN, maxSteps)) return true;
    const count = !this.branches ? 0 : network.n <= SMALL ? SCHEDULES_WHEN_SMALL : SCHEDULES_WHEN_LARGE;
    return range(count).some((seed) => {
      const kind = SCHEDULE_KINDS[seed % SCHEDULE_KINDS.length];
      return this.attempt(network, [], { kind, seed }, maxSteps);
    });
  }

  private shrinkRun(): boolean {
    if (!this.branches) return false;
    const isSimpler = ({ moves }: Path) =>
      moves.length < this.best.moves.length ||
      (moves.length === this.best.moves.length && pickSum(moves) < pickSum(this.best.moves));
    const retry = (steps: readonly ReplayStep[]) =>
      this.attempt(this.best.network, steps, PLAIN, this.best.moves.length, isSimpler);
    const without = (size: number) =>
      blocks(range(this.steps.length).slice(1), size).some((block) =>
        retry(this.steps.toSpliced(block[0], block.length)),
      );
    if (this.inHalves(({ moves }) => moves.length - 1, without)) return true;
    return this.steps.some((step, at) =>
      simplerThan(step).some((simpler) => retry(this.steps.with(at, simpler))),
    );
  }

  /** Where no cut fails alone, one may with the uids in another order, or together with a second. */
  private tryPairs(): boolean {
    const { network } = this.best;
    if (network.n > SMALL || this.bounds.isCluster) return false;
    const random = new Random(network.n, network.links);
    const smaller = [...nodeCuts(network, 1), ...linkCuts(network, 1)].flatMap((cut) => cut() ?? []);
    const after =
      (first: Reshaped, second: Cut): Cut =>
      () => {
        const next = second();
        return next && { network: next.network, nodes: first.nodes.map((node) => next.nodes[node] ?? node) };
      };
    const reordered = (cut: Reshaped) =>
      after(cut, () => reshape(cut.network, { uids: random.shuffled(cut.network.uids) }));
    const pairs = smaller.flatMap((first) =>
      nodeCuts(first.network, 1).map((second) => after(first, second)),
    );
    return this.firstFailing([
      ...random.shuffled(pairs).slice(0, 100),
      ...random.shuffled(range(REORDERINGS).flatMap(() => smaller.map(reordered))).slice(0, 200),
    ]);
  }

  private attempt(
    network: Topology,
    steps: readonly ReplayStep[],
    schedule: Schedule,
    maxSteps: number,
    accepts = (_: Path) => true,
  ): boolean {
    let driver: Driver;
    try {
      driver = new Driver(this.compiled, network, this.signature.obligations, this.signature.is);
      for (const step of steps) if (!driver.stopped) driver.follow(step);
      driver.finish(schedule, maxSteps);
    } catch (error) {
      // A rule that breaks on another network is another failure.
      if (error instanceof UserError) return false;
      throw error;
    }
    this.branches ||= driver.chose;
    const path = driver.findings.find(this.signature.is)?.evidence.path;
    if (path === undefined || !accepts(path)) {
      this.spend(driver.work);
      return false;
    }
    this.work += driver.work;
    this.best = path;
    this.steps = replaySteps(driver.run.model.base, path.moves);
    return true;
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work > BUDGET) throw new LimitReached("the budget for shrinking is spent");
  }
}

/** The step with a fault fewer, or with an earlier outcome at one node. */
function simplerThan({ action, outcomes }: ReplayStep): ReplayStep[] {
  // A machine's label would overrule the outcome.
  const unlabelled = "label" in action ? { ...action, label: undefined } : action;
  const earlier = [...outcomes].flatMap(([node, outcome]) =>
    [...new Set([0, outcome - 1])].map((lower) => ({
      action: unlabelled,
      outcomes: new Map(outcomes).set(node, lower),
    })),
  );
  return [...withOneFaultFewer(action).map((fewer) => ({ action: fewer, outcomes })), ...earlier];
}

function pickSum(moves: readonly Move[]): number {
  return moves.reduce((sum, { picks }) => sum + [...(picks?.values() ?? [])].reduce((a, b) => a + b, 0), 0);
}
