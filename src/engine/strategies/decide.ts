import { UserError } from "../../model/base/errors.ts";
import { isViolation, type Obligation } from "../properties/obligation.ts";
import {
  expectAgreement,
  isEvidence,
  type RunFinding,
  type SearchResult,
} from "../properties/search-result.ts";
import { searchInFull } from "../search/full-search.ts";
import type { PassOptions } from "../search/pass.ts";
import { budgets } from "./budgets.ts";
import { type Attempt, FULL_SEARCH, fullSearch, type Plan, type Strategy, type Task } from "./strategy.ts";

type Instance = Pick<Task, "compiled" | "graph" | "network">;

export interface DecideOptions extends PassOptions {
  readonly maxStates: number;
  /** Whether a property that needs a long search may be put off. */
  readonly defers: boolean;
  /** Whether a failure is known to exist. A shortest run is then looked for first, and not after a reduction. */
  readonly expectsFailure?: boolean;
}

/** Decides obligations on one network, each by the first strategy that can. The last must be the full search. */
export function decide(
  strategies: readonly Strategy[],
  instance: Instance,
  obligations: readonly Obligation[],
  options: DecideOptions,
): SearchResult {
  // A sweep of small networks would notice the bookkeeping.
  if (strategies.length === 1)
    return searchInFull(instance.compiled, instance.graph, instance.network, obligations, options);
  return new Decision(strategies, instance, obligations, options).result();
}

class Decision {
  private open: readonly Obligation[];
  private readonly findings: RunFinding[] = [];
  /** By obligation: the method that decided it, or else the last that tried. */
  private readonly methods = new Map<Obligation, string>();
  private hasReduced = false;
  /** The first search that covered every run. */
  private cover: Attempt | undefined;
  /** The search whose counts are reported. Attempts are not added up, so the counts never pass the full search's. */
  private largest: Attempt | undefined;
  private leftWithin = false;
  /** What some strategy has seen fail. The last word must agree. */
  private readonly suspects: (Obligation | undefined)[] = [];
  /** What stopped the last search, and whether that was only a budget of ours. */
  private stop: { readonly message: string; readonly isOurs: boolean } | undefined;
  /** Set where an exception leaves the other properties nothing to prove. */
  private hasGivenUp = false;

  constructor(
    private readonly strategies: readonly Strategy[],
    private readonly instance: Instance,
    private readonly obligations: readonly Obligation[],
    private readonly options: DecideOptions,
  ) {
    this.open = obligations;
  }

  result(): SearchResult {
    if (this.options.expectsFailure) this.seekShortest();
    const firstWaiting = this.tryEach(this.strategies, true);
    if (firstWaiting !== undefined) this.tryEach(this.strategies.slice(firstWaiting), false);

    const { findings, cover, largest, open, halted } = this;
    const stop = this.isOver ? undefined : this.stop;
    // The properties that are decided can go on through the scope without those that met a limit.
    const sparesSome = stop !== undefined && this.hasDecidedSome;
    for (const obligation of sparesSome ? open : []) {
      const kind = stop?.isOurs ? "deferred" : "abandoned";
      findings.push({ kind, obligation, message: stop?.message ?? "", nodes: this.instance.network.n });
    }
    const decided = this.suspects.filter((suspect) => !open.includes(suspect as Obligation));
    if (!halted && decided.length > 0)
      expectAgreement(decided, findings, () => this.instance.compiled.audit());
    return {
      findings,
      states: largest?.states ?? 0,
      transitions: largest?.transitions ?? 0,
      mostSent: (cover ?? largest)?.mostSent ?? 0,
      limit: sparesSome ? undefined : stop?.message,
      halted,
      complete: cover !== undefined && !halted && (stop === undefined || sparesSome),
      cut: false,
      leftWithin: this.leftWithin,
      methods: this.hasReduced ? this.methods : undefined,
    };
  }

  /**
   * The one loop over strategies. With `mayWait`, one that does not pay is passed over, and the place of the first
   * such is returned. It gets its turn if the others cannot finish.
   */
  private tryEach(strategies: readonly Strategy[], mayWait: boolean, most = Infinity): number | undefined {
    let firstWaiting: number | undefined;
    for (let place = 0; place < strategies.length && !this.isOver; place++) {
      const plan = strategies[place](this.task);
      if (plan === undefined) continue;
      const budget = Math.min(
        most,
        this.options.defers && this.hasDecidedSome ? budgets.patience : Infinity,
        firstWaiting === undefined ? Infinity : budgets.whileOneWaits,
      );
      const isTrial = mayWait && plan.pays !== undefined && budgets.trial < budget;
      let found = this.attempt(plan, isTrial ? budgets.trial : budget);
      if (isTrial && found && this.stop?.isOurs && !needsConfirming(plan, found)) {
        const pays = plan.pays?.(
          found,
          () => this.attempt(fullSearch(this.task), 2 * budgets.trial) as Attempt,
        );
        if (!pays) firstWaiting ??= place;
        if (!pays || this.isOver) continue;
        found = this.attempt(plan, budget);
      }
      if (found === undefined) continue;
      if (needsConfirming(plan, found)) {
        this.confirm(found, plan.method);
        // That decided an obligation, and the strategy gets another turn with the rest.
        place--;
      } else if (this.stop && !plan.handsOnAtLimit) break;
    }
    return firstWaiting;
  }

  private attempt(plan: Plan, budget: number): Attempt | undefined {
    const { options } = this;
    const isOurs = budget < options.maxStates;
    let found: Attempt | undefined;
    try {
      found = plan.search({
        ...options,
        maxStates: Math.min(budget, options.maxStates),
        measuresCosts: options.measuresCosts && this.cover === undefined,
        // Random runs are made only in a search that is meant to be long.
        probe: budget > budgets.shortestRun || !isOurs ? options.probe : undefined,
      });
    } catch (error) {
      if (plan.findsShortest || !(error instanceof UserError)) throw error;
      // The full search may meet a violation before it comes to the broken rule.
      this.seekShortest();
      if (!this.isOver) throw error;
    }
    if (found === undefined) return undefined;
    this.hasReduced ||= plan.method !== FULL_SEARCH;
    for (const each of plan.asked) if (this.open.includes(each)) this.methods.set(each, plan.method);
    this.leftWithin ||= found.leftWithin ?? false;
    this.suspects.push(...(found.suspects ?? []));

    // A further search, such as a simulation's, can meet a limit that stops only its own obligation.
    const stopped = found.findings.flatMap((finding) => (finding.kind === "abandoned" ? [finding] : []));
    const message = found.limit ?? stopped[0]?.message;
    this.stop = message === undefined ? undefined : { message, isOurs };
    const wasInVain = this.stop?.isOurs && !found.findings.some(isEvidence);
    if (!wasInVain && found.states >= (this.largest?.states ?? 0)) this.largest = found;
    if (needsConfirming(plan, found)) return found;
    this.adopt(
      found.findings.filter(({ kind }) => kind !== "abandoned"),
      plan.method,
    );
    if (!found.complete) return found;
    this.cover ??= found;
    this.close(
      plan.method,
      (each) =>
        plan.asked.includes(each) &&
        !stopped.some(({ obligation }) => obligation === each) &&
        (found.proves?.(each) ?? true),
    );
    return found;
  }

  /** A reduction's failures are real, but a shortest run tells them better. They stand if none is cheap to find. */
  private confirm({ findings }: Attempt, method: string): void {
    const evidence = findings.filter(isEvidence);
    const failed = evidence.map(({ obligation }) => obligation);
    // Where the check is about to end, every property gets its chance to fail sooner, as in the full search.
    const ends = failed.includes(undefined) || (!this.options.keepGoing && evidence.some(isViolation));
    if (!this.options.expectsFailure)
      this.seekShortest(ends ? undefined : failed.map((obligation) => obligation?.property));
    if (this.halted) return;
    this.suspects.push(...failed);
    this.hasGivenUp = failed.includes(undefined);
    this.adopt(
      findings
        .filter(({ kind }) => kind !== "abandoned")
        .map((finding) =>
          finding.kind === "failed"
            ? { ...finding, evidence: { ...finding.evidence, shortest: false } }
            : finding,
        ),
      method,
    );
  }

  /** Gives the strategies that find shortest runs a turn, for these properties or for all that are open. */
  private seekShortest(properties?: readonly unknown[]): void {
    const exact = this.strategies.map((strategy): Strategy => {
      return (task) => {
        const open = task.open.filter(({ property }) => properties?.includes(property) ?? true);
        const plan = properties && open.length === 0 ? undefined : strategy({ ...task, open });
        return plan?.findsShortest ? plan : undefined;
      };
    });
    this.tryEach(exact, false, budgets.shortestRun);
  }

  /** A finding decides its obligation, and a failure decides the whole property. */
  private adopt(found: readonly RunFinding[], method: string): void {
    if (found.length === 0) return;
    const fresh = found.filter(
      ({ obligation }) => obligation === undefined || this.open.includes(obligation),
    );
    this.findings.push(...fresh);
    this.close(method, (each) =>
      fresh.some(({ kind, obligation }) =>
        kind === "failed" ? obligation?.property === each.property : obligation === each,
      ),
    );
  }

  private close(method: string, isDecided: (obligation: Obligation) => boolean): void {
    this.open = this.open.filter((obligation) => {
      if (!isDecided(obligation)) return true;
      this.methods.set(obligation, method);
      return false;
    });
  }

  private get task(): Task {
    const { compiled, graph, network } = this.instance;
    return { compiled, graph, network, open: this.open, isCovered: this.cover !== undefined };
  }

  private get halted(): boolean {
    return !this.options.keepGoing && this.findings.some(isViolation);
  }

  /** Until every run is covered, a handler may still throw. That no longer matters once every property has failed. */
  private get isOver(): boolean {
    if (this.halted || this.hasGivenUp) return true;
    if (this.open.length > 0) return false;
    return this.cover !== undefined || (this.findings.length > 0 && this.findings.every(isEvidence));
  }

  private get hasDecidedSome(): boolean {
    const isOpen = ({ property }: Obligation) => this.open.some((each) => each.property === property);
    return this.cover !== undefined && !this.obligations.every(isOpen);
  }
}

function needsConfirming({ findsShortest }: Plan, { findings }: Attempt): boolean {
  return !findsShortest && findings.some(isEvidence);
}
