import { counted, grouped } from "../base/words.ts";
import type { LivenessCheck } from "../model/check.ts";
import type { Judge } from "../properties/judge.ts";
import { type Finding, PropertyMistake, type Question } from "../properties/question.ts";
import type { Setting } from "../properties/subject.ts";
import type { ReplayStep } from "../semantics/action.ts";
import { type Effect, type Move, type Played, play } from "../semantics/moves.ts";
import { endsIn, type Pick, START } from "../semantics/system.ts";
import { LivenessWatch } from "./liveness-watch.ts";

/** One run, judged as it goes. A move costs time in proportion to what it changes. */
export class Run {
  readonly state: Int32Array;
  readonly moves: Move[] = [];
  messages = 0;
  /** Set when a handler throws, which ends the run. */
  exception: Effect["failure"];
  private readonly previous: Int32Array;
  private watches: LivenessWatch[];
  private bounds: Setting["messageBounds"];

  constructor(
    readonly setting: Setting,
    private readonly judge: Judge,
  ) {
    this.state = new Int32Array(setting.system.slots);
    this.previous = new Int32Array(setting.system.slots);
    this.bounds = setting.messageBounds;
    const live = setting.questions.filter(
      ({ check }) => check.kind === "liveness",
    ) as Question<LivenessCheck>[];
    this.watches = live.map((question) => new LivenessWatch(question, setting.base));
    judge.open(setting.base, setting.questions, setting.monitors, false);
    judge.findings.push(...setting.spoilt);
  }

  /** In the order in which they were made. */
  get findings(): Finding[] {
    return this.judge.findings;
  }

  /** Rounds or events so far. */
  get steps(): number {
    return this.moves.length - 1;
  }

  get atHorizon(): boolean {
    return this.steps >= this.setting.horizon;
  }

  /** Takes time in proportion to the network. */
  get over(): boolean {
    return this.atHorizon || endsIn(this.setting.system, this.state);
  }

  /** The move that takes this step now, if it is possible. */
  moveFor(step: ReplayStep): Move | undefined {
    const isFirst = this.moves.length === 0;
    if (isFirst !== (step.action.kind === "start") || this.atHorizon) return undefined;
    return this.setting.base.encode(this.state, step);
  }

  take(event: number, pick: Pick): Played {
    const { judge, state, previous } = this;
    const played = play(this.setting.system, state, event, pick);
    const { effect } = played;
    this.moves.push(played.move);
    this.exception = effect.failure;
    if (effect.failure) return played;
    if (event !== START) {
      for (const { node, step } of effect.steps) judge.took(node, step);
      judge.step(previous, state);
    }
    for (const slot of effect.slots) previous[slot] = state[slot];
    // In a round, a node may crash without taking a step.
    const isAlone = !this.setting.base.lockstep && effect.steps.length === 1;
    judge.state(state, this.steps, isAlone ? effect.steps[0].node : undefined);
    this.count(effect.messages);
    for (const watch of this.watches) this.follow(watch, event, effect);
    return played;
  }

  /** Call it once the run is `over`. */
  end(): void {
    const isCut = !endsIn(this.setting.system, this.state);
    this.judge.end(this.state, isCut);
    if (isCut) return;
    for (const watch of this.watches) {
      if (watch.owed) this.findings.push({ question: watch.question, nodes: [] });
    }
  }

  private follow(watch: LivenessWatch, event: number, { slots }: Effect): void {
    const { question } = watch;
    question.judged = true;
    try {
      const loopsTo = watch.after(event, this.state, slots, this.steps);
      if (loopsTo === undefined) return;
      this.findings.push({ question, nodes: [], loopsTo });
    } catch (mistake) {
      if (!(mistake instanceof PropertyMistake)) throw mistake;
      this.findings.push({ question, nodes: [], mistake });
    }
    this.watches = this.watches.filter((other) => other !== watch);
  }

  private count(messages: number): void {
    this.messages += messages;
    for (const { question, bound } of this.bounds) {
      question.judged = true;
      if (this.messages <= bound) continue;
      this.bounds = this.bounds.filter((entry) => entry.question !== question);
      const detail = `the run has sent ${counted(this.messages, "message")}, and the bound is ${grouped(Math.floor(bound))}`;
      this.findings.push({ question, nodes: [], detail });
    }
  }
}
