import { LimitReached, UserError } from "../model/base/errors.ts";
import type { Odometer } from "../model/base/odometer.ts";
import { counted, grouped, listed } from "../model/base/words.ts";
import { encodeWithAliases } from "../model/value/aliases.ts";
import { decode } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";
import { show, showKind } from "../model/value/show.ts";
import { breakRule } from "./guard.ts";
import type { Capabilities } from "./node-object.ts";
import type { Call, Knowledge } from "./program.ts";
import { handlerName, onlyReads } from "./program.ts";

const MAX_CHOICES = 1000;
const MAX_SENDS = 100_000;

/** What one run of a handler has sent and chosen so far, and the rules for both. */
export class CallInProgress implements Capabilities {
  readonly sends: [number, string][] = [];
  readonly choices: string[] = [];
  oneIn = 1;

  constructor(
    readonly knowledge: Knowledge,
    readonly call: Call,
    readonly odometer: Odometer,
    private readonly inRounds: boolean,
    public encoder: typeof encode,
    private readonly noteResult?: (objects: object[], keepsAliases: boolean) => void,
  ) {}

  /** Forgets what was done, so that the handler can run again with the same choices. */
  rewind(): void {
    this.sends.length = this.choices.length = 0;
    this.oneIn = 1;
    this.odometer.rewind();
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
    if (!("port" in this.call)) breakRule(new UserError("node.sender works only in receive"));
    return this.knowledge.senders?.[this.call.port] ?? this.knowledge.uid;
  }

  choose(options: unknown, label: unknown): unknown {
    if (onlyReads(this.call))
      breakRule(
        new UserError(
          `choose() works only where the state is made or changed, and not in ${this.call.handler}`,
        ),
      );
    if (!Array.isArray(options) || options.length === 0)
      breakRule(new UserError("choose() needs an array with at least one option"));
    if (this.choices.length === MAX_CHOICES)
      this.passLimit(`makes more than ${grouped(MAX_CHOICES)} choices`);
    const index = this.odometer.pick(options.length);
    this.oneIn *= options.length;
    const option = describeOption(options[index], index);
    this.choices.push(typeof label === "string" ? `${option} for ${label}` : option);
    return options[index];
  }

  private requireSending(name: string): void {
    if (!this.inRounds && this.call.handler !== "start" && !onlyReads(this.call)) return;
    const others = this.inRounds
      ? "; in rounds, msgs returns the message"
      : ", in recover and in an action's run";
    breakRule(new UserError(`${name}() works only in wake and receive${others}`));
  }

  /** Of a value that the call gives. An output has no aliases, since equal outputs must have one text. */
  textOf(value: unknown, name: "state" | "message" | "output"): string {
    const [objects, { keepsOrder }] = [[] as object[], this.call];
    const text =
      name === "output"
        ? this.encoder(value, name, keepsOrder, objects)
        : encodeWithAliases(value, name, keepsOrder, objects, this.encoder);
    if (objects.length > 0) this.noteResult?.(objects, name !== "output");
    return text;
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

function describeOption(option: unknown, index: number): string {
  try {
    return show(decode(encode(option, "option")));
  } catch {
    return `option ${index}`;
  }
}
