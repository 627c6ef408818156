import { isDraft, nothing } from "immer";
import type { Automaton, ReceivingNode } from "../model/automaton.ts";
import { range } from "../model/base/arrays.ts";
import { LimitReached, stackOf, UserError } from "../model/base/errors.ts";
import { Odometer } from "../model/base/odometer.ts";
import { Random } from "../model/base/random.ts";
import { grouped } from "../model/base/words.ts";
import { handlerOf, handlersOf } from "../model/signature.ts";
import { objectsIn } from "../model/value/containers.ts";
import { decode, decodeFrozen, decodeLike } from "../model/value/decode.ts";
import { draftOf } from "../model/value/draft.ts";
import { encode } from "../model/value/encode.ts";
import { isRecord, showKind } from "../model/value/show.ts";
import type { Code } from "./code.ts";
import { asThrown, failedByWriting } from "./failures.ts";
import { guarded } from "./guard.ts";
import { Constants, IdentityAudit, reliesOnIdentity } from "./identity.ts";
import { CallInProgress, type Encode, nodeObject } from "./node-object.ts";
import {
  type Call,
  type CallResult,
  handlerName,
  type Knowledge,
  onlyReads,
  type Program,
  placeOf,
} from "./program.ts";
import { callEditing, type Rebinding } from "./rebinding.ts";

export const MAX_OUTCOMES = 100_000;

type Handler = (...args: unknown[]) => unknown;

type Handlers = Record<Call["handler"], Handler> & {
  actions: Record<string, { when?: Handler; run: Handler }>;
};

/** What must be known of the handlers' code. The sandbox is told it, since it has no parser. */
export interface HandlerFacts extends Pick<Code, "usesImmer" | "compares" | "constants"> {
  readonly rebindings: ReadonlyMap<unknown, Rebinding>;
}

interface KnownNode {
  /** Its handlers' last argument, and the constants that they can reach. */
  readonly object: ReceivingNode<unknown>;
  readonly constants: Constants;
  /** The state that it read last. A new state is asked for its output, then for what it sends or enables, and then edited. */
  text: string;
  frozen: unknown;
}

/** Runs a trusted automaton's handlers in this thread. */
export class NativeProgram implements Program {
  readonly identity = new IdentityAudit();
  private readonly constants: Constants;
  private readonly nodes = new WeakMap<Knowledge, KnownNode>();
  private node!: KnownNode;
  private current!: CallInProgress;

  constructor(
    private readonly automaton: Automaton,
    private readonly code: HandlerFacts,
    private readonly encoder = encode,
  ) {
    this.constants = new Constants(code.constants);
  }

  run(knowledge: Knowledge, call: Call): CallResult[] {
    this.node = this.nodes.get(knowledge) ?? this.addNode(knowledge);
    this.identity.noteCall();
    const odometer = new Odometer(call.seed === undefined ? undefined : new Random(call.seed));
    const inRounds = this.automaton.kind === "synchronous";
    const outcomes: CallResult[] = [];
    do {
      if (outcomes.length === MAX_OUTCOMES)
        throw new LimitReached(
          `one call of ${handlerName(call)} has more than ${grouped(MAX_OUTCOMES)} outcomes`,
        );
      this.current = new CallInProgress(knowledge, call, odometer, inRounds, this.textOf);
      outcomes.push(this.runOnce());
      if (this.identity.mayHaveCompared(this.code)) this.auditIdentity();
    } while (call.seed === undefined && outcomes.length !== call.most && odometer.advance());
    return outcomes;
  }

  private addNode(knowledge: Knowledge): KnownNode {
    const object = nodeObject(knowledge, () => this.current);
    const node = {
      object,
      constants: this.constants.and(Object.values(object)),
      text: "",
      frozen: undefined,
    };
    this.nodes.set(knowledge, node);
    return node;
  }

  private get handler(): unknown {
    return handlerOf(this.automaton, this.current.knowledge.role, handlerName(this.current.call));
  }

  private readonly textOf: Encode = (value, name) => {
    const objects: object[] = [];
    const text = this.encoder(value, name, this.current.call.keepsOrder, objects);
    if (objects.length > 0) this.identity.noteResult(objects, this.node.constants);
    return text;
  };

  private runOnce(): CallResult {
    const { current } = this;
    const { knowledge, call, sends, choices } = current;
    try {
      return { value: this.valueOf(call), sends, choices };
    } catch (error) {
      const thrown = asThrown(error, handlerName(call), this.handler, placeOf(knowledge, call));
      return { value: "", sends: [], choices, thrown };
    }
  }

  private valueOf(call: Call): string {
    if (call.handler === "start") return this.textOf(guarded(this.invoke), "state");
    if (!onlyReads(call)) return this.edit(call.state);
    const { node } = this;
    if (node.text !== call.state) [node.text, node.frozen] = [call.state, decodeFrozen(call.state)];
    const state = node.frozen;
    if (call.handler === "output") return this.textOf(this.read(call.state, state), "output");
    if (call.handler === "when" || call.handler === "accepts") {
      const isEnabled = this.read(
        call.state,
        state,
        "message" in call ? decodeFrozen(call.message) : undefined,
      );
      if (typeof isEnabled === "boolean") return String(isEnabled);
      throw new UserError(`it returns ${showKind(isEnabled)}, not true or false`);
    }
    for (let port = 0; port < this.current.knowledge.outDegree; port++) {
      const message = this.read(call.state, state, port);
      if (message != null) this.current.sends.push([port, this.textOf(message, "message")]);
    }
    return "";
  }

  /** `second` is a message, an inbox, or for `msgs` a port. */
  private readonly invoke = (state?: unknown, second?: unknown): unknown => {
    const { knowledge, call } = this.current;
    const node = this.node.object;
    const handlers = handlersOf(this.automaton, knowledge.role) as Handlers;
    switch (call.handler) {
      case "start":
        return handlers.start(node);
      case "receive":
        return handlers.receive(state, second, call.port, node);
      case "accepts":
        return handlers.accepts(state, second, node);
      case "trans":
        return handlers.trans(state, second, node);
      case "msgs":
        return handlers.msgs(state, second, node);
      case "run":
      case "when": {
        const action = handlers.actions[call.action];
        return action[call.handler] ? action[call.handler]?.(state, node) : true;
      }
      default:
        return handlers[call.handler](state, node);
    }
  };

  private read(text: string, frozen: unknown, second?: unknown): unknown {
    try {
      return guarded(this.invoke, frozen, second);
    } catch (error) {
      const { call } = this.current;
      const onCopies = (copy: unknown) => this.invoke(copy, receivedIn(call) ?? second);
      if (error instanceof UserError || !failedByWriting(text, onCopies)) throw error;
      const rule = "message" in call ? " or the message, which accepts" : ", which msgs, output and when";
      throw new UserError(`it writes to the state${rule} may only read`, { stack: stackOf(error) });
    }
  }

  private edit(text: string): string {
    const { call } = this.current;
    const { usesImmer, rebindings } = this.code;
    const received = receivedIn(call);
    const base = this.node.text === text ? decodeLike(text, this.node.frozen) : decode(text);
    const next = edited(base, {
      textBefore: () => text,
      usesImmer,
      rebinding: rebindings.size === 0 ? undefined : rebindings.get(this.handler),
      invoke: (state) => guarded(this.invoke, state, received),
      again: (state) => this.again(() => guarded(this.invoke, state, receivedIn(call))),
      textOf: (value) => this.encoder(value, "state", call.keepsOrder),
    });
    return this.textOf(next, "state");
  }

  private auditIdentity(): void {
    const { knowledge, call } = this.current;
    if (!this.identity.seeksReliance) return;
    const own = knowledge.input && this.node.object.input;
    const inputs = ["state" in call ? decode(call.state) : undefined, receivedIn(call), own];
    const rerun = ([state, received, input]: unknown[]) => {
      if (input !== own)
        this.node = { ...this.node, object: nodeObject(knowledge, () => this.current, input) };
      const seconds = call.handler === "msgs" ? range(knowledge.outDegree) : [received];
      return [state, seconds.map((second) => guarded(this.invoke, state, second)), this.current.sends];
    };
    this.identity.examine(
      {
        inputs,
        constants: this.node.constants,
        edits: !onlyReads(call),
        call: (copy) => this.again(() => rerun(inputs.map(copy))),
      },
      () => reliesOnIdentity(`${placeOf(knowledge, call)}: `, this.handler),
    );
    this.identity.mayHaveCompared(this.code);
  }

  /** Runs the handler again with the same choices. Nothing that it sends counts. */
  private again<T>(work: () => T): T {
    const { current, node } = this;
    this.current = current.replay();
    try {
      return work();
    } finally {
      [this.current, this.node] = [current, node];
    }
  }
}

/** A handler that edits its state or returns a new one. */
interface Editor {
  readonly usesImmer: boolean;
  readonly rebinding: Rebinding | undefined;
  textBefore(): string;
  invoke(state: unknown): unknown;
  /** Makes the same call again, to no effect. */
  again(state: unknown): unknown;
  textOf(state: unknown): string;
}

/**
 * The state that a handler makes of `base`, a plain copy whose text is `textBefore()`. Only code that may pass it to
 * immer needs a draft, which is slower.
 */
export function edited(base: unknown, editor: Editor): unknown {
  const state = editor.usesImmer ? draftOf(base, editor.textBefore()) : base;
  const { rebinding, invoke } = editor;
  const returned = rebinding
    ? callEditing(rebinding, state, invoke, isUnchanged.bind(undefined, state, editor))
    : invoke(state);
  return returned === undefined || returned === state ? state : replacement(base, state, returned, editor);
}

function isUnchanged(state: unknown, editor: Editor): boolean {
  const [now, text] = [editor.textOf(state), editor.textBefore()];
  // The text's keys may be in another order than this call gives.
  return now === text || now === editor.textOf(decode(text));
}

/** The state that a handler has returned in place of `state`, unless that was a slip. */
function replacement(base: unknown, state: unknown, returned: unknown, editor: Editor): unknown {
  const next = returned === nothing ? undefined : returned;
  if (Object(base) !== base) return next;
  // What is not data is refused first, since that says more.
  editor.textOf(next);
  const isEdited = !isUnchanged(state, editor) || (!looksLike(base, returned) && writes(editor));
  if (isEdited || typeof returned === "boolean") {
    throw new UserError(
      `it returns ${showKind(returned)}, which would replace the state. Edit the state or return a new one, ` +
        "not both. An arrow function without braces returns its value: write (s) => { s.x = 1; }",
    );
  }
  const isPart = () => isDraft(returned) || objectsIn(base).includes(returned as object);
  if (isRecord(base) && !sharesKey(base, returned) && isPart()) {
    throw new UserError(
      "it returns a part of the state, which would replace the whole state. Return nothing, or the next state",
    );
  }
  return next;
}

/** `(s) => s.x = 1` leaves no trace where x is already 1, but it fails on a frozen state. */
function writes(editor: Editor): boolean {
  try {
    editor.again(decodeFrozen(editor.textBefore()));
    return false;
  } catch (error) {
    // The second is immer's lock on a Set or Map. Its other errors only say that this is no draft.
    return error instanceof TypeError || String(error).includes("frozen");
  }
}

function receivedIn(call: Call): unknown {
  if ("message" in call) return decode(call.message);
  return "inbox" in call
    ? call.inbox.map((message) => (message === null ? null : decode(message)))
    : undefined;
}

function looksLike(state: unknown, returned: unknown): boolean {
  if (!isRecord(state)) return Array.isArray(state) && Array.isArray(returned);
  return isRecord(returned) && Object.keys(state).every((key) => Object.hasOwn(returned, key));
}

function sharesKey(state: object, returned: unknown): boolean {
  return isRecord(returned) && Object.keys(state).some((key) => key in returned);
}
