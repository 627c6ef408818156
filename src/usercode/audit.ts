import { UserError } from "../model/base/errors.ts";
import { Random } from "../model/base/random.ts";
import type { IdentityAudit } from "./identity.ts";
import type { Watch } from "./watch.ts";

/** Looking at odd moments, and not only at the end, also catches a variable that flips back and forth. */
const LOOK_AFTER = new Set([5, 22, 101, 1010]);
const BATCH = 512;
const KEPT = 512;
/** Past so many calls, which have been through nearly every line of the handlers, one in `THEN_ONE_IN` is repeated. */
const ALL_REPEATED = 8192;
const THEN_ONE_IN = 8;
/** On a large network nearly every call is new, and repeating that many would take a tenth of the time. */
const MANY = 131_072;
const AT_LAST_ONE_IN = 64;
/** How many times fewer calls are repeated in the sandbox, which keeps calls apart whatever the audit finds. */
const THRIFT = 8;

interface AuditedCall {
  /** "in trans at node 3". */
  readonly place: string;
  readonly handler: unknown;
  readonly fingerprint: string;
  again(): string;
}

/**
 * Memoizing is right only for pure handlers. So calls are made a second time, later and in reverse order,
 * a sample is made a third time, and the variables that the handlers share are watched.
 */
export class Audit {
  private pending: AuditedCall[] = [];
  private readonly kept: AuditedCall[] = [];
  private readonly random = new Random(0);
  /** Kept, since a property that catches it must not bury it. */
  private impurity: UserError | undefined;
  private calls = 0;
  private callsAtLastReview = 0;
  /** How many calls come before the next that is repeated. */
  private gap = 0;

  constructor(
    private readonly watch: Watch,
    readonly identity: IdentityAudit,
    private readonly isSandboxed = false,
  ) {}

  /** Counts the call and returns true if it is not to be repeated. A hot loop asks this first, to avoid making a closure. */
  passesOver(): boolean {
    if (this.gap === 0 || this.identity.error) return false;
    this.gap--;
    this.calls++;
    return true;
  }

  /** `describe` is called only if the call is to be repeated. */
  record(describe: () => AuditedCall): void {
    if (this.passesOver()) return;
    const call = describe();
    this.pending.push(call);
    const place = this.calls < KEPT ? this.calls : this.random.below(this.calls);
    if (place < KEPT) this.kept[place] = call;
    const thrift = this.isSandboxed ? THRIFT : 1;
    const oneIn = thrift * (this.calls < MANY ? THEN_ONE_IN : AT_LAST_ONE_IN);
    if (this.calls >= ALL_REPEATED / thrift) this.gap = this.random.below(2 * oneIn - 1);
    this.calls++;
    if (this.identity.error) this.review();
    if (LOOK_AFTER.has(this.calls)) this.checkVariables();
    if (this.pending.length === BATCH) this.repeatPending();
  }

  /** Must pass before a result that rests on the recorded calls is reported. */
  review(): void {
    this.impurity ??= this.identity.error;
    if (this.impurity) throw this.impurity;
    if (this.calls === this.callsAtLastReview) return;
    const fresh = this.calls - this.callsAtLastReview;
    this.callsAtLastReview = this.calls;
    this.repeatPending();
    // Early calls may answer differently now. The sample grows with the new calls.
    const count = Math.min(this.kept.length, Math.max(fresh >> 4, 32) / (this.isSandboxed ? THRIFT : 1));
    for (const call of this.random.shuffled(this.kept).slice(0, count)) this.repeat(call);
    this.checkVariables();
  }

  private repeatPending(): void {
    const calls = this.pending.reverse();
    this.pending = [];
    for (const call of calls) this.repeat(call);
  }

  private repeat({ place, handler, fingerprint, again }: AuditedCall): void {
    this.identity.isRepeating = true;
    try {
      if (again() === fingerprint) return;
    } finally {
      this.identity.isRepeating = false;
    }
    this.checkVariables();
    this.impurity = new UserError(
      `${place}: impure: the same call gave two different results. A handler may depend only on its ` +
        "arguments, not on a module variable, a global, the clock or chance",
      { userFunction: handler },
    );
    throw this.impurity;
  }

  private checkVariables(): void {
    this.impurity ??= this.watch();
    if (this.impurity) throw this.impurity;
  }
}
