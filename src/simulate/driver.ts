import type { Mistake } from "../base/errors.ts";
import type { Topology } from "../network/network.ts";
import type { Question } from "../properties/question.ts";
import type { Subject } from "../properties/subject.ts";
import type { ReplayStep } from "../semantics/action.ts";
import type { Effect, Trace } from "../semantics/moves.ts";
import type { Thrown } from "../semantics/program.ts";
import { type Pick, START } from "../semantics/system.ts";
import { LoopFinder } from "./loop-finder.ts";
import { Run } from "./run.ts";
import { type Schedule, Scheduler } from "./scheduler.ts";

const MAX_STEPS = 5_000_000;

/** A question settled, or an exception, with the run up to there. */
export interface Hit {
  readonly question?: Question;
  readonly thrown?: Thrown;
  readonly mistake?: Mistake;
  readonly trace: Trace;
}

/** Takes a run along given moves, or on by a schedule, until it is over or `stopsAt` something. */
export class Driver {
  readonly run: Run;
  readonly hits: Hit[] = [];
  stopped = false;
  /** Whether there has been a choice to make. */
  chose = false;
  private readonly terminations: Question[];
  private readonly loops: LoopFinder | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly network: Topology,
    questions: readonly Question[],
    private readonly stopsAt: (hit: Hit) => boolean,
  ) {
    subject.host.checkInterrupt();
    this.run = new Run(subject.setUp(network, questions), subject.judge);
    this.terminations = questions.filter(({ check }) => check.kind === "terminates");
    if (this.terminations.length > 0) this.loops = new LoopFinder(this.run.setting.base.slots);
  }

  get trace(): Trace {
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
    return this.run.setting.base.lockstep ? this.network.n : 1;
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
    if (run.moves.length === 0) this.take(START, scheduler.pick);
    if (!this.stopped) scheduler.takeOver();
    while (!this.stopped) {
      const event = scheduler.next();
      if (event === undefined) {
        run.end();
        for (const question of this.terminations) question.judged = true;
        this.collect();
        return true;
      }
      if (run.steps >= maxSteps) break;
      // The moves are kept, and copied once for the trace.
      if (run.steps % 16_384 === 16_383) this.subject.host.checkMemory(run.steps * 8);
      scheduler.after(event, this.take(event, scheduler.pick));
    }
    return false;
  }

  private take(event: number, pick: Pick): Effect {
    const { run } = this;
    const { effect } = run.take(event, (node, count) => {
      this.chose = true;
      return pick(node, count);
    });
    this.collect();
    if (effect.failure) {
      this.hits.push({ thrown: effect.failure.thrown, trace: this.trace });
      this.stopped = true;
    } else if (this.terminations.length > 0) {
      const loopsTo = this.loops?.visit(run.state, effect.slots, run.steps);
      if (loopsTo === undefined) return effect;
      for (const question of this.terminations.splice(0))
        this.add({ question, trace: { ...this.trace, loopsTo } });
    }
    return effect;
  }

  private collect(): void {
    if (this.run.findings.length === 0) return;
    for (const { question, mistake, loopsTo } of this.run.findings.splice(0))
      this.add({ question, mistake, trace: { ...this.trace, loopsTo, breaks: question.check } });
  }

  private add(hit: Hit): void {
    this.hits.push(hit);
    this.stopped ||= this.stopsAt(hit);
  }
}
