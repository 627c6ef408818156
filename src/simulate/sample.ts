import { LimitReached } from "../base/errors.ts";
import { counted } from "../base/words.ts";
import type { Topology } from "../network/network.ts";
import { undecidedAtCut } from "../properties/horizon.ts";
import type { Findings, Note } from "../properties/notes.ts";
import { isSought, type Question } from "../properties/question.ts";
import type { Subject } from "../properties/subject.ts";
import type { Trace } from "../semantics/moves.ts";
import { Driver, type Hit } from "./driver.ts";
import type { Schedule } from "./scheduler.ts";

/** Judges single runs, one after another. */
export class Sampler {
  last: Trace | undefined;
  /** Once a run has failed to end the others may too, and they are given less time. */
  private disillusioned = false;

  constructor(private readonly keepGoing: boolean) {}

  run(subject: Subject, network: Topology, questions: readonly Question[], schedule: Schedule): Findings {
    const isViolation = ({ question, mistake }: Hit) =>
      question !== undefined && !mistake && !isSought(question) && !question.property.expectedFalse;
    const unbroken = new Set(questions.map(({ property }) => property));
    const driver = new Driver(subject, network, questions, (hit) => {
      if (hit.question && !isSought(hit.question)) unbroken.delete(hit.question.property);
      // With every property broken there is nothing more to find, and such a run may never end.
      return unbroken.size === 0 || (!this.keepGoing && isViolation(hit));
    });
    const { run } = driver;
    const { horizon, system } = run.setting;
    const patience = this.disillusioned ? 1000 + 10 * (network.n + network.channelCount) : driver.patience;
    let ended = false;
    let limit: string | undefined;
    try {
      ended = driver.finish(schedule, Math.min(subject.maxStates, horizon < Infinity ? horizon : patience));
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      limit = error.message;
    }
    const endless = !ended && !driver.stopped && limit === undefined;
    this.disillusioned ||= endless;
    this.last = driver.trace;
    const cut = ended && run.atHorizon && system.events(run.state).length > 0;
    const doubts = questions.flatMap((question): Note[] => {
      const { check } = question;
      const isAboutForEver = check.kind === "terminates" || check.kind === "liveness";
      const needsEnd = isAboutForEver || (check.kind === "predicate" && check.when === "end");
      const reason = cut
        ? undecidedAtCut(check, network, horizon)
        : endless && needsEnd && `a run is still going after ${counted(run.steps, "step")}`;
      return reason ? [{ kind: "doubt", question, reason }] : [];
    });
    return {
      notes: [...driver.hits.map(noteOn), ...doubts],
      states: run.moves.length,
      transitions: Math.max(0, run.steps),
      complete: ended,
      halted: !this.keepGoing && driver.hits.some((hit) => hit.thrown || isViolation(hit)),
      limit,
      cut,
      mostSent: run.messages,
    };
  }
}

function noteOn({ question, mistake, trace }: Hit): Note {
  if (question && mistake) return { kind: "mistake", question, mistake };
  if (question && isSought(question)) return { kind: "reached", question };
  return { kind: "failure", question, trace, shortest: false };
}
