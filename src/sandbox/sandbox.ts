import { LimitReached, Mistake, type Origin } from "../base/errors.ts";
import type { Automaton, Process } from "../model/automaton.ts";
import type { Host } from "../semantics/host.ts";
import type { Call, Knowledge, Outcome, Program } from "../semantics/program.ts";
import { nodeHost } from "../workers/node-host.ts";
import { GuestCode, guestRuntime, type Sources } from "./guest-code.ts";
import type { Reply, Request } from "./protocol.ts";
import { Guest, MEMORY_MEGABYTES } from "./quickjs.ts";
import { parseReply, vetOutcomes } from "./vet.ts";

/** Some five million operations. */
const TICKS_A_CALL = 500;
const MAX_LOG = 8000;
// What counts as one more step, beside the call itself. Each takes about as long as a small call.
const CHARACTERS_A_STEP = 150;
const STEPS_A_TICK = 4;
const IMAGE_BYTES_A_STEP = 3_000_000;
/** A new state is also asked for its output and its messages. */
const CALLS_A_TRANSITION = 3;
/** A call of more steps than this is dear. Repeats of such calls would take most of the time, so they have a budget. */
const DEAR_CALL = 20;
const DEAR_REPEATS = 40_000;

/** Tells a watchdog that a call has begun (true) or ended. */
export type Pulse = (inGuest: boolean) => void;

/** An untrusted automaton, as a program for the engine. Every call starts from the same memory. */
export class Sandbox implements Program {
  /** Steps that may still be spent on its code. Past them, a call throws `LimitReached`. */
  allowance = Infinity;
  /** For so many more messages, a call that takes one in adds to the allowance, up to so many steps in all. */
  overtime = { messages: 0, steps: 0 };
  /** What it has logged, up to a cap. */
  log = "";
  automaton!: Automaton;
  readonly host: Host;
  private dirty = false;
  private dearRepeats = DEAR_REPEATS;
  /** Minimizing and telling a story start a memo of their own, and should not pay for the same calls again. */
  private readonly known = new Map<string, { outcomes: Outcome[]; steps: number }>();

  private constructor(
    private readonly guest: Guest,
    private readonly code: GuestCode,
    private readonly sources: Sources,
    private readonly pulse: Pulse,
  ) {
    const outside = nodeHost();
    const locate = (origin: Origin) => code.placesOn(origin.stack ?? "")[0] ?? outside.locate(origin);
    // The automaton's handlers are an empty object, and its code is the submission's files.
    const codeOf = (functions: readonly unknown[]) =>
      functions.some((each) => typeof each === "function")
        ? outside.codeOf(functions)
        : { ...outside.codeOf([]), texts: Object.values(sources.files) };
    this.host = { ...outside, locate, codeOf, trail: (stack) => code.placesOn(stack) };
  }

  static async around(sources: Sources, pulse: Pulse = () => {}): Promise<Sandbox> {
    const [guest, code] = await Promise.all([Guest.start(), GuestCode.of(sources)]);
    guest.evaluate(await guestRuntime(), "ringleader", Infinity);
    return new Sandbox(guest, code, sources, pulse);
  }

  /** Runs the files' top level. Throws a `Mistake` unless that gives an automaton of this kind. */
  load(kind: Process["kind"]): void {
    for (const { name, code } of this.code.scripts)
      this.guarding(() => this.guest.evaluate(code, name, TICKS_A_CALL));
    const reply = this.request({ load: this.sources.entry }, true);
    if (reply.kind !== kind)
      throw new Mistake(`${this.sources.entry}: the automaton must come from ${kind}(), not ${reply.kind}()`);
    this.guest.image.capture();
    this.automaton = { kind, handlers: {}, program: this } as unknown as Automaton;
  }

  run(knowledge: Knowledge, call: Call): Outcome[] {
    const key = JSON.stringify([knowledge, call]);
    const known = this.known.get(key);
    if (known) return known.outcomes;
    if (this.allowance <= 0) throw new LimitReached("the budget of steps is spent");
    if (this.dirty) this.guest.image.restore();
    const outcomes = this.call(knowledge, call, true);
    const characters = outcomes.reduce(
      (sum, { value, sends }) => sum + value.length + sends.join().length + 20,
      key.length / 2,
    );
    const { ticks, image } = this.guest;
    const steps =
      1 + characters / CHARACTERS_A_STEP + ticks * STEPS_A_TICK + image.bytes / IMAGE_BYTES_A_STEP;
    this.known.set(key, { outcomes, steps });
    this.charge(call, steps);
    return outcomes;
  }

  /**
   * Without the restore, so that a variable that calls share shows as a different answer. That only tells the
   * student: no verdict rests on it, since `run` restores.
   */
  repeat(knowledge: Knowledge, call: Call): Outcome[] {
    const known = this.known.get(JSON.stringify([knowledge, call]));
    if (known && known.steps > DEAR_CALL) {
      if (this.dearRepeats <= 0) return known.outcomes;
      this.dearRepeats -= known.steps;
    }
    return this.call(knowledge, call, false);
  }

  private charge(call: Call, steps: number): void {
    const { overtime } = this;
    this.allowance -= steps;
    const received =
      "inbox" in call ? call.inbox.filter((message) => message !== null).length : Number("message" in call);
    if (received === 0 || overtime.messages <= 0) return;
    const refund = Math.min(overtime.steps, CALLS_A_TRANSITION * steps);
    this.overtime = { messages: overtime.messages - received, steps: overtime.steps - refund };
    this.allowance += refund;
  }

  private call(knowledge: Knowledge, call: Call, logs: boolean): Outcome[] {
    this.dirty = true;
    const place = `in ${call.handler} at node ${knowledge.uid}: `;
    const outcomes = vetOutcomes(this.request({ knowledge, call }, logs, place).outcomes, knowledge, call);
    for (const { thrown } of outcomes) {
      const cause = thrown && exhaustion(thrown.message);
      if (cause) throw new Mistake(place + cause, { stack: thrown.stack });
    }
    return outcomes;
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
    const { message, stack } = reply.mistake;
    throw new Mistake(exhaustion(message) ?? message, { stack });
  }

  private guarding<T>(work: () => T, place = ""): T {
    this.pulse(true);
    try {
      return work();
    } catch (error) {
      throw error instanceof Mistake
        ? new Mistake(place + (exhaustion(error.message) ?? error.message), error.origin)
        : error;
    } finally {
      this.pulse(false);
    }
  }
}

/** Out of memory, QuickJS may not even manage an error, and throws null. */
function exhaustion(message: string): string | undefined {
  if (/^(\w+Error: )?stack overflow/.test(message))
    return "the stack overflows: is there a runaway recursion?";
  if (!/^(null|(\w+Error: )?(out of memory|string too long))$/.test(message)) return undefined;
  return `one call runs out of memory (${MEMORY_MEGABYTES} MB)`;
}
