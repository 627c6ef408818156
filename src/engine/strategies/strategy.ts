import type { Obligation } from "../properties/obligation.ts";
import type { Method, RunFinding, SearchResult } from "../properties/search-result.ts";

/** What is known so far about the obligations on one network, and what it has cost. */
export class Decisions {
  open: readonly Obligation[];
  readonly findings: RunFinding[] = [];
  /** The reduction that has covered every run, so that no handler throws and the costs are known. */
  covered: Method | undefined;
  /** Of the obligations that were decided in another way than that. */
  readonly methods = new Map<Obligation, Method>();
  states = 0;
  transitions = 0;
  mostSent = 0;

  constructor(private readonly obligations: readonly Obligation[]) {
    this.open = obligations;
  }

  /** Whether some property needs nothing more here, so that the sweep could go on without the open ones. */
  get hasDecided(): boolean {
    const isOpen = ({ property }: Obligation) =>
      this.open.some((obligation) => obligation.property === property);
    return this.covered !== undefined && !this.obligations.every(isOpen);
  }

  cover(method: Method, mostSent: number): void {
    if (this.covered) return;
    this.covered = method;
    this.mostSent = mostSent;
  }

  close(method: Method, isDecided: (obligation: Obligation) => boolean): void {
    this.open = this.open.filter((obligation) => {
      if (!isDecided(obligation)) return true;
      if (method !== this.covered) this.methods.set(obligation, method);
      return false;
    });
  }

  /** Keeps the counts of the largest search, so that they never pass those of the full one. */
  count<T extends Pick<SearchResult, "states" | "transitions">>(found: T): T {
    if (found.states >= this.states) [this.states, this.transitions] = [found.states, found.transitions];
    return found;
  }
}
