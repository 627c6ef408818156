// One node of a checked automaton, run for real. Its handlers are called by the same code as in a search.
import type { Asynchronous, Automaton } from "../model/automaton.ts";
import { UserError } from "../model/base/errors.ts";
import { listed } from "../model/base/words.ts";
import { isAutomaton } from "../model/define-automaton.ts";
import { signatureOf } from "../model/signature.ts";
import { refuseUnknownKeys, requireFunction } from "../model/validate.ts";
import { decode, decodeFrozen, type Json } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";
import { showKind } from "../model/value/show.ts";
import { NativeProgram } from "./native-program.ts";
import { type Call, type CallResult, type Knowledge, placeOf } from "./program.ts";

/** One event at one node, as `validate` reads it. What JSON lacks is tagged, as in a saved counterexample. */
export interface LogLine {
  readonly node?: number;
  readonly event: "wake" | "receive" | "action" | "recover" | "round" | "step";
  readonly sender?: number;
  readonly message?: Json;
  readonly name?: string;
  readonly inbox?: Json;
  readonly label?: string;
  readonly output?: Json;
  readonly sent?: readonly { readonly to: number; readonly message: Json }[];
}

export interface RuntimeOptions<State = unknown, Message = unknown>
  extends Pick<Knowledge, "uid" | "n" | "role" | "senders" | "diam" | "isRoot" | "weights"> {
  readonly neighbours: readonly number[];
  /** The transport. It also carries the node's messages to itself. */
  send(uid: number, message: Message): void;
  /** Is called once the state has changed and before anything is sent, so it is also the place to save the state. */
  log?(line: LogLine): void;
  readonly members?: Readonly<Record<string, readonly number[]>> | Knowledge["members"];
  readonly input?: unknown;
  /** A saved state. The node is then awake, unless `asleep` says that it had yet to wake. */
  readonly state?: State;
  readonly asleep?: boolean;
  /** Lets a message wake the node, which then never runs its `wake`. */
  readonly anyInitiators?: boolean;
  /** Lets a message overtake one from the same sender that `accepts` holds back. */
  readonly unordered?: boolean;
  /** Decides each choice. It is `Math.random` by default. */
  random?(): number;
}

export interface RunningNode<State = unknown, Message = unknown, Output = unknown> {
  /** Does nothing if the node is awake. */
  wake(): void;
  /** The message waits in the node until that is awake and accepts it. */
  receive(sender: number, message: Message): void;
  /** The actions that may fire. Whether the rest of the network is idle, for `whenIdle`, is the caller's to judge. */
  enabled(): string[];
  fire(name: string): void;
  recover(): void;
  readonly state: State;
  readonly output: Output;
}

const OPTIONS =
  "uid neighbours send log n role members input state asleep anyInitiators unordered random senders diam isRoot weights";

/** Nothing is known of the code, so it gets drafts, which suit any. The audits have been made by the check. */
const UNREAD = {
  usesImmer: true,
  compares: "never",
  constants: new Set<object>(),
  rebindings: new Map(),
} as const;

export function instantiate<State, Message, Output>(
  automaton: Asynchronous<State, Message, Output> | Automaton,
  options: RuntimeOptions<NoInfer<State>, NoInfer<Message>>,
): RunningNode<State, Message, Output> {
  const knowledge = knowledgeFrom(automaton as Automaton, options);
  const { uid, neighbours, senders } = knowledge;
  const { send, log, random = Math.random } = options;
  const { wakes, recovers, mayRefuse, actions } = signatureOf(automaton as Automaton, options.role);
  const program = new NativeProgram(automaton as Automaton, UNREAD);
  const waiting: { sender: number; port: number; message: string }[] = [];
  const outbox: [to: number, message: string][] = [];
  let isSending = false;
  let awake = !wakes || !(options.asleep ?? options.state === undefined);
  let state =
    options.state === undefined ? call({ handler: "start" }).value : encode(options.state, "state", true);
  let output = call({ handler: "output", state }).value;

  function call(what: Call): CallResult {
    const [result] = program.run(knowledge, {
      ...what,
      keepsOrder: true,
      seed: Math.floor(random() * 2 ** 32),
    });
    if (result.thrown === undefined) return result;
    const { message, stack } = result.thrown;
    throw new Error(`${placeOf(knowledge, what)}: ${message}`, { cause: stack });
  }

  /** A handler that throws leaves the node as it was. */
  function step(what: Call, line: LogLine): void {
    const { value, sends } = call(what);
    [state, output] = [value, call({ handler: "output", state: value }).value];
    awake ||= what.handler !== "recover";
    const addressed = sends.map(([port, text]): [number, string] => [neighbours[port] ?? uid, text]);
    const sent = addressed.map(([to, text]) => ({ to, message: JSON.parse(text) }));
    log?.({ node: uid, ...line, output: JSON.parse(output), sent });
    for (const each of addressed) outbox.push(each);
  }

  /** Receives the oldest message that need not wait, and says whether there was one. */
  function receiveOne(): boolean {
    const blocked = new Set<number>();
    for (const [place, { sender, port, message }] of waiting.entries()) {
      if (blocked.has(port)) continue;
      // It is taken out first, so that a message which makes a handler throw is not tried again.
      const [taken] = waiting.splice(place, 1);
      if (!mayRefuse || call({ handler: "accepts", state, port, message }).value === "true") {
        step(
          { handler: "receive", state, port, message },
          { event: "receive", sender, message: JSON.parse(message) },
        );
        return true;
      }
      waiting.splice(place, 0, taken);
      if (!options.unordered) blocked.add(port);
    }
    return false;
  }

  function settle(): void {
    do flush();
    while ((awake || options.anyInitiators) && receiveOne());
  }

  /** A transport may call back into this node at once. Only the outermost call sends, which keeps messages in order. */
  function flush(): void {
    if (isSending) return;
    isSending = true;
    try {
      for (let next = outbox.shift(); next; next = outbox.shift()) send(next[0], decode(next[1]) as Message);
    } finally {
      isSending = false;
    }
  }

  function enabled(): string[] {
    const ready = actions.filter(
      ({ name }) => awake && call({ handler: "when", state, action: name }).value === "true",
    );
    const isIdle = ready.every(({ optional, whenIdle }) => optional || whenIdle);
    return ready.filter(({ whenIdle }) => isIdle || !whenIdle).map(({ name }) => name);
  }

  return {
    enabled,
    wake() {
      if (!awake) step({ handler: "wake", state }, { event: "wake" });
      settle();
    },
    receive(sender, message) {
      const port = [...senders, uid].indexOf(sender);
      if (port < 0)
        throw new UserError(`node ${uid} hears from ${listed([...senders, uid])}, not ${showKind(sender)}`);
      waiting.push({ sender, port, message: encode(message, "message", true) });
      settle();
    },
    fire(name) {
      if (!enabled().includes(name))
        throw new UserError(`node ${uid} has no enabled action ${showKind(name)}`);
      step({ handler: "run", state, action: name }, { event: "action", name });
      settle();
    },
    recover() {
      if (!recovers) throw new UserError("a restart needs the automaton's recover(state, node)");
      step({ handler: "recover", state }, { event: "recover" });
      settle();
    },
    get state() {
      return decodeFrozen(state) as State;
    },
    get output() {
      return decodeFrozen(output) as Output;
    },
  };
}

function knowledgeFrom(automaton: Automaton, options: RuntimeOptions<unknown, never>) {
  if (!isAutomaton(automaton) || automaton.kind !== "asynchronous")
    throw new UserError("instantiate() takes an asynchronous automaton. It cannot run rounds or a machine");
  refuseUnknownKeys(options, OPTIONS.split(" "), "instantiate()");
  const { uid, neighbours, senders = neighbours, n, role, members, input, diam, isRoot, weights } = options;
  requireFunction(options.send, "send");
  if (!Number.isInteger(uid)) throw new UserError(`uid must be a whole number, not ${showKind(uid)}`);
  for (const [name, uids] of Object.entries({ neighbours, senders })) {
    if (!Array.isArray(uids) || !uids.every(Number.isInteger) || new Set([uid, ...uids]).size <= uids.length)
      throw new UserError(`${name} must list the uids of other nodes, each once`);
  }
  if ("roles" in automaton && !automaton.roles.includes(role as string))
    throw new UserError(`role must be one of ${listed(automaton.roles)}, not ${showKind(role)}`);
  const membersOf = (wanted: string) => {
    const uids = typeof members === "function" ? members(wanted) : members?.[wanted];
    if (!Array.isArray(uids))
      throw new UserError(`instantiate() was given no members for the role "${wanted}"`);
    return uids.toSorted((a, b) => a - b);
  };
  // What is not given stays absent, so that reading it is an error.
  const given = Object.entries({ role, diam, isRoot, weights }).filter(([, value]) => value !== undefined);
  return {
    ...{ uid, neighbours: [...neighbours], senders: [...senders], n: n ?? neighbours.length + 1 },
    ...{ inDegree: senders.length, outDegree: neighbours.length, members: membersOf },
    ...Object.fromEntries(given),
    ...("input" in options && { input: encode(input, "input", true) }),
  };
}
