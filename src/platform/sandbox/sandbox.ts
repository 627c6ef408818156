import type { Automaton } from "../../model/automaton.ts";
import { LimitReached, type Origin, UserError } from "../../model/base/errors.ts";
import { NO_ROLE, type Signature } from "../../model/signature.ts";
import { missingBuiltIn } from "../../usercode/failures.ts";
import type { Host } from "../../usercode/host.ts";
import { IdentityAudit } from "../../usercode/identity.ts";
import type { Member } from "../../usercode/members.ts";
import { rebindingIn } from "../../usercode/parameters.ts";
import type { Call, CallResult, Knowledge, Program } from "../../usercode/program.ts";
import { placeOf } from "../../usercode/program.ts";
import { unknownHandlerAmong } from "../../usercode/unknown-handlers.ts";
import { nodeHost } from "../node-host.ts";
import { GuestCode, type Sources } from "./guest-code.ts";
import { NARROWED, Narrowing } from "./narrowing.ts";
import { Exhausted, type Request } from "./protocol.ts";
import { Guest, OUT_OF_MEMORY } from "./quickjs.ts";
import { guestRuntime } from "./toolchain.ts";
import { exhaustion, growthIn, parseReply, type Reply, vetOutcomes } from "./vet.ts";

/** Some five million operations. */
const TICKS_A_CALL = 500;
/** A call with a state of a thousand items takes fewer. */
const STEPS_OF_A_STALL = 150;
/** An array that is indexed by a uid above this takes too long to go through. */
const LARGE_UID = 100_000;
const MAX_LOG = 8000;
// What a call is charged. The amounts are fixed, so that a budget means the same however quick the sandbox is.
const STEPS_A_CALL = 1.3;
const CHARACTERS_A_STEP = 150;
const STEPS_A_TICK = 4;
const IMAGE_BYTES_A_STEP = 3_000_000;
/** A new state is also asked for its output and its messages. */
const CALLS_A_TRANSITION = 3;
/** A call of more steps than this is dear. Repeats of such calls would take most of the time, so they have a budget. */
const DEAR_CALL = 20;
const DEAR_REPEATS = 40_000;
const NO_OVERTIME = { messages: 0, steps: 0 };

interface Answer {
  readonly outcomes: CallResult[];
  readonly ticks: number;
}

/** Tells a watchdog that a call has begun (true) or ended. */
export type Pulse = (inGuest: boolean) => void;

/** An untrusted automaton, as a program for the engine. Every call starts from the same memory. */
export class Sandbox implements Program {
  /** Steps that may still be spent on its code. Past them, a call throws `LimitReached`. */
  allowance = Infinity;
  /** All the steps so far. */
  spent = 0;
  /** Each account pays for a call afresh, though one that an earlier account made is neither made nor audited again. */
  account = 0;
  /** Since `begin`: whether a call has needed more time or room than any may have, and whether one was very costly. */
  exhausted = false;
  stalled = false;
  /** What it has logged, up to a cap. */
  log = "";
  automaton!: Automaton;
  readonly host: Host;
  readonly identity = new IdentityAudit();
  /** For so many more messages, a call that takes one in adds to the allowance, up to so many steps in all. */
  private overtime = NO_OVERTIME;
  private hasLargeUids = false;
  private dirty = false;
  private dearRepeats = DEAR_REPEATS;
  /** Minimizing and telling a story start a memo of their own, and should not pay for the same calls again. */
  private readonly known = new Map<
    string,
    { outcomes: CallResult[]; steps: number; account: number; isOld: boolean }
  >();
  /** By role and handler. */
  private readonly narrowings = new Map<string, Narrowing>();
  private readonly narrowed = new Map<string, Answer>();

  private constructor(
    private readonly guest: Guest,
    readonly code: GuestCode,
    private readonly sources: Sources,
    private readonly pulse: Pulse,
  ) {
    const outside = nodeHost();
    const locate = (origin: Origin) => code.placesOn(origin.stack ?? "")[0] ?? outside.locate(origin);
    // The automaton's handlers are an empty object, and its code is the submission's files.
    const codeOf = (functions: readonly unknown[]) => {
      const others = functions.filter((each) => each !== this.automaton.handlers);
      if (others.length === functions.length) return outside.codeOf(functions);
      return {
        ...code.known,
        mayIgnoreOrder: code.known.mayIgnoreOrder && outside.codeOf(others).mayIgnoreOrder,
      };
    };
    this.host = { ...outside, locate, codeOf, trail: (stack) => code.placesOn(stack) };
  }

  static async around(sources: Sources, pulse: Pulse = () => {}): Promise<Sandbox> {
    const [guest, code] = await Promise.all([Guest.start(), GuestCode.of(sources)]);
    guest.install(await guestRuntime(code.isLean));
    return new Sandbox(guest, code, sources, pulse);
  }

  /** Runs the files' top level. Throws a `UserError` unless that gives an automaton of this kind. */
  load(kind: Automaton["kind"]): void {
    for (const { name, code } of this.code.scripts)
      this.guarding(() => this.guest.evaluate(code, name, TICKS_A_CALL));
    const reply = this.request({ load: this.sources.entry }, true);
    if (reply.kind !== kind)
      throw new UserError(
        `${this.sources.entry}: the automaton must come from ${kind}(), not ${reply.kind}()`,
      );
    this.prepare(reply.members ?? [], kind);
    this.guest.capture();
    const signatures = new Map(reply.signatures?.map(({ role, ...signature }) => [role, signature]));
    const roles = signatures.has(NO_ROLE) ? {} : { roles: [...signatures.keys()] };
    const handlers = kind === "machine" ? { actions: outlineOf(signatures.get(NO_ROLE)) } : {};
    this.automaton = { kind, ...roles, handlers, signatures, program: this } as unknown as Automaton;
  }

  private prepare(members: readonly Member[], kind: Automaton["kind"]): void {
    const { isOrdinary, usesImmer, compares, words } = this.code.known;
    const unknown = unknownHandlerAmong(members, kind, words);
    if (unknown) throw errorAt(this.code.placeOfFunction(unknown.member.source), unknown.message);
    const rebindings = members.flatMap(({ role, name: handler, source }) => {
      const rebinding = rebindingIn(source);
      return rebinding ? [{ ...rebinding, role, handler }] : [];
    });
    this.request({ prepare: { isOrdinary, usesImmer, compares }, rebindings }, false);
    for (const { role, name, source } of isOrdinary && kind !== "machine" ? members : [])
      if (NARROWED.includes(name)) this.narrowings.set(`${role} ${name}`, new Narrowing(name, source));
  }

  /** Starts a search or a run, with the steps that it may spend. */
  begin(allowance: number, overtime = NO_OVERTIME, maxUid = 0): void {
    this.allowance = allowance;
    this.overtime = overtime;
    this.hasLargeUids = maxUid > LARGE_UID;
    this.exhausted = this.stalled = false;
  }

  run(knowledge: Knowledge, call: Call): CallResult[] {
    const key = JSON.stringify([knowledge, call]);
    const known = this.known.get(key);
    if (known?.account === this.account) return known.outcomes;
    if (this.allowance <= 0) throw new LimitReached("the budget of steps is spent");
    const { outcomes, steps } = known ?? this.priced(knowledge, call, key);
    this.stalled ||= steps >= STEPS_OF_A_STALL;
    this.known.set(key, { outcomes, steps, account: this.account, isOld: known !== undefined });
    this.charge(call, steps);
    return outcomes;
  }

  private priced(knowledge: Knowledge, call: Call, key: string) {
    let answer: Answer;
    try {
      answer = this.callNarrowed(knowledge, call) ?? this.callAfresh(knowledge, call);
    } catch (error) {
      if (error instanceof Exhausted) {
        this.exhausted = true;
        error.message += growthIn(call);
      }
      throw error;
    }
    const { outcomes, ticks } = answer;
    const characters = outcomes.reduce(
      (sum, { value, sends }) => sum + value.length + sends.join().length + 20,
      key.length / 2,
    );
    const steps =
      STEPS_A_CALL +
      characters / CHARACTERS_A_STEP +
      ticks * STEPS_A_TICK +
      this.guest.image.bytes / IMAGE_BYTES_A_STEP;
    return { outcomes, steps };
  }

  /**
   * Without the restore, so that a variable that calls share shows as a different answer. That only tells the
   * student: no verdict rests on it, since `run` restores.
   */
  repeat(knowledge: Knowledge, call: Call): CallResult[] {
    const known = this.known.get(JSON.stringify([knowledge, call]));
    if (known?.isOld) return known.outcomes;
    if (known && known.steps > DEAR_CALL) {
      if (this.dearRepeats <= 0) return known.outcomes;
      this.dearRepeats -= known.steps;
    }
    if (known === undefined) return this.call(knowledge, call, false);
    try {
      const outcomes = this.call(knowledge, call, false);
      if (JSON.stringify(outcomes) !== JSON.stringify(known.outcomes)) this.refuseSharedVariable();
      return outcomes;
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      // What earlier calls left in memory is to blame, since this one once fitted.
      this.guest.image.restore();
      return known.outcomes;
    }
  }

  private callAfresh(knowledge: Knowledge, call: Call): Answer {
    if (this.dirty) this.guest.image.restore();
    try {
      return { outcomes: this.call(knowledge, call, true), ticks: this.guest.ticks };
    } catch (error) {
      // A call that was stopped halfway leaves the guest in no state to go on from.
      this.guest.image.restore();
      throw error;
    }
  }

  /** Gives nothing for a call that fails, since its message must speak of the real node and state. */
  private callNarrowed(knowledge: Knowledge, call: Call): Answer | undefined {
    const name = `${"roles" in this.automaton ? knowledge.role : NO_ROLE} ${call.handler}`;
    const narrowing = this.narrowings.get(name);
    if (narrowing === undefined) return undefined;
    const narrow = [narrowing.knowledge(knowledge), narrowing.call(call)] as const;
    const key = JSON.stringify(narrow);
    try {
      const answer = this.narrowed.get(key) ?? this.callAfresh(...narrow);
      this.narrowed.set(key, answer);
      if (answer.outcomes.every(({ thrown }) => !thrown)) return answer;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
    this.narrowings.delete(name);
    return undefined;
  }

  /** Names a top-level variable that is no longer as it was after loading. */
  private refuseSharedVariable(): void {
    const read = () => this.request({ variables: true }, false).variables ?? {};
    const now = read();
    this.guest.image.restore();
    const [changed] = Object.entries(read()).find(([variable, text]) => now[variable] !== text) ?? [];
    if (changed === undefined) return;
    const [file, name] = changed.split(":");
    throw errorAt(
      this.code.placeOfChange(Number(file), name),
      `impure: the module variable "${name}" changes as the handlers run, so nodes share hidden state. ` +
        "Keep it in the node's state",
    );
  }

  private charge(call: Call, steps: number): void {
    const { overtime } = this;
    this.allowance -= steps;
    this.spent += steps;
    const received =
      "inbox" in call
        ? call.inbox.filter((message) => message !== null).length
        : Number(call.handler === "receive");
    if (received === 0 || overtime.messages <= 0) return;
    const refund = Math.min(overtime.steps, CALLS_A_TRANSITION * steps);
    this.overtime = { messages: overtime.messages - received, steps: overtime.steps - refund };
    this.allowance += refund;
  }

  private call(knowledge: Knowledge, call: Call, logs: boolean): CallResult[] {
    this.dirty = true;
    const place = `${placeOf(knowledge, call)}: `;
    const { identity } = this;
    const reply = this.request(
      { knowledge, call, hasLargeUids: this.hasLargeUids || undefined },
      logs,
      place,
    );
    for (const text of reply.shared ?? []) identity.noteShared(text);
    for (const { value, message, stack } of reply.reliances ?? [])
      identity.noteReliance(value, new UserError(message, { stack }));
    const outcomes = vetOutcomes(reply.outcomes, knowledge, call, this.automaton.kind === "synchronous");
    const stack = outcomes.find(({ thrown }) => thrown)?.thrown?.stack ?? "";
    if (this.guest.ranOutOfMemory) throw new Exhausted(place + OUT_OF_MEMORY, { stack });
    return outcomes.map((outcome) => {
      const { thrown } = outcome;
      if (thrown === undefined) return outcome;
      const cause = exhaustion(thrown.message);
      if (cause) throw new Exhausted(place + cause, { stack: thrown.stack });
      const missing = missingBuiltIn(thrown.message);
      if (missing) throw new UserError(place + missing, { stack: thrown.stack });
      return outcome;
    });
  }

  private request(request: Request, logs: boolean, place = ""): Reply {
    const reply = this.guarding(
      () => parseReply(this.guest.serve(JSON.stringify(request), TICKS_A_CALL)),
      place,
    );
    for (const line of logs ? reply.logs : []) {
      if (this.log.length < MAX_LOG)
        this.log +=
          this.log.length + line.length < MAX_LOG ? `${line}\n` : `${line}\n… (the rest is left out)\n`;
    }
    if (reply.mistake === undefined) return reply;
    const { message, stack, isLimit } = reply.mistake;
    const cause = this.guest.ranOutOfMemory ? OUT_OF_MEMORY : isLimit ? message : exhaustion(message);
    throw cause
      ? new Exhausted(place + cause, { stack })
      : new UserError(missingBuiltIn(message) ?? message, { stack });
  }

  private guarding<T>(work: () => T, place = ""): T {
    this.pulse(true);
    try {
      return work();
    } catch (error) {
      if (error instanceof UserError) error.message = place + error.message;
      throw error;
    } finally {
      this.pulse(false);
    }
  }
}

/** What a machine's actions declare. Their functions only show which handlers there are, and are never called. */
function outlineOf(signature: Signature | undefined): object {
  const inside = () => {};
  const actions = signature?.actions.map(({ name, optional, strong, hasItems }) => [
    name,
    {
      optional,
      fair: strong ? "strong" : undefined,
      each: hasItems ? inside : undefined,
      when: inside,
      run: inside,
    },
  ]);
  return Object.fromEntries(actions ?? []);
}

const errorAt = (place: string | undefined, cause: string) =>
  new UserError(place ? `${place}: ${cause}` : cause, { stack: "" });
