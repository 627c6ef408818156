import { LimitReached, UserError } from "../../model/base/errors.ts";
import type { PredicateCheck } from "../../model/check.ts";
import { needsMonitor } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import type { Obligation } from "../properties/obligation.ts";
import { failure, isViolation } from "../properties/obligation.ts";
import {
  expectAgreement,
  isEvidence,
  type RunFinding,
  type SearchResult,
} from "../properties/search-result.ts";
import { decide } from "../search/full-search.ts";
import type { PassOptions } from "../search/pass.ts";
import type { StateGraph } from "../search/state-graph.ts";
import type { ChannelSystem } from "../systems/channel-system.ts";
import { FIRST_TRY, PATIENCE, TRIAL, UNREDUCED_TRY } from "./budgets.ts";
import type { Certifier } from "./partial-order/fixed-histories.ts";
import type { LocalProofs } from "./partial-order/local-proofs.ts";
import type { LocalSets } from "./partial-order/local-sets.ts";
import { type PersistentResult, searchPersistent, spansNodes } from "./partial-order/persistent-sets.ts";
import type { Visible } from "./partial-order/persistent-system.ts";
import { isWithin, OF_OUTPUTS, OF_STATES, type Visibility, visibleTo } from "./partial-order/visibility.ts";
import { Decisions } from "./strategy.ts";
import { decideUpToSymmetry } from "./symmetry/symmetry.ts";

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

type Limited = PassOptions & { readonly maxStates: number };

/** A state costs several times as much by persistent sets, which may also need a second search. */
const LEAST_SAVING = 8;

/** How the last search went. A stage that returns none leaves the open obligations to the next. */
type Ending = Pick<SearchResult, "complete" | "limit">;

/**
 * Decides obligations about an asynchronous automaton on one network, each by the cheapest means that is sound for
 * it. A reduction only ever proves. Where one meets a failure, the full search is asked for the shortest story.
 */
export class Reducer {
  private readonly decisions: Decisions;
  /** What the certificate's own run breaks. A search is asked for the story, and must find one. */
  private brokenByCertificate: (Obligation | undefined)[] = [];

  constructor(
    private readonly tools: Tools,
    private readonly network: Topology,
    obligations: readonly Obligation[],
    private readonly options: ReducedOptions,
  ) {
    this.decisions = new Decisions(obligations);
  }

  decide(): SearchResult {
    this.byCertificate();
    const { limit, complete: searched } = this.bySearching();
    const { findings, states, transitions, mostSent, covered: method, methods } = this.decisions;
    const halted = !this.options.keepGoing && findings.some(isViolation);
    const complete = limit === undefined && !halted && (method !== undefined || searched);
    if (complete) this.expectAmong(findings, this.brokenByCertificate);
    return { findings, states, transitions, mostSent, limit, halted, complete, cut: false, method, methods };
  }

  private byCertificate(): void {
    const { decisions } = this;
    const { compiled, certifier } = this.tools;
    const model = compiled.instantiate(this.network, decisions.open.filter(suitsPersistentSets));
    const system = model.base as ChannelSystem;
    const certificate = certifier.certify(system, this.options.maxStates);
    if (certificate === undefined) return;
    decisions.cover("fixed histories", certificate.messages);
    const total = (lists: "states" | "steps") =>
      certificate.sets.reduce((sum, set) => sum + set[lists].length, 0);
    decisions.count({ states: total("states"), transitions: total("steps") });
    const { evaluator } = compiled;
    evaluator.open(system, model.obligations, [], false);
    evaluator.end(certificate.end);
    const broken = [...evaluator.findings, ...model.errors].map(({ obligation }) => obligation);
    const exceeded = model.messageBounds.filter(({ bound }) => certificate.messages > bound);
    this.brokenByCertificate = [...broken, ...exceeded.map(({ obligation }) => obligation)];
    decisions.close("fixed histories", (obligation) => {
      const { check } = obligation;
      if (check.kind === "predicate" && check.when !== "end")
        return this.provesLocally(obligation, system, certificate.sets);
      return suitsPersistentSets(obligation) && !this.brokenByCertificate.includes(obligation);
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
    const asked = decisions.open.filter(suitsPersistentSets);
    if (decisions.covered && asked.every(spansNodes)) return undefined;
    // All that is open needs the full search, which covers the runs too.
    if (asked.length === 0 && decisions.open.length > 0) return undefined;
    let found: PersistentResult | Ending;
    try {
      found = this.searchIfItPays(asked, this.limitedTo(Infinity));
    } catch (error) {
      if (error instanceof LimitReached) return undefined;
      // The full search may meet a violation before it gets to the broken rule.
      const full = error instanceof UserError && this.searchInFull(FIRST_TRY);
      if (full && isConclusive(full)) return this.endWith(full);
      throw error;
    }
    if (!("sets" in found)) return found;
    if (!found.complete) return undefined;
    decisions.cover("persistent sets", found.mostSent);
    this.tools.compiled.evaluator.nodeAnswers.open(found.system);
    const { system, sets } = found;
    this.accept(found, asked, (each) => !spansNodes(each) || this.provesLocally(each, system, sets));
    return undefined;
  }

  private byVisibility(visibility: Visibility): Ending | undefined {
    const { decisions } = this;
    const asked = decisions.open.filter((obligation) => isWithin(visibility, obligation));
    if (!decisions.covered || asked.length === 0) return undefined;
    const visible = visibleTo(asked, visibility, this.tools.compiled.evaluator.nodeAnswers);
    const found = this.searchIfItPays(
      asked,
      { ...this.limitedTo(this.patience), measuresCosts: false },
      visible,
    );
    if (!("sets" in found)) return found;
    if (found.complete) this.accept(found, asked, (obligation) => isWithin(visibility, obligation));
    return undefined;
  }

  /** A search by persistent sets that found no failure, or how the network was settled in its place. */
  private searchIfItPays(
    asked: readonly Obligation[],
    options: Limited,
    visible?: Visible,
  ): PersistentResult | Ending {
    const { compiled, graph } = this.tools;
    const search = (more: Partial<PassOptions>) =>
      this.decisions.count(
        searchPersistent(compiled, graph, this.network, asked, { ...options, ...more }, visible),
      );
    let found = search(TRIAL < options.maxStates ? { maxStates: TRIAL, probe: undefined } : {});
    if (found.limit !== undefined && TRIAL < options.maxStates && !found.findings.some(isEvidence)) {
      // This also finds a failure near the start, from which a reduced search can stray for ever.
      let full = this.searchInFull(2 * TRIAL);
      if (!isConclusive(full) && !pays(found, full))
        full = this.searchInFull(Math.min(UNREDUCED_TRY, options.maxStates));
      if (isConclusive(full)) return this.endWith(full);
      found = search({});
    }
    const evidence = found.findings.filter(isEvidence);
    return evidence.length > 0 ? this.confirm(evidence) : found;
  }

  /** Of a complete search by persistent sets. An obligation with a finding has its answer, whatever it reads. */
  private accept(
    { findings }: SearchResult,
    asked: readonly Obligation[],
    isProved: (each: Obligation) => boolean,
  ) {
    this.decisions.findings.push(...findings);
    this.decisions.close(
      "persistent sets",
      (obligation) =>
        asked.includes(obligation) && (hasFinding(findings, obligation) || isProved(obligation)),
    );
  }

  private byFullSearch(): Ending {
    const { open, covered, hasDecided, findings } = this.decisions;
    if (covered && open.length === 0) return { complete: true };
    const cap = this.patience;
    const full = this.searchInFull(cap);
    const ending = this.endWith(full);
    if (full.limit === undefined || full.halted || !hasDecided) return ending;
    const kind = cap < this.options.maxStates ? "deferred" : "abandoned";
    for (const obligation of open) {
      if (!isPropertySettled(full.findings, obligation))
        findings.push({ kind, obligation, message: full.limit, nodes: this.network.n });
    }
    return { complete: false };
  }

  /**
   * The evidence comes from real runs. The full search tells it better where that is cheap. Otherwise it stands as
   * it is, and the other properties are decided without it.
   */
  private confirm(evidence: readonly RunFinding[]): Ending {
    const { decisions } = this;
    const full = this.searchInFull(FIRST_TRY);
    if (full.complete)
      this.expectAmong(
        full.findings,
        evidence.map(({ obligation }) => obligation),
      );
    if (isConclusive(full)) return this.endWith(full);
    const fresh = evidence
      .filter(({ obligation }) => !hasFinding(full.findings, obligation))
      .map((finding) =>
        finding.kind === "failed"
          ? failure(finding.obligation, { ...finding.evidence, shortest: false })
          : finding,
      );
    const findings = [...full.findings, ...fresh];
    decisions.findings.push(...findings);
    decisions.close("full search", (obligation) => isPropertySettled(findings, obligation));
    const isOver = findings.some(
      (finding) => !finding.obligation || (isViolation(finding) && !this.options.keepGoing),
    );
    return isOver || decisions.open.length === 0 ? { complete: false } : this.bySearching();
  }

  private expectAmong(findings: readonly RunFinding[], failed: readonly (Obligation | undefined)[]): void {
    expectAgreement(failed, findings, () => this.tools.compiled.audit());
  }

  private endWith({
    findings,
    mostSent,
    complete,
    limit,
    halted,
    method = "full search",
    methods,
  }: SearchResult): Ending {
    const { decisions } = this;
    decisions.findings.push(...findings);
    if (methods) decisions.close("full search", (obligation) => methods.has(obligation));
    decisions.close(method, () => true);
    if (!decisions.covered) decisions.mostSent = mostSent;
    return { complete, limit: halted ? undefined : limit };
  }

  private searchInFull(maxStates: number): SearchResult {
    const { decisions } = this;
    const options = {
      ...this.limitedTo(maxStates),
      measuresCosts: this.options.measuresCosts && !decisions.covered,
    };
    const found = decisions.count(
      (maxStates > 2 * TRIAL ? decideUpToSymmetry : decide)(
        this.tools.compiled,
        this.tools.graph,
        this.network,
        decisions.open,
        options,
      ),
    );
    const stopped = found.findings.find((finding) => finding.kind === "abandoned");
    if (stopped?.kind !== "abandoned" || maxStates >= this.options.maxStates) return found;
    // The limit is only our own budget, so nothing is given up for it.
    return {
      ...found,
      findings: found.findings.filter(({ kind }) => kind !== "abandoned"),
      limit: stopped.message,
    };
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

  /** Random runs are made only in a search that is meant to be long. */
  private limitedTo(maxStates: number): Limited {
    const isLong = maxStates > FIRST_TRY || maxStates >= this.options.maxStates;
    return {
      ...this.options,
      probe: isLong ? this.options.probe : undefined,
      maxStates: Math.min(maxStates, this.options.maxStates),
    };
  }
}

function suitsPersistentSets({ check }: Obligation): boolean {
  return !needsMonitor(check) && check.kind !== "liveness";
}

/** By the states that two unfinished searches have down to the same depth. */
function pays({ layers: reduced = [] }: SearchResult, { layers: full = [] }: SearchResult): boolean {
  const depth = Math.min(reduced.length, full.length) - 1;
  return full[depth] >= LEAST_SAVING * reduced[depth];
}

function isConclusive({ limit, halted }: SearchResult): boolean {
  return limit === undefined || halted;
}

function hasFinding(findings: readonly RunFinding[], obligation: Obligation | undefined): boolean {
  return findings.some((finding) => finding.obligation === obligation);
}

/** One check's answer is its whole property's. */
function isPropertySettled(findings: readonly RunFinding[], { property }: Obligation): boolean {
  return findings.some(({ obligation }) => obligation?.property === property);
}
