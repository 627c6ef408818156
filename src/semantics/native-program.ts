import { isDraft, nothing } from "immer";
import { LimitReached, stackOf, UserError } from "../base/errors.ts";
import { Odometer } from "../base/odometer.ts";
import { counted, grouped } from "../base/words.ts";
import type { Process, SendingNode } from "../model/automaton.ts";
import { decode, decodeFrozen } from "../value/decode.ts";
import { draftOf } from "../value/draft.ts";
import { encode } from "../value/encode.ts";
import { isRecord, show, showKind } from "../value/show.ts";
import { asThrown, failedByWriting } from "./failures.ts";
import { breakRule, guarded } from "./guard.ts";
import { type Actions, nodeObject } from "./node-object.ts";
import type { Call, CallResult, Knowledge, Program } from "./program.ts";
import { callRebinding, type Rebinding, rebindingIn } from "./rebinding.ts";

const MAX_OUTCOMES = 100_000;
const MAX_CHOICES = 1000;
const MAX_SENDS = 100_000;

type Handler = (...args: unknown[]) => unknown;

/** Runs a trusted automaton's handlers in this thread. */
export class NativeProgram implements Program, Actions {
  private readonly handlers: Record<Call["handler"], Handler>;
  private readonly nodes = new WeakMap<Knowledge, SendingNode<unknown>>();
  private readonly rebindings: Partial<Record<Call["handler"], Rebinding>>;
  // The call in progress.
  private handler: Call["handler"] = "start";
  private keepsOrder = false;
  private outDegree = 0;
  private odometer = new Odometer();
  private sends: [number, string][] = [];
  private choices: string[] = [];

  constructor(automaton: Process) {
    this.handlers = automaton.handlers as unknown as Record<Call["handler"], Handler>;
    const { wake, receive, trans } = this.handlers;
    this.rebindings = { wake: rebindingIn(wake), receive: rebindingIn(receive), trans: rebindingIn(trans) };
  }

  run(knowledge: Knowledge, call: Call): CallResult[] {
    const node = this.nodes.get(knowledge) ?? nodeObject(knowledge, this);
    this.nodes.set(knowledge, node);
    this.handler = call.handler;
    this.keepsOrder = call.keepsOrder === true;
    this.outDegree = knowledge.outDegree;
    this.odometer = new Odometer();
    const outcomes: CallResult[] = [];
    do {
      if (outcomes.length === MAX_OUTCOMES) {
        throw new LimitReached(`one call of ${call.handler} has more than ${grouped(MAX_OUTCOMES)} outcomes`);
      }
      outcomes.push(this.runOnce(node, call, knowledge.uid));
    } while (this.odometer.advance());
    return outcomes;
  }

  send(port: unknown, message: unknown): void {
    if (this.handler !== "wake" && this.handler !== "receive") {
      breakRule(new UserError("send() works only in wake and receive; in rounds, msgs returns the message"));
    }
    if (typeof port !== "number" || !Number.isInteger(port) || port < 0 || port >= this.outDegree) {
      const ports = `${counted(this.outDegree, "out-port")}, counted from 0`;
      // Which port to use is the protocol's decision, so this counts as an exception, with the run that led here.
      breakRule(new RangeError(`send() names port ${showKind(port)}, but the node has ${ports}`));
    }
    if (this.sends.length === MAX_SENDS) {
      breakRule(
        new LimitReached(`one call of ${this.handler} sends more than ${grouped(MAX_SENDS)} messages`),
      );
    }
    try {
      this.sends.push([port | 0, this.encode(message, "message")]);
    } catch (error) {
      breakRule(error as Error);
    }
  }

  choose(options: unknown): unknown {
    if (this.handler === "msgs" || this.handler === "output") {
      breakRule(new UserError("choose() works only in start, trans, wake and receive"));
    }
    if (!Array.isArray(options) || options.length === 0) {
      breakRule(new UserError("choose() needs an array with at least one option"));
    }
    if (this.choices.length === MAX_CHOICES) {
      breakRule(
        new LimitReached(`one call of ${this.handler} makes more than ${grouped(MAX_CHOICES)} choices`),
      );
    }
    const index = this.odometer.pick(options.length);
    this.choices.push(describeOption(options[index], index));
    return options[index];
  }

  private runOnce(node: SendingNode<unknown>, call: Call, uid: number): CallResult {
    this.sends = [];
    this.choices = [];
    try {
      return { value: this.valueOf(node, call), sends: this.sends, choices: this.choices };
    } catch (error) {
      const { handler } = call;
      const thrown = asThrown(error, handler, this.handlers[handler], `in ${handler} at node ${uid}`);
      return { value: "", sends: [], choices: this.choices, thrown };
    }
  }

  private valueOf(node: SendingNode<unknown>, call: Call): string {
    const { handlers } = this;
    switch (call.handler) {
      case "start":
        return this.first(() => handlers.start(node));
      case "wake":
        return this.edit(call.state, (state) => handlers.wake(state, node));
      case "receive":
        return this.edit(call.state, (state) =>
          handlers.receive(state, decode(call.message), call.port, node),
        );
      case "trans": {
        const inbox = () => call.inbox.map((message) => (message === null ? null : decode(message)));
        return this.edit(call.state, (state) => handlers.trans(state, inbox(), node));
      }
      case "output":
        return this.encode(
          this.read(call.state, (state) => handlers.output(state, node)),
          "output",
        );
      case "msgs":
        for (let port = 0; port < node.outDegree; port++) {
          const message = this.read(call.state, (state) => handlers.msgs(state, port, node));
          if (message != null) this.sends.push([port, this.encode(message, "message")]);
        }
        return "";
    }
  }

  protected encode(value: unknown, name: string): string {
    return encode(value, name, this.keepsOrder);
  }

  protected first(start: () => unknown): string {
    return this.encode(guarded(start), "state");
  }

  protected read(text: string, handler: (state: unknown) => unknown): unknown {
    try {
      return guarded(() => handler(decodeFrozen(text)));
    } catch (error) {
      if (error instanceof UserError || !failedByWriting(text, handler)) throw error;
      throw new UserError("it writes to the state, which msgs and output may only read", {
        stack: stackOf(error),
      });
    }
  }

  protected edit(text: string, handler: (state: unknown) => unknown): string {
    const base = decode(text);
    const draft = draftOf(base, text);
    const returned = this.callEditing(draft, text, handler);
    if (returned === undefined || returned === draft) return this.encode(draft, "state");
    const next = this.encode(returned === nothing ? undefined : returned, "state");
    if (draft === base) return next;
    const edited =
      !this.isUnchanged(draft, text) || (!looksLike(base, returned) && this.writes(text, handler));
    if (edited || typeof returned === "boolean") {
      throw new UserError(
        `it returns ${showKind(returned)}, which would replace the state. Edit the state or return a new one, ` +
          "not both. An arrow function without braces returns its value: write (s) => { s.x = 1; }",
      );
    }
    if (isDraft(returned) && isRecord(base) && !sharesKey(base, returned)) {
      throw new UserError(
        "it returns a part of the state, which would replace the whole state. Return nothing, or the next state",
      );
    }
    return next;
  }

  /** The text's keys may be in another order than this call gives. */
  private isUnchanged(draft: unknown, text: string): boolean {
    const now = this.encode(draft, "state");
    return now === text || now === this.encode(decode(text), "state");
  }

  private callEditing(draft: unknown, text: string, handler: (state: unknown) => unknown): unknown {
    const rebinding = this.rebindings[this.handler];
    if (rebinding === undefined) return guarded(() => handler(draft));
    const { returned, madeState } = guarded(() => callRebinding(rebinding, draft, handler));
    if (returned !== undefined || !madeState) return returned;
    if (!rebinding.makesNewValue && !this.isUnchanged(draft, text)) return returned;
    throw new UserError(
      `it assigns to its parameter "${rebinding.name}", which does not change the node's state. ` +
        "Return the new state, or edit its fields",
    );
  }

  /** `(s) => s.x = 1` leaves no trace in a draft where x is already 1, but it fails on a frozen state. */
  private writes(text: string, handler: (state: unknown) => unknown): boolean {
    const { sends, choices, odometer } = this;
    [this.sends, this.choices] = [[], []];
    this.odometer = odometer.replay();
    try {
      guarded(() => handler(decodeFrozen(text)));
      return false;
    } catch (error) {
      // The second is immer's lock on a Set or Map. Its other errors only say that this is no draft.
      return error instanceof TypeError || String(error).includes("frozen");
    } finally {
      [this.sends, this.choices, this.odometer] = [sends, choices, odometer];
    }
  }
}

function looksLike(state: unknown, returned: unknown): boolean {
  if (!isRecord(state)) return Array.isArray(state) && Array.isArray(returned);
  return isRecord(returned) && Object.keys(state).every((key) => key in returned);
}

function sharesKey(state: object, returned: unknown): boolean {
  return isRecord(returned) && Object.keys(state).some((key) => key in returned);
}

function describeOption(option: unknown, index: number): string {
  try {
    return show(decode(encode(option, "option")));
  } catch {
    return `option ${index}`;
  }
}
