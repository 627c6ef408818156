import type { MachineHandlers, MachineStart } from "../../model/automaton.ts";
import { LimitReached, stackOf, UserError, wasStopped } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Network } from "../../model/network/network.ts";
import { objectsIn } from "../../model/value/containers.ts";
import { decode, decodeFrozen } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { showKind } from "../../model/value/show.ts";
import { SHORT } from "../../model/value/sparse.ts";
import { NO_COPY, type Terms } from "../../model/value/terms.ts";
import type { Code } from "../../usercode/code.ts";
import { asThrown, callSpecFunction, failedByWriting } from "../../usercode/failures.ts";
import { guarded, renewCallLimits } from "../../usercode/guard.ts";
import { Constants, type IdentityAudit, reliesOnIdentity } from "../../usercode/identity.ts";
import { dependsOnOrder, type KeyOrder, withReversedKeys } from "../../usercode/key-order.ts";
import type { Thrown } from "../../usercode/program.ts";
import { NEXT } from "./system.ts";

const MAX_SUCCESSORS = 2_000_000;
const MAX_CHARACTERS = 100_000_000;
const MAX_MESSAGES = 1_000_000;

/** The first `ALL_STRICT` calls, and then one in `THEN_ONE_IN`, get a frozen state and have all their results validated. */
const ALL_STRICT = 300;
const THEN_ONE_IN = 1024;

/** What a call gives, by outcome. A label is whatever the user gave. */
export interface Steps<Id = number> {
  readonly states: Id[];
  readonly messages: number[];
  readonly labels: unknown[];
}

type Intern = (state: unknown) => number;

export type NextResult = Steps | Thrown;

/** Calls a machine's handlers, on states that are terms. */
export class MachineCalls {
  private readonly constants: Constants;
  private readonly groupsByLabel = new Map<string, number>();
  private readonly groups = new Map<string | null, number>([[null, NEXT]]);
  private calls = 0;
  /** The length of all the states that the strict call in progress has given. */
  private characters = 0;

  constructor(
    readonly handlers: MachineHandlers<unknown>,
    readonly order: KeyOrder,
    private readonly code: Code,
    private readonly identity: IdentityAudit,
  ) {
    this.constants = new Constants(code.constants);
  }

  /** Calls `next` on a state, or `start` if there is none. */
  ask(terms: Terms, network: Network, state: number | undefined): NextResult {
    try {
      if (state !== undefined) return this.next(terms, network, state);
      return guarded(() => this.start(terms, network));
    } catch (error) {
      const handler = state === undefined ? "start" : "next";
      return asThrown(error, handler, this.handlers[handler], `in ${handler}`);
    }
  }

  /** The outcomes of `next` if it gives them without a look at the network, so that they are right on any. */
  askWithoutNetwork(terms: Terms, state: number): NextResult | undefined {
    const before = looks;
    try {
      const outcomes = this.next(terms, NO_NETWORK, state);
      return looks === before ? outcomes : undefined;
    } catch (error) {
      if (error instanceof LimitReached && looks === before) throw error;
      // Trying again with the network would only lose as many seconds again.
      if (wasStopped(error) && looks === before)
        return asThrown(error, "next", this.handlers.next, "in next");
      return undefined;
    }
  }

  /** The number of a step's group under `fair`: `NEXT` for a step that is not fair. */
  groupOf(label: string): number {
    const { handlers, groups, groupsByLabel } = this;
    if (!groupsByLabel.has(label)) {
      const name = callSpecFunction("fair", handlers.fair, () => handlers.fair?.(label));
      if (typeof name !== "string" && name !== null)
        throw new UserError(`fair returns ${showKind(name)} for "${label}", not a string or null`, {
          userFunction: handlers.fair,
          stack: "",
        });
      if (!groups.has(name)) groups.set(name, groups.size);
      groupsByLabel.set(label, groups.get(name) as number);
    }
    return groupsByLabel.get(label) as number;
  }

  private start(terms: Terms, network: Network): Steps {
    this.characters = 0;
    return startsOf(this.handlers, network, (state) => this.validated(terms, state));
  }

  private next(terms: Terms, network: Network, term: number): Steps {
    const { identity } = this;
    identity.noteCall();
    const steps = this.stepsFrom(terms, network, term);
    if (!identity.mayHaveCompared(this.code) || !identity.seeksReliance) return steps;
    const state = terms.value(term);
    const again = (given: unknown) => this.successors(network, given, (next) => terms.intern(next, term));
    identity.examine(
      {
        inputs: [state],
        constants: this.constants,
        call: (copy) => resultsOf(guarded(() => again(copy(state)))),
      },
      () => reliesOnIdentity("in next: ", this.handlers.next),
    );
    return steps;
  }

  private stepsFrom(terms: Terms, network: Network, term: number): Steps {
    if (this.calls++ < ALL_STRICT || this.calls % THEN_ONE_IN === 0 || this.order === "any")
      return this.strictly(terms, network, term);
    // V8 is several times slower on frozen arrays, so a write is looked for afterwards.
    const state = terms.value(term);
    try {
      const steps = guarded(() => this.quickly(terms, network, term, state));
      if (terms.intern(state, term) === term) return steps;
    } catch (error) {
      if (error instanceof LimitReached || wasStopped(error)) throw error;
    }
    // This finds the line of the write, and tells a write from an exception.
    return this.strictly(terms, network, term);
  }

  private quickly(terms: Terms, network: Network, term: number, state: unknown): Steps {
    const given = this.handlers.next(state, network);
    // A generator could edit a part of the state, yield, and undo that. Any other write is seen afterwards.
    const copy = Array.isArray(given) ? state : NO_COPY;
    const { constants } = this.code;
    const old = this.identity.seeksSharing ? objectsIn(state) : undefined;
    terms.forgetQueued();
    const steps = this.stepsIn(given, (next) => {
      const queued = terms.enqueue(next, term, copy);
      if (old && hasMoved(next, state, old, constants, []))
        this.identity.noteResult(objectsIn(next), this.constants);
      return queued;
    });
    terms.resolved(steps.states);
    return steps;
  }

  private strictly(terms: Terms, network: Network, term: number): Steps {
    const text = terms.text(term);
    const steps = this.fromText(terms, network, text);
    if (
      this.order === "any" &&
      resultsOf(this.fromText(terms, network, withReversedKeys(text))) !== resultsOf(steps)
    )
      throw dependsOnOrder("", this.handlers.next);
    return steps;
  }

  private fromText(terms: Terms, network: Network, text: string): Steps {
    const call = (state: unknown) => this.successors(network, state, (next) => this.validated(terms, next));
    try {
      return guarded(() => call(decodeFrozen(text)));
    } catch (error) {
      if (error instanceof UserError || error instanceof LimitReached || !failedByWriting(text, call))
        throw error;
      throw new UserError("it writes to the state. Make a new one, with a spread or immer's produce", {
        stack: stackOf(error),
      });
    }
  }

  private successors(network: Network, state: unknown, intern: Intern): Steps {
    this.characters = 0;
    return this.stepsIn(this.handlers.next(state, network), intern);
  }

  /** Each state is interned as it comes, since a generator may go on to edit it. */
  private stepsIn(given: unknown, intern: Intern): Steps {
    const steps = noSteps();
    const pairs = iterable(given, "[label, state] pairs")[Symbol.iterator]();
    for (let item = pairs.next(); !isOver(item); item = pairs.next()) {
      const pair = item.value;
      if (!Array.isArray(pair) || (pair.length !== 2 && pair.length !== 3))
        throw new UserError(`it must give [label, state] pairs, not ${showKind(pair)}`);
      add(
        steps,
        pair[0],
        intern(pair[1]),
        pair[2] === undefined ? 0 : messageCount(pair[2], "a step's third element"),
      );
    }
    return steps;
  }

  private validated(terms: Terms, state: unknown): number {
    const text = encode(state, "state", this.order === "kept");
    this.characters += text.length;
    if (this.characters > MAX_CHARACTERS)
      throw new LimitReached(`one call gives more than ${grouped(MAX_CHARACTERS)} characters of states`);
    this.identity.noteResult(objectsIn(state), this.constants);
    // It interns a copy, since frozen arrays would slow the interning of all others.
    return terms.intern(decode(text));
  }
}

/** Calls `start` and `setUpMessages`. */
export function startsOf<Id>(
  handlers: MachineStart<unknown>,
  network: Network,
  intern: (state: unknown) => Id,
): Steps<Id> {
  const given = handlers.start(network);
  const messages = messageCount(
    handlers.setUpMessages ? handlers.setUpMessages(network) : 0,
    "setUpMessages",
  );
  const steps = noSteps<Id>();
  for (const state of iterable(given, "its start states, as in [state]"))
    add(steps, "start", intern(state), messages);
  if (steps.states.length === 0) throw new UserError("it gives no start state, so there is nothing to check");
  return steps;
}

/** Whether a successor has an old object or a constant in a new place, or a new one twice. If not, it shares nothing. */
function hasMoved(
  part: unknown,
  was: unknown,
  old: object[],
  constants: ReadonlySet<object>,
  fresh: object[],
): boolean {
  if (typeof part !== "object" || part === null || part === was) return false;
  if (old.includes(part) || fresh.includes(part) || constants.has(part)) return true;
  // The lists are searched, so a large state is left to the full check.
  if (fresh.push(part) > 16 || part instanceof Set || part instanceof Map) return true;
  const [parts, olds] = [part as Record<string, unknown>, Object(was)];
  if (Array.isArray(part) && part.length < SHORT)
    return part.some((item, i) => hasMoved(item, olds[i], old, constants, fresh));
  for (const key in parts) if (hasMoved(parts[key], olds[key], old, constants, fresh)) return true;
  return false;
}

/** All that a search can tell of a call's outcomes. */
function resultsOf({ states, messages }: Steps): string {
  return states
    .map((state, at) => `${state} ${messages[at]}`)
    .sort()
    .join("\n");
}

/** How often a handler has looked at `NO_NETWORK`. The error is not proof enough, since the handler may catch it. */
let looks = 0;

function look(): never {
  looks++;
  throw new Error("it needs the network");
}

const NO_NETWORK = new Proxy({} as Network, new Proxy({}, { get: () => look }));

function messageCount(count: unknown, what: string): number {
  if (typeof count === "number" && count >>> 0 === count && count <= MAX_MESSAGES) return count;
  throw new UserError(
    `${what} counts messages, so it must be a whole number from 0 to ${grouped(MAX_MESSAGES)}, not ${showKind(count)}`,
  );
}

function iterable(given: unknown, wanted: string): Iterable<unknown> {
  if (typeof given === "object" && given !== null && Symbol.iterator in given)
    return given as Iterable<unknown>;
  throw new UserError(`it must give a list of ${wanted}, not ${showKind(given)}`);
}

/** Whether an iterator is done. What a generator returns is refused, since the search would silently lack those steps. */
function isOver({ done, value }: IteratorResult<unknown>): boolean {
  if (done && Object(value) === value && value.length !== 0)
    throw new UserError("it is a generator, so the steps that it returns would be lost. Use yield or yield*");
  return done === true;
}

function noSteps<Id = number>(): Steps<Id> {
  return { states: [], messages: [], labels: [] };
}

function add<Id>(steps: Steps<Id>, label: unknown, state: Id, messages: number): void {
  const count = steps.states.push(state);
  steps.messages.push(messages);
  steps.labels.push(label);
  if (count > MAX_SUCCESSORS)
    throw new LimitReached(`one call gives more than ${grouped(MAX_SUCCESSORS)} states`);
  // The time spent interning must not count against the handler. The limit above ends a call that yields for ever.
  renewCallLimits();
}
