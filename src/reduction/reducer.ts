import { LimitReached, UserError } from "../base/errors.ts";
import { decide } from "../explore/decide.ts";
import type { PassOptions } from "../explore/pass.ts";
import type { StateGraph } from "../explore/state-graph.ts";
import type { PredicateCheck } from "../model/check.ts";
import type { Topology } from "../network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import { expectAgreement, type Findings, isEvidence, isViolation, type Note } from "../properties/notes.ts";
import type { Obligation } from "../properties/obligation.ts";
import type { ChannelSystem } from "../semantics/channel-system.ts";
import { Sampler } from "../simulate/sample.ts";
import { SCHEDULE_KINDS } from "../simulate/scheduler.ts";
import { FIRST_TRY, PATIENCE } from "./budgets.ts";
import type { Certifier } from "./certificate.ts";
import { Decisions } from "./decisions.ts";
import type { LocalProofs } from "./local-proofs.ts";
import type { LocalSets } from "./local-sets.ts";
import { type PersistentResult, searchPersistent, spansNodes } from "./persistent-search.ts";
import { isWithin, OF_OUTPUTS, OF_STATES, type Visibility, visibleTo } from "./visibility.ts";

export interface Tools {
  readonly compiled: CompiledSpec;
  readonly graph: StateGraph;
  readonly certifier: Certifier;
  readonly proofs: LocalProofs;
}

export interface ReducedOptions extends PassOptions {
  /** Whether a property may be put off. */
  readonly defers: boolean;
  readonly maxStates: number;
}

/** How the last search went. A stage that returns none leaves the open obligations to the next. */
type Ending = Pick<Findings, "complete" | "limit">;

/**
 * Decides obligations about an asynchronous automaton on one network, each by the cheapest means that is sound for
 * it. A reduction only ever proves. Where one meets a failure, the full search is asked for the shortest story.
 */
export class Reducer {
  private readonly decisions: Decisions;
  /** What the certificate's own run breaks. A search is asked for the story, and must find one. */
  private refuted: Obligation[] = [];

  constructor(
    private readonly tools: Tools,
    private readonly network: Topology,
    obligations: readonly Obligation[],
    private readonly options: ReducedOptions,
  ) {
    this.decisions = new Decisions(obligations);
  }

  decide(): Findings {
    this.byCertificate();
    const { limit, complete: searched } = this.bySearching();
    const { notes, states, transitions, mostSent, covered: method, methods } = this.decisions;
    const halted = !this.options.keepGoing && notes.some(isViolation);
    const complete = limit === undefined && !halted && (method !== undefined || searched);
    if (complete) this.expectAmong(notes, this.refuted);
    return { notes, states, transitions, mostSent, limit, halted, complete, cut: false, method, methods };
  }

  private byCertificate(): void {
    const { decisions } = this;
    const { compiled, certifier } = this.tools;
    const model = compiled.instantiate(this.network, decisions.open.filter(isReducible));
    const system = model.base as ChannelSystem;
    const certificate = certifier.certify(system, this.options.maxStates);
    if (certificate === undefined) return;
    decisions.cover("fixed histories", certificate.messages);
    for (const { states, steps } of certificate.sets) {
      decisions.states += states.length;
      decisions.transitions += steps.length;
    }
    const { evaluator } = compiled;
    evaluator.open(system, model.obligations, [], false);
    evaluator.end(certificate.end);
    const broken = [...evaluator.findings, ...model.spoilt].map(({ obligation }) => obligation);
    const exceeded = model.messageBounds.filter(({ bound }) => certificate.messages > bound);
    this.refuted = [...broken, ...exceeded.map(({ obligation }) => obligation)];
    decisions.close("fixed histories", (obligation) => {
      const { check } = obligation;
      if (check.kind === "predicate" && check.when !== "end")
        return this.provesLocally(obligation, system, certificate.sets);
      obligation.judged = true;
      return isReducible(obligation) && !this.refuted.includes(obligation);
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
    const { decisions } = this;
    const { compiled, graph } = this.tools;
    const asked = decisions.open.filter(isReducible);
    if (decisions.covered && asked.every(spansNodes)) return undefined;
    const search = (maxStates: number) =>
      decisions.count(searchPersistent(compiled, graph, this.network, asked, this.within(maxStates)));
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
      const full = error instanceof UserError && this.searchInFull(FIRST_TRY);
      if (full && isConclusive(full)) return this.endWith(full);
      throw error;
    }
    if (evidence.length > 0) return this.confirm(evidence);
    if (!found.complete) return undefined;
    decisions.cover("persistent sets", found.mostSent);
    compiled.evaluator.nodeAnswers.open(found.system);
    const { system, sets } = found;
    this.accept(found, asked, (each) => !spansNodes(each) || this.provesLocally(each, system, sets));
    return undefined;
  }

  private byVisibility(visibility: Visibility): Ending | undefined {
    const { decisions } = this;
    const { compiled, graph } = this.tools;
    const asked = decisions.open.filter((obligation) => isWithin(visibility, obligation));
    if (!decisions.covered || asked.length === 0) return undefined;
    const visible = visibleTo(asked, visibility, compiled.evaluator.nodeAnswers);
    const options = { ...this.within(this.patience), measures: false };
    const found = decisions.count(searchPersistent(compiled, graph, this.network, asked, options, visible));
    if (found.notes.some(isEvidence)) return this.confirm(found.notes.filter(isEvidence));
    if (found.complete) this.accept(found, asked, (obligation) => isWithin(visibility, obligation));
    return undefined;
  }

  /** Of a complete search by persistent sets. An obligation with a note has its answer, whatever it reads. */
  private accept({ notes }: Findings, asked: readonly Obligation[], isProved: (each: Obligation) => boolean) {
    this.decisions.notes.push(...notes);
    this.decisions.close(
      "persistent sets",
      (obligation) => asked.includes(obligation) && (hasNote(notes, obligation) || isProved(obligation)),
    );
  }

  private byFullSearch(): Ending {
    const { open, covered, hasDecided, notes } = this.decisions;
    if (covered && open.length === 0) return { complete: true };
    const cap = this.patience;
    const full = this.searchInFull(cap);
    const ending = this.endWith(full);
    if (full.limit === undefined || full.halted || !hasDecided) return ending;
    const postponed = cap < this.options.maxStates;
    for (const obligation of open) {
      if (!settles(full.notes, obligation))
        notes.push({ kind: "shelved", obligation, reason: full.limit, postponed });
    }
    return { complete: false };
  }

  /**
   * The evidence comes from real runs. The full search tells it better where that is cheap. Otherwise it stands as
   * it is, and the other properties are decided without it.
   */
  private confirm(evidence: readonly Note[]): Ending {
    const { decisions } = this;
    const full = this.searchInFull(FIRST_TRY);
    if (full.complete)
      this.expectAmong(
        full.notes,
        evidence.map(({ obligation }) => obligation),
      );
    if (isConclusive(full)) return this.endWith(full);
    const fresh = evidence
      .filter(({ obligation }) => !hasNote(full.notes, obligation))
      .map((note) => (note.kind === "failure" ? { ...note, shortest: false } : note));
    const notes = [...full.notes, ...fresh];
    decisions.notes.push(...notes);
    decisions.close("full search", (obligation) => settles(notes, obligation));
    const isOver = notes.some((note) => !note.obligation || (isViolation(note) && !this.options.keepGoing));
    return isOver || decisions.open.length === 0 ? { complete: false } : this.bySearching();
  }

  private expectAmong(notes: readonly Note[], failed: readonly (Obligation | undefined)[]): void {
    expectAgreement(failed, notes, () => this.tools.compiled.audit());
  }

  private endWith({ notes, mostSent, complete, limit, halted }: Findings): Ending {
    const { decisions } = this;
    decisions.notes.push(...notes);
    decisions.close("full search", () => true);
    if (!decisions.covered) decisions.mostSent = mostSent;
    return { complete, limit: halted ? undefined : limit };
  }

  private searchInFull(maxStates: number): Findings {
    const { decisions } = this;
    const options = { ...this.within(maxStates), measures: this.options.measures && !decisions.covered };
    const found = decisions.count(
      decide(this.tools.compiled, this.tools.graph, this.network, decisions.open, options),
    );
    const stopped = found.notes.find((note) => note.kind === "shelved");
    if (stopped === undefined || maxStates >= this.options.maxStates) return found;
    // The limit is only our own budget, so nothing is given up for it.
    return { ...found, notes: found.notes.filter(({ kind }) => kind !== "shelved"), limit: stopped.reason };
  }

  private sample(obligations: readonly Obligation[]): Note[] {
    const sampler = new Sampler(this.options.keepGoing);
    return SCHEDULE_KINDS.flatMap(
      (kind) => sampler.run(this.tools.compiled, this.network, obligations, { kind, seed: 0 }).notes,
    );
  }

  private provesLocally(obligation: Obligation, system: ChannelSystem, sets: LocalSets): boolean {
    const { proofs, compiled } = this.tools;
    return proofs.proves(
      obligation as Obligation<PredicateCheck>,
      system,
      sets,
      compiled.evaluator.nodeAnswers,
    );
  }

  private get patience(): number {
    return this.options.defers && this.decisions.hasDecided ? PATIENCE : Infinity;
  }

  private within(maxStates: number): PassOptions {
    return { ...this.options, maxStates: Math.min(maxStates, this.options.maxStates) };
  }
}

function isReducible({ check }: Obligation): boolean {
  return check.kind !== "simulation" && check.kind !== "liveness";
}

function isConclusive({ limit, halted }: Findings): boolean {
  return limit === undefined || halted;
}

function hasNote(notes: readonly Note[], obligation: Obligation | undefined): boolean {
  return notes.some((note) => note.obligation === obligation);
}

/** One check's answer is its whole property's. */
function settles(notes: readonly Note[], { property }: Obligation): boolean {
  return notes.some(({ obligation }) => obligation?.property === property);
}
