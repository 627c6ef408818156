import type { Findings, Method, Note } from "../properties/notes.ts";
import type { Question } from "../properties/question.ts";

/** What is known so far about the questions on one network, and what it has cost. */
export class Ledger {
  open: readonly Question[];
  readonly notes: Note[] = [];
  /** The reduction that has covered every run, so that no handler throws and the costs are known. */
  covered: Method | undefined;
  /** Of the questions that were decided in another way than that. */
  readonly methods = new Map<Question, Method>();
  states = 0;
  transitions = 0;
  mostSent = 0;

  constructor(private readonly questions: readonly Question[]) {
    this.open = questions;
  }

  /** Whether some property needs nothing more here, so that the sweep could go on without the open ones. */
  get hasDecided(): boolean {
    const isOpen = ({ property }: Question) => this.open.some((question) => question.property === property);
    return this.covered !== undefined && !this.questions.every(isOpen);
  }

  cover(method: Method, mostSent: number): void {
    if (this.covered) return;
    this.covered = method;
    this.mostSent = mostSent;
  }

  close(method: Method, isDecided: (question: Question) => boolean): void {
    this.open = this.open.filter((question) => {
      if (!isDecided(question)) return true;
      if (method !== this.covered) this.methods.set(question, method);
      return false;
    });
  }

  count<T extends Findings>(found: T): T {
    this.states += found.states;
    this.transitions += found.transitions;
    return found;
  }
}
