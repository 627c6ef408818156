import { GRANTS, type ReceivingNode } from "../model/automaton.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import type { Odometer } from "../model/base/odometer.ts";
import { counted, grouped, listed, suggestion } from "../model/base/words.ts";
import { decode, decodeFrozen } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";
import { show, showKind } from "../model/value/show.ts";
import { breakRule } from "./guard.ts";
import type { Call, Choice, Knowledge } from "./program.ts";
import { handlerName, onlyReads } from "./program.ts";

const LISTS = ["weights", "neighbours", "senders"] as const;

const lacks = (grant: string) => `the spec does not grant it: its knows list has no "${grant}"`;

const WHY_UNGRANTED: Record<string, string> = {
  ...Object.fromEntries(GRANTS.map((grant) => [grant, lacks(grant)])),
  senders: lacks("neighbours"),
  sender: lacks("neighbours"),
  uid: "the nodes are anonymous",
  role: "the scope is not a cluster with roles",
};

/** A prototype on which reading a field that the object lacks breaks a rule, in place of giving `undefined`. */
export function refusingOtherFields(messageFor: (name: string, known: string[]) => string): object {
  const get = (plain: object, name: string | symbol, object: object) => {
    if (typeof name === "symbol" || name in plain || name === "toJSON" || name === "then")
      return Reflect.get(plain, name, object);
    return breakRule(new UserError(messageFor(name, Object.getOwnPropertyNames(object))));
  };
  return new Proxy({}, { get });
}

/** Reading what the spec did not grant lands here, and so does a slip such as `node.id`. */
const UNGRANTED = refusingOtherFields(
  (name, known) => `node.${name} is read, but ${WHY_UNGRANTED[name] ?? `a node has only ${listed(known)}`}`,
);

/** The `node` argument of a handler. Its methods work without their `this`, on the call in progress. */
export function nodeObject(
  knowledge: Knowledge,
  current: () => CallInProgress,
  ownInput?: unknown,
): ReceivingNode<unknown> {
  const { uid, anonymous, roles, input, ...facts } = knowledge;
  const node: Record<string, unknown> = anonymous ? facts : { uid, ...facts };
  for (const name of LISTS) if (name in facts) node[name] = Object.freeze([...(facts[name] as number[])]);
  if (input !== undefined) node.input = ownInput ?? decodeFrozen(input);
  node.send = (port: unknown, message: unknown) => current().send(port, message);
  node.sendTo = (to: unknown, message: unknown) => current().sendTo(to, message);
  node.broadcast = (message: unknown) => current().broadcast(message);
  node.choose = (options: unknown, label: unknown) => current().choose("choose", options, label);
  node.flip = (options: unknown, label: unknown) => current().choose("flip", options, label);
  node.members ??= (role: unknown) => membersIn(roles, role);
  if (knowledge.senders) Object.defineProperty(node, "sender", { get: () => current().sender() });
  return Object.freeze(Object.setPrototypeOf(node, UNGRANTED));
}

function membersIn(roles: readonly string[] | undefined, role: unknown): number[] {
  if (roles === undefined) breakRule(new UserError(`node.members() is called, but ${WHY_UNGRANTED.role}`));
  const uids = roles.flatMap((each, node) => (each === role ? [node + 1] : []));
  if (uids.length > 0) return uids;
  const known = [...new Set(roles)];
  const wrong = typeof role === "string" ? `"${role}"` : showKind(role);
  return breakRule(
    new UserError(
      `the cluster has no role ${wrong}. It has ${listed(known.map((each) => `"${each}"`))}.${suggestion(String(role), known)}`,
    ),
  );
}

const MAX_CHOICES = 1000;
const MAX_SENDS = 100_000;

export type Encode = (value: unknown, name: "state" | "message" | "output") => string;

/** What one run of a handler has sent and chosen so far, and the rules for both. */
export class CallInProgress {
  readonly sends: [number, string][] = [];
  readonly choices: Choice[] = [];

  constructor(
    readonly knowledge: Knowledge,
    readonly call: Call,
    private readonly odometer: Odometer,
    private readonly inRounds: boolean,
    private readonly textOf: Encode,
  ) {}

  /** For running the handler again with the same choices. */
  replay(): CallInProgress {
    return new CallInProgress(this.knowledge, this.call, this.odometer.replay(), this.inRounds, encode);
  }

  send(port: unknown, message: unknown): void {
    this.requireSending("send");
    const { outDegree, inDegree, neighbours } = this.knowledge;
    // A message from the node itself comes on the port after its last, and may be answered there.
    const answersItself = neighbours !== undefined && "port" in this.call && this.call.port === inDegree;
    if (
      typeof port !== "number" ||
      !Number.isInteger(port) ||
      port < 0 ||
      port >= outDegree + Number(answersItself)
    ) {
      const ports = `${counted(outDegree, "out-port")}, counted from 0`;
      // Which port to use is the protocol's decision, so this counts as an exception, with the run that led here.
      breakRule(new RangeError(`send() names port ${showKind(port)}, but the node has ${ports}`));
    }
    this.put(port | 0, this.messageText(message));
  }

  sendTo(to: unknown, message: unknown): void {
    this.requireSending("sendTo");
    const { uid, neighbours } = this.knowledge;
    if (neighbours === undefined)
      breakRule(new UserError('sendTo() needs knows: ["neighbours"] in the spec, or a cluster'));
    const port = to === uid ? neighbours.length : neighbours.indexOf(to as number);
    if (port < 0) {
      const known =
        neighbours.length > 0
          ? `Its neighbours are ${listed(neighbours.slice(0, 20).map(String))}`
          : "It has none";
      breakRule(
        new UserError(`sendTo() names ${showKind(to)}, which is not the uid of a neighbour. ${known}`),
      );
    }
    this.put(port, this.messageText(message));
  }

  broadcast(message: unknown): void {
    this.requireSending("broadcast");
    const text = this.messageText(message);
    for (let port = 0; port < this.knowledge.outDegree; port++) this.put(port, text);
  }

  sender(): number {
    if (!("port" in this.call)) breakRule(new UserError("node.sender works only in receive and accepts"));
    return this.knowledge.senders?.[this.call.port] ?? this.knowledge.uid;
  }

  choose(by: Choice["by"], options: unknown, label: unknown): unknown {
    if (onlyReads(this.call))
      breakRule(
        new UserError(
          `${by}() works only where the state is made or changed, and not in ${this.call.handler}`,
        ),
      );
    if (!Array.isArray(options) || options.length === 0)
      breakRule(new UserError(`${by}() needs an array with at least one option`));
    if (this.choices.length === MAX_CHOICES)
      this.passLimit(`makes more than ${grouped(MAX_CHOICES)} choices`);
    const index = this.odometer.pick(options.length);
    const option = describeOption(options[index], index);
    this.choices.push({
      by,
      picked: index,
      text: typeof label === "string" ? `${option} for ${label}` : option,
    });
    return options[index];
  }

  private requireSending(name: string): void {
    if (!this.inRounds && this.call.handler !== "start" && !onlyReads(this.call)) return;
    const others = this.inRounds
      ? "; in rounds, msgs returns the message"
      : ", in recover and in an action's run";
    breakRule(new UserError(`${name}() works only in wake and receive${others}`));
  }

  private messageText(message: unknown): string {
    try {
      return this.textOf(message, "message");
    } catch (error) {
      return breakRule(error as Error);
    }
  }

  private put(port: number, text: string): void {
    if (this.sends.length === MAX_SENDS) this.passLimit(`sends more than ${grouped(MAX_SENDS)} messages`);
    this.sends.push([port, text]);
  }

  private passLimit(what: string): never {
    return breakRule(new LimitReached(`one call of ${handlerName(this.call)} ${what}`));
  }
}

export function describeOption(option: unknown, index: number): string {
  try {
    return show(decode(encode(option, "option")));
  } catch {
    return `option ${index}`;
  }
}
