import { LimitReached, stackOf, UserError } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import type { Machine } from "../model/automaton.ts";
import type { Network } from "../network/network.ts";
import { decodeFrozen } from "../value/decode.ts";
import { encode } from "../value/encode.ts";
import { showKind } from "../value/show.ts";
import { Originals, reliesOnIdentity } from "./direct-run.ts";
import { asThrown, callSpecFunction, failedByWriting } from "./failures.ts";
import { atPlace, countStoppedCalls, guarded, renewCallLimits } from "./guard.ts";
import { dependsOnOrder, type KeyOrder, withReversedKeys } from "./key-order.ts";
import type { Thrown } from "./program.ts";
import { NEXT } from "./system.ts";

const MAX_SUCCESSORS = 2_000_000;
const MAX_CHARACTERS = 100_000_000;
const MAX_MESSAGES = 1_000_000;
/** A call that keeps giving states is at work, and the limits above end it. So many earn it more time. */
const STATES_A_RENEWAL = 20_000;

const IN_START = () => "in start";
const IN_NEXT = () => "in next";

/** The state is its canonical text. */
type MachineStep = [label: string, state: string, messages: number];

export type NextResult = MachineStep[] | Thrown;

/** Calls a machine's handlers. */
export class MachineCalls {
  readonly handlers: Machine["handlers"];
  private readonly originals = new Originals();
  private readonly compared = new Set<string>();
  private readonly groupsByLabel = new Map<string, number>();
  private readonly groups = new Map<string | null, number>([[null, NEXT]]);

  constructor(
    { handlers }: Machine,
    private readonly order: KeyOrder,
  ) {
    this.handlers = handlers;
  }

  /** Calls `next` on the text of a state, or `start` if there is none. */
  ask(network: Network, state: string | undefined): NextResult {
    try {
      if (state !== undefined) return this.next(network, state);
      return atPlace(IN_START, () => guarded(() => this.start(network)));
    } catch (error) {
      const handler = state === undefined ? "start" : "next";
      return asThrown(error, handler, this.handlers[handler], `in ${handler}`);
    }
  }

  /** The outcomes of `next` if it gives them without a look at the network, so that they are right on any. */
  askWithoutNetwork(state: string): NextResult | undefined {
    const [before, stopped] = [looks, countStoppedCalls()];
    try {
      const outcomes = this.next(NO_NETWORK, state);
      return looks === before ? outcomes : undefined;
    } catch (error) {
      if (error instanceof LimitReached && looks === before) throw error;
      // Trying again with the network would only lose as many seconds again.
      if (countStoppedCalls() > stopped && looks === before)
        return asThrown(error, "next", this.handlers.next, IN_NEXT());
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

  private start(network: Network): MachineStep[] {
    const { handlers } = this;
    const given = handlers.start(network);
    const messages = messageCount(
      handlers.setUpMessages ? handlers.setUpMessages(network) : 0,
      "setUpMessages",
    );
    const states = collect(given, "its start states, as in [state]", (state) => [
      "start",
      this.kept(state),
      messages,
    ]);
    if (states.length === 0) throw new UserError("it gives no start state, so there is nothing to check");
    return states;
  }

  private next(network: Network, text: string): MachineStep[] {
    const outcomes = this.fromText(network, text);
    if (
      this.order === "any" &&
      resultsOf(this.fromText(network, withReversedKeys(text))) !== resultsOf(outcomes)
    )
      throw dependsOnOrder("", this.handlers.next);
    const original = this.compared.has(text) ? undefined : this.originals.get(text, this.order === "kept");
    if (original !== undefined) this.compare(network, text, original, outcomes);
    return outcomes;
  }

  private fromText(network: Network, text: string): MachineStep[] {
    const call = (state: unknown) => this.successors(network, state, this.encode);
    try {
      return atPlace(IN_NEXT, () => guarded(() => call(decodeFrozen(text))));
    } catch (error) {
      if (error instanceof UserError || error instanceof LimitReached || !failedByWriting(text, call))
        throw error;
      throw new UserError("it writes to the state. Make a new one, with a spread or immer's produce", {
        stack: stackOf(error),
      });
    }
  }

  /** Holds a call against one on the very object that an earlier call gave. */
  private compare(network: Network, text: string, original: unknown, outcomes: MachineStep[]): void {
    const directly = () => resultsOf(guarded(() => this.successors(network, original, this.kept)));
    const [copied, direct] = [resultsOf(outcomes), directly()];
    // A handler that does not even agree with itself is impure, which the audit explains.
    if (direct !== copied && directly() === direct && resultsOf(this.fromText(network, text)) === copied)
      throw reliesOnIdentity("", this.handlers.next);
    this.compared.add(text);
  }

  private successors(network: Network, state: unknown, textOf: (state: unknown) => string): MachineStep[] {
    return collect(this.handlers.next(state, network), "[label, state] pairs", (pair) =>
      labelled(pair, textOf),
    );
  }

  private readonly encode = (state: unknown) => encode(state, "state", this.order === "kept");

  private readonly kept = (state: unknown) => {
    const text = this.encode(state);
    this.originals.keep(text, state);
    return text;
  };
}

/** All that a search can tell of a call's outcomes. */
function resultsOf(outcomes: readonly MachineStep[]): string {
  return outcomes
    .map(([, state, messages]) => `${state} ${messages}`)
    .sort()
    .join("\n");
}

/** Counted, since a handler may catch the error. */
let looks = 0;

function look(): never {
  looks++;
  throw new Error("it needs the network");
}

const NO_NETWORK = new Proxy({} as Network, new Proxy({}, { get: () => look }));

function labelled(pair: unknown, textOf: (state: unknown) => string): MachineStep {
  if (!Array.isArray(pair) || (pair.length !== 2 && pair.length !== 3))
    throw new UserError(`it must give [label, state] pairs, not ${showKind(pair)}`);
  const [label, state, messages = 0] = pair;
  return [String(label), textOf(state), messageCount(messages, "a step's third element")];
}

function messageCount(count: unknown, what: string): number {
  if (typeof count === "number" && count >>> 0 === count && count <= MAX_MESSAGES) return count;
  throw new UserError(
    `${what} counts messages, so it must be a whole number from 0 to ${grouped(MAX_MESSAGES)}, not ${showKind(count)}`,
  );
}

/** Each item is encoded as it comes, since a generator may go on to edit it. */
function collect(given: unknown, wanted: string, read: (item: unknown) => MachineStep): MachineStep[] {
  if (typeof given !== "object" || given === null || !(Symbol.iterator in given)) {
    throw new UserError(`it must give a list of ${wanted}, not ${showKind(given)}`);
  }
  const items: MachineStep[] = [];
  let characters = 0;
  for (const item of given as Iterable<unknown>) {
    if (items.push(read(item)) > MAX_SUCCESSORS) {
      throw new LimitReached(`one call gives more than ${grouped(MAX_SUCCESSORS)} states`);
    }
    if (items.length % STATES_A_RENEWAL === 0) renewCallLimits();
    characters += items[items.length - 1][1].length;
    if (characters > MAX_CHARACTERS)
      throw new LimitReached(`one call gives more than ${grouped(MAX_CHARACTERS)} characters of states`);
  }
  return items;
}
