import { isDraft, nothing } from "immer";
import type { Automaton, ReceivingNode } from "../model/automaton.ts";
import { range } from "../model/base/arrays.ts";
import { LimitReached, stackOf, UserError } from "../model/base/errors.ts";
import { Odometer } from "../model/base/odometer.ts";
import { Random } from "../model/base/random.ts";
import { grouped } from "../model/base/words.ts";
import { handlerOf, handlersOf } from "../model/signature.ts";
import { encodeWithAliases, hasAliases } from "../model/value/aliases.ts";
import { objectsIn } from "../model/value/containers.ts";
import { decode, decodeFrozen } from "../model/value/decode.ts";
import { draftAround, draftOf } from "../model/value/draft.ts";
import { encode } from "../model/value/encode.ts";
import { isRecord, showKind } from "../model/value/show.ts";
import { CallInProgress } from "./call-in-progress.ts";
import type { Code } from "./code.ts";
import { asThrown, failedByWriting } from "./failures.ts";
import { guarded } from "./guard.ts";
import { Constants, IdentityAudit, reliesOnIdentity } from "./identity.ts";
import type { Capabilities } from "./node-object.ts";
import { nodeObject } from "./node-object.ts";
import type { Call, CallResult, Knowledge, Program } from "./program.ts";
import { handlerName, placeOf } from "./program.ts";
import { callEditing, type Rebinding } from "./rebinding.ts";

const MAX_OUTCOMES = 100_000;

type Handler = (...args: unknown[]) => unknown;

type Handlers = Record<Call["handler"], Handler> & {
  actions: Record<string, { when?: Handler; run: Handler }>;
};

/** What must be known of the handlers' code. The sandbox is told it, since it has no parser. */
export interface HandlerFacts extends Pick<Code, "mayEditCopy" | "compares" | "constants"> {
  readonly rebindings: ReadonlyMap<unknown, Rebinding>;
}

/** Runs a trusted automaton's handlers in this thread. */
export class NativeProgram implements Program {
  private readonly nodes = new WeakMap<Knowledge, [ReceivingNode<unknown>, Constants]>();
  readonly identity = new IdentityAudit();
  private readonly ofCode: Constants;
  /** Those of the code, and of the node in hand. */
  private constants!: Constants;
  /** The state that this call reads, which `msgs` does once for each port. */
  private frozenText: string | undefined;
  private frozen: unknown;
  private readonly noteResult = (objects: object[], keepsAliases: boolean) =>
    this.identity.noteResult(objects, this.constants, keepsAliases);
  private current!: CallInProgress;
  private readonly capabilities: Capabilities = {
    send: (port, message) => this.current.send(port, message),
    sendTo: (uid, message) => this.current.sendTo(uid, message),
    broadcast: (message) => this.current.broadcast(message),
    choose: (options, label) => this.current.choose(options, label),
    sender: () => this.current.sender(),
  };

  constructor(
    private readonly automaton: Automaton,
    private readonly code: HandlerFacts,
    /** For what the code makes of a copy of the state. Drafts need `encode` itself. */
    private readonly encoder = encode,
  ) {
    this.ofCode = new Constants(code.constants);
  }

  run(knowledge: Knowledge, call: Call): CallResult[] {
    let known = this.nodes.get(knowledge);
    if (known === undefined) {
      const made = nodeObject(knowledge, this.capabilities);
      known = [made, this.ofCode.and(Object.values(made))];
      this.nodes.set(knowledge, known);
    }
    const node = known[0];
    this.constants = known[1];
    this.frozenText = undefined;
    this.identity.noteCall();
    const odometer = new Odometer(call.seed === undefined ? undefined : new Random(call.seed));
    const outcomes: CallResult[] = [];
    do {
      if (outcomes.length === MAX_OUTCOMES) {
        throw new LimitReached(
          `one call of ${handlerName(call)} has more than ${grouped(MAX_OUTCOMES)} outcomes`,
        );
      }
      this.begin(knowledge, call, odometer, this.noteResult);
      outcomes.push(this.runOnce(node));
      if (this.identity.mayHaveCompared(this.code)) this.auditIdentity(node);
    } while (call.seed === undefined && outcomes.length !== call.most && odometer.advance());
    return outcomes;
  }

  private begin(
    knowledge: Knowledge,
    call: Call,
    odometer: Odometer,
    noteResult?: typeof this.noteResult,
  ): void {
    const inRounds = this.automaton.kind === "synchronous";
    this.current = new CallInProgress(knowledge, call, odometer, inRounds, this.encoder, noteResult);
  }

  private get handler(): unknown {
    return handlerOf(this.automaton, this.current.knowledge.role, handlerName(this.current.call));
  }

  private get rebinding(): Rebinding | undefined {
    const { rebindings } = this.code;
    return rebindings.size > 0 ? rebindings.get(this.handler) : undefined;
  }

  private runOnce(node: ReceivingNode<unknown>): CallResult {
    const { current } = this;
    const { knowledge, call, sends, choices } = current;
    try {
      return { value: this.valueOf(node, call), sends, choices, oneIn: current.oneIn };
    } catch (error) {
      const thrown = asThrown(error, handlerName(call), this.handler, placeOf(knowledge, call));
      return { value: "", sends: [], choices, oneIn: current.oneIn, thrown };
    }
  }

  private valueOf(node: ReceivingNode<unknown>, call: Call): string {
    const handler = (state: unknown, port?: unknown) => this.invoke(node, state, receivedIn(call), port);
    switch (call.handler) {
      case "start":
        return this.encode(guarded(handler), "state");
      case "when": {
        const isEnabled = this.read(call.state, handler);
        if (typeof isEnabled !== "boolean")
          throw new UserError(`it returns ${showKind(isEnabled)}, not true or false`);
        return String(isEnabled);
      }
      case "output":
        return this.encode(this.read(call.state, handler), "output");
      case "msgs":
        for (let port = 0; port < node.outDegree; port++) {
          const message = this.read(call.state, (state) => handler(state, port));
          if (message != null) this.current.sends.push([port, this.encode(message, "message")]);
        }
        return "";
      default:
        return this.edit(call.state, handler);
    }
  }

  private invoke(node: ReceivingNode<unknown>, state: unknown, received: unknown, port: unknown): unknown {
    const { knowledge, call } = this.current;
    const handlers = handlersOf(this.automaton, knowledge.role) as Handlers;
    switch (call.handler) {
      case "start":
        return handlers.start(node);
      case "receive":
        return handlers.receive(state, received, call.port, node);
      case "trans":
        return handlers.trans(state, received, node);
      case "msgs":
        return handlers.msgs(state, port, node);
      case "run":
      case "when": {
        const action = handlers.actions[call.action];
        return action[call.handler] ? action[call.handler]?.(state, node) : true;
      }
      default:
        return handlers[call.handler](state, node);
    }
  }

  /** Makes the last run again, on plain copies. */
  private auditIdentity(node: ReceivingNode<unknown>): void {
    const { current, identity } = this;
    const { knowledge, call, odometer } = current;
    if (!identity.seeksReliance || call.handler === "start") return;
    const again = ([state, received]: unknown[]) => {
      this.begin(knowledge, call, odometer.replay());
      const ports = range(call.handler === "msgs" ? node.outDegree : 1);
      const results = ports.map((port) => guarded(() => this.invoke(node, state, received, port)));
      return [state, results, this.current.sends];
    };
    const inputs = [decode(call.state), receivedIn(call)];
    identity.examine(
      {
        inputs,
        constants: this.constants,
        keepsAliases: true,
        call: (copy) => again(inputs.map((each) => copy(each))),
      },
      () => reliesOnIdentity(`${placeOf(knowledge, call)}: `, this.handler),
    );
    identity.mayHaveCompared(this.code);
    this.current = current;
  }

  private encode(value: unknown, name: "state" | "message" | "output"): string {
    return this.current.textOf(value, name);
  }

  private read(text: string, handler: (state: unknown) => unknown): unknown {
    if (text !== this.frozenText) {
      this.frozen = decodeFrozen(text);
      this.frozenText = text;
    }
    try {
      return guarded(handler, this.frozen);
    } catch (error) {
      if (error instanceof UserError || !failedByWriting(text, handler)) throw error;
      throw new UserError("it writes to the state, which msgs, output and when may only read", {
        stack: stackOf(error),
      });
    }
  }

  private edit(text: string, handler: (state: unknown) => unknown): string {
    if (this.code.mayEditCopy && !needsDraft(text) && !this.rebinding) {
      const next = this.editCopy(text, handler);
      if (next !== undefined) return next;
      this.current.rewind();
    }
    return this.editDraft(text, handler);
  }

  /** Gives nothing where the handler fails or does something doubtful. A run on a draft then has the last word. */
  private editCopy(text: string, handler: (state: unknown) => unknown): string | undefined {
    const copy = decode(text);
    let returned: unknown;
    try {
      returned = guarded(handler, copy);
    } catch (error) {
      if (error instanceof UserError || error instanceof LimitReached) throw error;
      return undefined;
    }
    try {
      const isEdited = returned === undefined || returned === copy;
      const isKept = () => this.encode(copy, "state") === text || this.isUnchanged(copy, text);
      if (!isEdited && !(looksLike(copy, returned) && isKept())) return undefined;
      const next = this.encode(isEdited ? copy : returned, "state");
      return next.includes('"#sparse"') ? undefined : next;
    } catch {
      return undefined;
    }
  }

  private editDraft(text: string, handler: (state: unknown) => unknown): string {
    this.current.encoder = encode;
    const base = decode(text);
    const draft = hasAliases(text) ? draftAround(base as object) : draftOf(base, text);
    const returned = callEditing(
      this.rebinding,
      draft,
      (state) => guarded(() => handler(state)),
      () => this.isUnchanged(draft, text),
    );
    if (returned === undefined || returned === draft) return this.encode(draft, "state");
    const next = this.encode(returned === nothing ? undefined : returned, "state");
    if (Object(base) !== base) return next;
    const edited =
      !this.isUnchanged(draft, text) || (!looksLike(base, returned) && this.writes(text, handler));
    if (edited || typeof returned === "boolean") {
      throw new UserError(
        `it returns ${showKind(returned)}, which would replace the state. Edit the state or return a new one, ` +
          "not both. An arrow function without braces returns its value: write (s) => { s.x = 1; }",
      );
    }
    const isPart = isDraft(returned) || (hasAliases(text) && objectsIn(base).includes(returned as object));
    if (isPart && isRecord(base) && !sharesKey(base, returned)) {
      throw new UserError(
        "it returns a part of the state, which would replace the whole state. Return nothing, or the next state",
      );
    }
    return next;
  }

  /** The text's keys may be in another order than this call gives. */
  private isUnchanged(draft: unknown, text: string): boolean {
    const { keepsOrder } = this.current.call;
    const now = encodeWithAliases(draft, "state", keepsOrder);
    return now === text || now === encodeWithAliases(decode(text), "state", keepsOrder);
  }

  /** `(s) => s.x = 1` leaves no trace in a draft where x is already 1, but it fails on a frozen state. */
  private writes(text: string, handler: (state: unknown) => unknown): boolean {
    const { current } = this;
    this.begin(current.knowledge, current.call, current.odometer.replay());
    try {
      guarded(() => handler(decodeFrozen(text)));
      return false;
    } catch (error) {
      // The second is immer's lock on a Set or Map. Its other errors only say that this is no draft.
      return error instanceof TypeError || String(error).includes("frozen");
    } finally {
      this.current = current;
    }
  }
}

function receivedIn(call: Call): unknown {
  if (call.handler === "receive") return decode(call.message);
  return "inbox" in call
    ? call.inbox.map((message) => (message === null ? null : decode(message)))
    : undefined;
}

/** Whether a state is a primitive, or holds something whose draft is not quite like the thing itself. */
function needsDraft(text: string): boolean {
  if (text[0] !== "{" && text[0] !== "[") return true;
  return (text.includes("#") && /^\{"#|"#(map|sparse)"/.test(text)) || text.includes("__proto__");
}

function looksLike(state: unknown, returned: unknown): boolean {
  if (!isRecord(state)) return Array.isArray(state) && Array.isArray(returned);
  return isRecord(returned) && Object.keys(state).every((key) => key in returned);
}

function sharesKey(state: object, returned: unknown): boolean {
  return isRecord(returned) && Object.keys(state).some((key) => key in returned);
}
