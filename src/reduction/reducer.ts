import { LimitReached, Mistake } from "../base/errors.ts";
import { decide } from "../explore/decide.ts";
import type { PassOptions } from "../explore/pass.ts";
import type { StateGraph } from "../explore/state-graph.ts";
import type { PredicateCheck } from "../model/check.ts";
import type { Topology } from "../network/network.ts";
import { expectAgreement, type Findings, isEvidence, isViolation, type Note } from "../properties/notes.ts";
import type { Question } from "../properties/question.ts";
import type { Subject } from "../properties/subject.ts";
import type { ChannelSystem } from "../semantics/channel-system.ts";
import { Sampler } from "../simulate/sample.ts";
import { SCHEDULE_KINDS } from "../simulate/scheduler.ts";
import { FIRST_TRY, PATIENCE } from "./budgets.ts";
import type { Certifier } from "./certificate.ts";
import { Ledger } from "./ledger.ts";
import type { LocalProofs } from "./local-proofs.ts";
import type { LocalSets } from "./local-sets.ts";
import { type PersistentResult, searchPersistent, spansNodes } from "./persistent-search.ts";
import { isWithin, OF_OUTPUTS, OF_STATES, type Sight, visibleTo } from "./visibility.ts";

export interface Tools {
  readonly subject: Subject;
  readonly graph: StateGraph;
  readonly certifier: Certifier;
  readonly proofs: LocalProofs;
}

export interface ReducedOptions extends PassOptions {
  /** Whether a property may be put off. */
  readonly postpones: boolean;
  readonly maxStates: number;
}

/** How the last search went. A stage that returns none leaves the open questions to the next. */
type Ending = Pick<Findings, "complete" | "limit">;

/**
 * Decides questions about an asynchronous automaton on one network, each by the cheapest means that is sound for
 * it. A reduction only ever proves. Where one meets a failure, the full search is asked for the shortest story.
 */
export class Reducer {
  private readonly ledger: Ledger;
  /** What the certificate's own run breaks. A search is asked for the story, and must find one. */
  private refuted: Question[] = [];

  constructor(
    private readonly tools: Tools,
    private readonly network: Topology,
    questions: readonly Question[],
    private readonly options: ReducedOptions,
  ) {
    this.ledger = new Ledger(questions);
  }

  decide(): Findings {
    this.byCertificate();
    const { limit, complete: searched } = this.bySearching();
    const { notes, states, transitions, mostSent, covered: method, methods } = this.ledger;
    const halted = !this.options.keepGoing && notes.some(isViolation);
    const complete = limit === undefined && !halted && (method !== undefined || searched);
    if (complete) this.expectAmong(notes, this.refuted);
    return { notes, states, transitions, mostSent, limit, halted, complete, cut: false, method, methods };
  }

  private byCertificate(): void {
    const { ledger } = this;
    const { subject, certifier } = this.tools;
    const setting = subject.setUp(this.network, ledger.open.filter(isReducible));
    const system = setting.base as ChannelSystem;
    const certificate = certifier.certify(system, this.options.maxStates);
    if (certificate === undefined) return;
    ledger.cover("fixed histories", certificate.messages);
    for (const { states, steps } of certificate.sets) {
      ledger.states += states.length;
      ledger.transitions += steps.length;
    }
    const { judge } = subject;
    judge.open(system, setting.questions, [], false);
    judge.end(certificate.end);
    const broken = [...judge.findings, ...setting.spoilt].map(({ question }) => question);
    const exceeded = setting.messageBounds.filter(({ bound }) => certificate.messages > bound);
    this.refuted = [...broken, ...exceeded.map(({ question }) => question)];
    ledger.close("fixed histories", (question) => {
      const { check } = question;
      if (check.kind === "predicate" && check.when !== "end")
        return this.provesLocally(question, system, certificate.sets);
      question.judged = true;
      return isReducible(question) && !this.refuted.includes(question);
    });
  }

  private bySearching(): Ending {
    return (
      this.byPersistentSets() ??
      this.byVisibility(OF_OUTPUTS) ??
      this.byVisibility(OF_STATES) ??
      this.byFullSearch()
    );
  }

  private byPersistentSets(): Ending | undefined {
    const { ledger } = this;
    const { subject, graph } = this.tools;
    const asked = ledger.open.filter(isReducible);
    if (ledger.covered && asked.every(spansNodes)) return undefined;
    const search = (maxStates: number) =>
      ledger.count(searchPersistent(subject, graph, this.network, asked, this.within(maxStates)));
    let found: PersistentResult;
    let evidence: Note[];
    try {
      found = search(FIRST_TRY);
      evidence = found.notes.filter(isEvidence);
      const isLong = found.limit !== undefined && FIRST_TRY < this.options.maxStates;
      // A reduced search can be busy for ever far from a failure that is a few steps away.
      if (isLong && evidence.length === 0) evidence = this.sample(asked).filter(isEvidence);
      if (isLong && evidence.length === 0) {
        const full = this.searchInFull(FIRST_TRY);
        if (isConclusive(full)) return this.endWith(full);
        found = search(Infinity);
        evidence = found.notes.filter(isEvidence);
      }
    } catch (error) {
      if (error instanceof LimitReached) return undefined;
      // The full search may meet a violation before it gets to the broken rule.
      const full = error instanceof Mistake && this.searchInFull(FIRST_TRY);
      if (full && isConclusive(full)) return this.endWith(full);
      throw error;
    }
    if (evidence.length > 0) return this.confirm(evidence);
    if (!found.complete) return undefined;
    ledger.cover("persistent sets", found.mostSent);
    subject.judge.nodeAnswers.open(found.system);
    const { system, sets } = found;
    this.accept(found, asked, (each) => !spansNodes(each) || this.provesLocally(each, system, sets));
    return undefined;
  }

  private byVisibility(sight: Sight): Ending | undefined {
    const { ledger } = this;
    const { subject, graph } = this.tools;
    const asked = ledger.open.filter((question) => isWithin(sight, question));
    if (!ledger.covered || asked.length === 0) return undefined;
    const visible = visibleTo(asked, sight, subject.judge.nodeAnswers);
    const options = { ...this.within(this.patience), measures: false };
    const found = ledger.count(searchPersistent(subject, graph, this.network, asked, options, visible));
    if (found.notes.some(isEvidence)) return this.confirm(found.notes.filter(isEvidence));
    if (found.complete) this.accept(found, asked, (question) => isWithin(sight, question));
    return undefined;
  }

  /** Of a complete search by persistent sets. A question with a note has its answer, whatever it reads. */
  private accept({ notes }: Findings, asked: readonly Question[], isProved: (each: Question) => boolean) {
    this.ledger.notes.push(...notes);
    this.ledger.close(
      "persistent sets",
      (question) => asked.includes(question) && (hasNote(notes, question) || isProved(question)),
    );
  }

  private byFullSearch(): Ending {
    const { open, covered, hasDecided, notes } = this.ledger;
    if (covered && open.length === 0) return { complete: true };
    const cap = this.patience;
    const full = this.searchInFull(cap);
    const ending = this.endWith(full);
    if (full.limit === undefined || full.halted || !hasDecided) return ending;
    const postponed = cap < this.options.maxStates;
    for (const question of open) {
      if (!settles(full.notes, question))
        notes.push({ kind: "shelved", question, reason: full.limit, postponed });
    }
    return { complete: false };
  }

  /**
   * The evidence comes from real runs. The full search tells it better where that is cheap. Otherwise it stands as
   * it is, and the other properties are decided without it.
   */
  private confirm(evidence: readonly Note[]): Ending {
    const { ledger } = this;
    const full = this.searchInFull(FIRST_TRY);
    if (full.complete)
      this.expectAmong(
        full.notes,
        evidence.map(({ question }) => question),
      );
    if (isConclusive(full)) return this.endWith(full);
    const fresh = evidence
      .filter(({ question }) => !hasNote(full.notes, question))
      .map((note) => (note.kind === "failure" ? { ...note, shortest: false } : note));
    const notes = [...full.notes, ...fresh];
    ledger.notes.push(...notes);
    ledger.close("full search", (question) => settles(notes, question));
    const isOver = notes.some((note) => !note.question || (isViolation(note) && !this.options.keepGoing));
    return isOver || ledger.open.length === 0 ? { complete: false } : this.bySearching();
  }

  private expectAmong(notes: readonly Note[], failed: readonly (Question | undefined)[]): void {
    expectAgreement(failed, notes, () => this.tools.subject.audit());
  }

  private endWith({ notes, mostSent, complete, limit, halted }: Findings): Ending {
    const { ledger } = this;
    ledger.notes.push(...notes);
    ledger.close("full search", () => true);
    if (!ledger.covered) ledger.mostSent = mostSent;
    return { complete, limit: halted ? undefined : limit };
  }

  private searchInFull(maxStates: number): Findings {
    const { ledger } = this;
    const options = { ...this.within(maxStates), measures: this.options.measures && !ledger.covered };
    const found = ledger.count(
      decide(this.tools.subject, this.tools.graph, this.network, ledger.open, options),
    );
    const stopped = found.notes.find((note) => note.kind === "shelved");
    if (stopped === undefined || maxStates >= this.options.maxStates) return found;
    // The limit is only our own budget, so nothing is given up for it.
    return { ...found, notes: found.notes.filter(({ kind }) => kind !== "shelved"), limit: stopped.reason };
  }

  private sample(questions: readonly Question[]): Note[] {
    const sampler = new Sampler(this.options.keepGoing);
    return SCHEDULE_KINDS.flatMap(
      (kind) => sampler.run(this.tools.subject, this.network, questions, { kind, seed: 0 }).notes,
    );
  }

  private provesLocally(question: Question, system: ChannelSystem, sets: LocalSets): boolean {
    const { proofs, subject } = this.tools;
    return proofs.proves(question as Question<PredicateCheck>, system, sets, subject.judge.nodeAnswers);
  }

  private get patience(): number {
    return this.options.postpones && this.ledger.hasDecided ? PATIENCE : Infinity;
  }

  private within(maxStates: number): PassOptions {
    return { ...this.options, maxStates: Math.min(maxStates, this.options.maxStates) };
  }
}

function isReducible({ check }: Question): boolean {
  return check.kind !== "simulation" && check.kind !== "liveness";
}

function isConclusive({ limit, halted }: Findings): boolean {
  return limit === undefined || halted;
}

function hasNote(notes: readonly Note[], question: Question | undefined): boolean {
  return notes.some((note) => note.question === question);
}

/** One check's answer is its whole property's. */
function settles(notes: readonly Note[], { property }: Question): boolean {
  return notes.some(({ question }) => question?.property === property);
}
