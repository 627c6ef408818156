import type { MachineAction, MachineActions, MachineTools } from "../../model/automaton.ts";
import { LimitReached, stackOf, UserError } from "../../model/base/errors.ts";
import { Odometer } from "../../model/base/odometer.ts";
import { grouped, listed } from "../../model/base/words.ts";
import type { Network } from "../../model/network/network.ts";
import { objectsIn } from "../../model/value/containers.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { show, showKind } from "../../model/value/show.ts";
import type { Code } from "../../usercode/code.ts";
import { asThrown, failedByWriting } from "../../usercode/failures.ts";
import { guarded } from "../../usercode/guard.ts";
import { hooks } from "../../usercode/hooks.ts";
import { Constants, type IdentityAudit, reliesOnIdentity } from "../../usercode/identity.ts";
import { dependsOnOrder, type KeyOrder, withReversedKeys } from "../../usercode/key-order.ts";
import { edited, MAX_OUTCOMES } from "../../usercode/native-program.ts";
import { CallInProgress, refusingOtherFields } from "../../usercode/node-object.ts";
import { rebindingIn } from "../../usercode/parameters.ts";
import { sourceOf } from "../../usercode/parts.ts";
import type { Choice, Knowledge, Thrown } from "../../usercode/program.ts";
import type { Rebinding } from "../../usercode/rebinding.ts";
import type { Accesses } from "./learned-reads.ts";
import { startsOf } from "./machine-calls.ts";
import type { Place, Writes } from "./split-state.ts";

export type Handler = "each" | "when" | "run";

/** An action with one of its items. Each is an event, and a group for fairness. */
export interface Step {
  readonly event: number;
  /** The event of its action, without an item. */
  readonly actionNumber: number;
  readonly name: string;
  readonly action: MachineAction<unknown, unknown>;
  readonly rebinding: Rebinding | undefined;
  readonly label: string;
  readonly item?: unknown;
  /** The item in words, unless it is an object. Steps that have the same one are shown as one process's. */
  readonly process?: string;
}

/** One outcome of a step. */
export interface Change {
  readonly writes: Writes;
  readonly thrown: Thrown | undefined;
  readonly choices: readonly Choice[];
  /** The call that made the choices, if there were any and it may be traced. */
  readonly script: CallInProgress | undefined;
}

const NO_WRITES: Writes = [];
export const NO_CHOICES: readonly Choice[] = [];

const NO_OTHER_TOOLS = refusingOtherFields(
  (name, known) => `it reads "${name}", but an action's tools are only ${listed(known)}`,
);

/** Calls a machine's actions, on plain values and under all the audits. */
export class ActionCalls {
  /** By event. The first are the actions themselves, without an item. */
  readonly steps: Step[];
  readonly actions: readonly Step[];
  private readonly byItem = new Map<string, Step>();
  /** The action that each label belongs to. Saved runs and implementations know a step only by its label. */
  private readonly labels: Map<string, string>;
  private readonly constants: Constants;
  // The call in progress. A search may make millions, so it has no object or closure of its own.
  private step!: Step;
  private handler: Handler = "run";
  private tools!: MachineTools;
  private root!: Place;
  private state!: Int32Array;
  /** What `run` has chosen, once it does. */
  private chosen: CallInProgress | undefined;
  /** What answers `choose` instead, in a call that is made again or may not choose. */
  private script: CallInProgress | undefined;
  private readonly odometer = new Odometer();

  constructor(
    readonly handlers: MachineActions<unknown>,
    readonly order: KeyOrder,
    readonly code: Code,
    readonly identity: IdentityAudit,
  ) {
    this.actions = Object.entries(handlers.actions as Record<string, Step["action"]>).map(
      ([name, action], event) => ({
        event,
        actionNumber: event,
        name,
        action,
        rebinding: rebindingIn(sourceOf(action.run)),
        label: name,
      }),
    );
    this.steps = [...this.actions];
    this.labels = new Map(this.actions.map(({ name }) => [name, name]));
    this.constants = new Constants(code.constants);
  }

  toolsOn(network: Network): MachineTools {
    const choose = (options: unknown, label: unknown) => this.choosing().choose("choose", options, label);
    const flip = (options: unknown, label: unknown) => this.choosing().choose("flip", options, label);
    return Object.freeze(Object.setPrototypeOf({ network, choose, flip }, NO_OTHER_TOOLS));
  }

  /** The texts of the start states. */
  starts(network: Network): { states: string[]; messages: number[] } | Thrown {
    const textOf = (state: unknown) => {
      const objects: object[] = [];
      const text = encode(state, "state", this.order === "kept", objects);
      this.identity.noteResult(objects, this.constants);
      return text;
    };
    try {
      return guarded(() => startsOf(this.handlers, network, textOf));
    } catch (error) {
      return asThrown(error, "start", this.handlers.start, "in start");
    }
  }

  /** An action's steps for a list of items. Equal items are numbered, so that a label names one step. */
  stepsFor(action: Step, items: unknown): Step[] {
    if (!Array.isArray(items)) throw new UserError(`it must give an array, not ${showKind(items)}`);
    const counts = new Map<string, number>();
    return Array.from(items, (item) => {
      const text = encode(item, "an item");
      const nth = (counts.get(text) ?? 0) + 1;
      counts.set(text, nth);
      const key = `${action.event} ${nth} ${text}`;
      const known = this.byItem.get(key);
      if (known) return known;
      // A string goes without its quotes, unless it could then be taken for another value.
      const isWord =
        typeof item === "string" && /^(?!(true|false|null|undefined|NaN|Infinity)$)[a-z][\w -]*$/i.test(item);
      const words = isWord ? item : show(decode(text));
      const label = `${action.name} ${words}${nth > 1 ? ` (${nth})` : ""}`;
      if (this.labels.has(label))
        throw new UserError(
          `the actions "${this.labels.get(label)}" and "${action.name}" both have a step "${label}". Rename one`,
        );
      this.labels.set(label, action.name);
      const process = Object(item) === item ? undefined : words;
      const step = { ...action, event: this.steps.length, label, item, process };
      this.byItem.set(key, step);
      this.steps.push(step);
      return step;
    });
  }

  /** What `each` or `when` gives on a frozen state. */
  ask(step: Step, handler: "each" | "when", state: unknown, tools: MachineTools): Step[] | boolean | Thrown {
    this.begin(step, handler, tools, READING);
    try {
      const answer = this.invoke(state);
      if (handler === "when" && typeof answer !== "boolean")
        throw new UserError(`it returns ${showKind(answer)}, not true or false`);
      if (this.needsAudit()) this.audit(state);
      return answer as Step[] | boolean;
    } catch (error) {
      const isWrite = error instanceof TypeError || String(error).includes("frozen");
      const refusal = isWrite && failedByWriting(encode(state, "state"), this.invoke);
      const message = "it writes to the state, which each and when may only read";
      return this.failure(refusal ? new UserError(message, { stack: stackOf(error) }) : error);
    }
  }

  /** Every outcome of a step's `run`. */
  run(step: Step, root: Place, state: Int32Array, tools: MachineTools): Change[] {
    this.odometer.reset();
    const outcomes = [this.runOnce(step, root, state, tools)];
    while (this.odometer.advance()) {
      if (outcomes.length === MAX_OUTCOMES)
        throw new LimitReached(
          `one call of ${step.name}.run has more than ${grouped(MAX_OUTCOMES)} outcomes`,
        );
      outcomes.push(this.runOnce(step, root, state, tools));
    }
    return outcomes;
  }

  /** Makes a call again, and adds what it touches to `accesses`. For `run` it makes the same choices as `ran`. */
  trace(
    step: Step,
    handler: Handler,
    root: Place,
    tools: MachineTools,
    accesses: Accesses,
    ran?: Change,
  ): unknown {
    this.begin(step, handler, tools, ran?.script?.replay() ?? READING);
    return accesses.during(root, (state) => {
      const result = this.invoke(state);
      if (handler !== "run") return wordsFor(result);
      if (result !== undefined && result !== state) accesses.replace(root);
      return result;
    });
  }

  private runOnce(step: Step, root: Place, state: Int32Array, tools: MachineTools): Change {
    this.begin(step, "run", tools, undefined);
    this.root = root;
    this.state = state;
    let writes = NO_WRITES;
    let thrown: Thrown | undefined;
    try {
      const { usesImmer, isOrdinary } = this.code;
      const { invoke, again, textOf, textBefore } = this;
      const editor = { usesImmer, rebinding: step.rebinding, invoke, again, textOf, textBefore };
      const next = edited(root.read(state, false), editor);
      // Only the encoder looks behind a draft, and refuses a getter or a hidden field.
      const isPlain = isOrdinary && !usesImmer;
      writes = root.writesFor(isPlain ? next : decode(textOf(next)), state);
      if (root.hasMoved) this.identity.noteResult(objectsIn(next), this.constants);
      if (this.needsAudit()) this.audit(root.read(state, false));
    } catch (error) {
      thrown = this.failure(error);
    }
    return { writes, thrown, choices: this.chosen?.choices ?? NO_CHOICES, script: this.chosen?.replay() };
  }

  private begin(step: Step, handler: Handler, tools: MachineTools, script: CallInProgress | undefined): void {
    this.identity.noteCall();
    this.step = step;
    this.handler = handler;
    this.tools = tools;
    this.script = script;
    this.chosen = undefined;
  }

  private choosing(): CallInProgress {
    if (this.script) return this.script;
    this.chosen ??= callOf("run", this.step.name, this.odometer);
    return this.chosen;
  }

  protected readonly textOf = (state: unknown): string => encode(state, "state", this.order === "kept");

  private readonly textBefore = (): string => this.textOf(this.root.read(this.state, false));

  private readonly invoke = (state: unknown): unknown => guarded(this.callHandler, state);

  /** Makes the call in progress again, with the same choices. */
  private readonly again = (state: unknown): unknown => {
    if (this.handler === "run")
      this.script = this.chosen?.replay() ?? callOf("run", this.step.name, new Odometer());
    return this.invoke(state);
  };

  private readonly callHandler = (state: unknown): unknown => {
    const { step, handler, tools } = this;
    const { action } = step;
    let { item } = step;
    // An item that is an object may be a part of the state, so it is taken from this very copy.
    if (typeof action.each === "function" && (handler === "each" || step.process === undefined)) {
      const items = action.each(state, tools.network);
      const steps = this.stepsFor(this.actions[step.actionNumber], items);
      if (handler === "each") return steps;
      item = items[steps.indexOf(step)];
    }
    return handler === "run" ? action.run(state, item, tools) : action.when?.(state, item, tools);
  };

  private needsAudit(): boolean {
    return this.order === "any" || hooks.hasComparedObjects || this.code.compares === "silently";
  }

  /** Refuses the call in progress if its result rests on what a stored state does not keep. */
  private audit(state: unknown): void {
    const { identity, constants, step, handler } = this;
    const edits = handler === "run";
    const call = (given: unknown) => (edits ? (this.again(given) ?? given) : wordsFor(this.again(given)));
    const text = this.order === "any" ? encode(state, "state") : undefined;
    if (identity.mayHaveCompared(this.code) && identity.seeksReliance) {
      identity.examine({ inputs: [state], constants, edits, call: (copy) => call(copy(state)) }, () =>
        reliesOnIdentity(`in ${step.name}.${handler}: `, step.action[handler]),
      );
      identity.mayHaveCompared(this.code);
    }
    if (text === undefined) return;
    const [one, other] = [text, withReversedKeys(text)].map((each) => encode(call(decode(each)), "state"));
    if (one !== other) throw dependsOnOrder("", step.action[handler]);
  }

  private failure(error: unknown): Thrown {
    const { step, handler } = this;
    return asThrown(error, `${step.name}.${handler}`, step.action[handler], `in ${step.name}.${handler}`);
  }
}

function callOf(handler: "when" | "run", action: string, odometer: Odometer): CallInProgress {
  return new CallInProgress({} as Knowledge, { handler, action, state: "" }, odometer, false, encode);
}

const READING = callOf("when", "", new Odometer());

/** What a handler gave, in a form that can be compared. */
export function wordsFor(answer: unknown): string {
  if (typeof answer === "boolean") return String(answer);
  return Array.isArray(answer)
    ? answer.map(({ event, thrown, writes }) => event ?? thrown?.message ?? writes.join()).join(" ")
    : String(Object(answer).message ?? answer);
}
