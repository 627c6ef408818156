import type { Topology } from "../../model/network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import type { Obligation } from "../properties/obligation.ts";
import { failure } from "../properties/obligation.ts";
import type { RunFinding } from "../properties/search-result.ts";
import type { ReplayStep } from "../systems/action.ts";
import type { Move, MoveResult, Path } from "../systems/moves.ts";
import { type Pick, START, STUTTER } from "../systems/system.ts";
import { LoopFinder } from "./loop-finder.ts";
import { Run } from "./run.ts";
import { type Schedule, Scheduler } from "./scheduler.ts";

const MAX_STEPS = 5_000_000;

/** Takes a run along given moves, or on by a schedule, until it is over or `stopsAt` something. */
export class Driver {
  readonly run: Run;
  readonly findings: RunFinding[] = [];
  stopped = false;
  /** Whether there has been a choice to make. */
  chose = false;
  private readonly terminations: Obligation[];
  private readonly loops: LoopFinder | undefined;

  constructor(
    private readonly compiled: CompiledSpec,
    private readonly network: Topology,
    obligations: readonly Obligation[],
    private readonly stopsAt: (finding: RunFinding) => boolean,
    model = compiled.instantiate(network, obligations),
  ) {
    compiled.host.checkInterrupt();
    this.run = new Run(model, compiled.evaluator);
    this.terminations = obligations.filter(({ check }) => check.kind === "terminates");
    if (this.terminations.length > 0) this.loops = new LoopFinder(this.run.model.base, false);
  }

  get path(): Path {
    return { network: this.network, moves: this.run.moves.slice() };
  }

  /** Steps of single nodes so far: what the run has cost. */
  get work(): number {
    return this.run.moves.length * this.width;
  }

  /** Far more steps than any algorithm in the lectures takes on this network. */
  get patience(): number {
    const { n, channelCount } = this.network;
    return Math.min(MAX_STEPS, Math.ceil((10_000 + 20 * n * (n + channelCount)) / this.width));
  }

  private get width(): number {
    return this.run.model.base.lockstep ? this.network.n : 1;
  }

  /** "impossible" leaves the run as it was. After "altered", a choice that no longer exists was replaced. */
  follow(step: ReplayStep): "followed" | "altered" | "impossible" {
    const move = this.run.moveFor(step);
    if (move === undefined) return "impossible";
    let altered = false;
    this.take(move.event, (key, count) => {
      const wanted = move.picks?.get(key) ?? 0;
      altered ||= wanted >= count;
      return Math.min(wanted, count - 1);
    });
    return altered ? "altered" : "followed";
  }

  /** Whether the run came to its end or its horizon within `maxSteps`. */
  finish(schedule: Schedule, maxSteps: number): boolean {
    const { run } = this;
    const scheduler = new Scheduler(run, schedule);
    // Without a horizon, it is the size of the memo that stops a counter which grows for ever.
    const { horizon, monitors, base } = run.model;
    const forget = horizon < Infinity && monitors.length === 0 ? base.forgetting?.() : undefined;
    if (run.moves.length === 0) this.take(START, scheduler.pick);
    if (!this.stopped) scheduler.takeOver();
    while (!this.stopped) {
      const event = scheduler.next();
      if (event === undefined) {
        run.end();
        this.collect();
        return true;
      }
      if (run.steps >= maxSteps) break;
      // The moves are kept, and copied once for the path.
      this.compiled.host.checkInterrupt();
      if (run.steps % 16_384 === 16_383) this.compiled.host.checkMemory(run.steps * 8);
      const found = this.findings.length;
      const effect = this.take(event, scheduler.pick);
      // A lie that is ignored would only pad the run. A round counts even if nothing happens in it.
      if (effect.hints === STUTTER && !run.model.base.lockstep && this.findings.length === found)
        run.moves.pop();
      scheduler.after(event, effect);
      forget?.(run.state);
    }
    return false;
  }

  /** Starts the run with moves that an earlier one has judged. */
  repeat(moves: readonly Move[]): void {
    this.run.repeat(moves, (played) => this.loops?.visit(played, this.run.steps));
    this.collect();
  }

  take(event: number, pick: Pick): MoveResult {
    const { run } = this;
    const played = run.take(event, (node, count) => {
      this.chose = true;
      return pick(node, count);
    });
    const { effect } = played;
    this.collect();
    if (effect.failure) {
      this.findings.push(
        failure(undefined, { path: this.path, shortest: false, thrown: effect.failure.thrown }),
      );
      this.stopped = true;
    } else if (this.terminations.length > 0) {
      const loopsTo = this.loops?.visit(played, run.steps);
      if (loopsTo === undefined || effect.hints === STUTTER) return effect;
      for (const obligation of this.terminations.splice(0))
        this.add(failure(obligation, { path: { ...this.path, loopsTo }, shortest: false }));
    }
    return effect;
  }

  private collect(): void {
    if (this.run.findings.length === 0) return;
    for (const finding of this.run.findings.splice(0)) {
      if (finding.kind !== "failed") this.add(finding);
      else {
        const path = { ...this.path, loopsTo: finding.evidence.loopsTo, breaks: finding.obligation?.check };
        this.add(failure(finding.obligation, { path, shortest: false }));
      }
    }
  }

  private add(finding: RunFinding): void {
    this.findings.push(finding);
    this.stopped ||= this.stopsAt(finding);
  }
}
