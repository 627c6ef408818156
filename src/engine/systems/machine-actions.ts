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
import type { Place } from "./split-state.ts";

export type Handler = "each" | "when" | "run";

/** An action with one of its items. Each is an event, and a group for fairness. */
export interface Step {
  readonly event: number;
  readonly name: string;
  readonly action: MachineAction<unknown, unknown>;
  readonly rebinding: Rebinding | undefined;
  readonly label: string;
  readonly item?: unknown;
  /** The item in words, unless it is an object. Steps that have the same one are shown as one process's. */
  readonly process?: string;
}

/** One outcome of a `run`. */
export interface Ran {
  readonly after: Int32Array;
  readonly thrown?: Thrown;
  readonly choices: readonly Choice[];
  /** Makes the same choices again. Only a call that may be traced has it. */
  readonly script?: CallInProgress;
}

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
  private current!: CallInProgress;

  constructor(
    readonly handlers: MachineActions<unknown>,
    readonly order: KeyOrder,
    readonly code: Code,
    readonly identity: IdentityAudit,
  ) {
    this.actions = Object.entries(handlers.actions as Record<string, Step["action"]>).map(
      ([name, action], event) => ({
        event,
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
    const choose = (options: unknown, label: unknown) => this.current.choose("choose", options, label);
    const flip = (options: unknown, label: unknown) => this.current.choose("flip", options, label);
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
    const call = (given: unknown) => this.invoke(step, handler, given, tools);
    this.begin(step);
    try {
      const answer = guarded(call, state);
      if (handler === "when" && typeof answer !== "boolean")
        throw new UserError(`it returns ${showKind(answer)}, not true or false`);
      if (this.needsAudit())
        this.audit(
          step,
          handler,
          () => state,
          (given) => wordsFor(call(given)),
        );
      return answer as Step[] | boolean;
    } catch (error) {
      const isWrite = error instanceof TypeError || String(error).includes("frozen");
      const refusal = isWrite && failedByWriting(encode(state, "state"), call);
      const message = "it writes to the state, which each and when may only read";
      return this.failure(step, handler, refusal ? new UserError(message, { stack: stackOf(error) }) : error);
    }
  }

  /** Every outcome of a step's `run`. */
  run(step: Step, root: Place, state: Int32Array, tools: MachineTools): Ran[] {
    const outcomes: Ran[] = [];
    const odometer = new Odometer();
    do {
      if (outcomes.length === MAX_OUTCOMES)
        throw new LimitReached(
          `one call of ${step.name}.run has more than ${grouped(MAX_OUTCOMES)} outcomes`,
        );
      outcomes.push(this.runOnce(step, root, state, tools, this.begin(step, odometer)));
    } while (odometer.advance());
    return outcomes;
  }

  /** Makes a call again, and adds what it touches to `accesses`. For `run` it makes the same choices as `ran`. */
  trace(
    step: Step,
    handler: Handler,
    root: Place,
    tools: MachineTools,
    accesses: Accesses,
    ran?: Ran,
  ): unknown {
    if (ran?.script) this.current = ran.script.replay();
    else this.begin(step);
    return accesses.during(root, (state) => {
      const result = guarded(() => this.invoke(step, handler, state, tools));
      if (handler !== "run") return wordsFor(result);
      if (result !== undefined && result !== state) accesses.replace(root);
      return result;
    });
  }

  private runOnce(
    step: Step,
    root: Place,
    state: Int32Array,
    tools: MachineTools,
    call: CallInProgress,
  ): Ran {
    const after = state.slice();
    const invoke = (given: unknown) => guarded(() => this.invoke(step, "run", given, tools));
    const again = (given: unknown) => {
      this.current = call.replay();
      return invoke(given);
    };
    const textOf = (value: unknown) => encode(value, "state", this.order === "kept");
    const before = () => root.read(state, false);
    try {
      const { usesImmer, isOrdinary } = this.code;
      const next = edited(before(), () => textOf(before()), {
        usesImmer,
        isMachine: true,
        rebinding: step.rebinding,
        invoke,
        again,
        textOf,
      });
      // Only the encoder looks behind a draft, and refuses a getter or a hidden field.
      const isPlain = isOrdinary && !usesImmer;
      const objects = root.store(isPlain ? next : decode(textOf(next)), after);
      this.identity.noteResult(isPlain ? objects : objectsIn(next), this.constants);
      if (this.needsAudit()) this.audit(step, "run", before, (given) => again(given) ?? given);
      return { after, choices: call.choices, script: call.choices.length > 0 ? call.replay() : call };
    } catch (error) {
      return { after, choices: call.choices, thrown: this.failure(step, "run", error) };
    }
  }

  /** Starts a call of `run` with an odometer, and otherwise one that may not choose. */
  private begin({ name }: Step, odometer?: Odometer): CallInProgress {
    this.identity.noteCall();
    this.current = odometer ? callOf("run", name, odometer) : READING;
    return this.current;
  }

  private invoke(step: Step, handler: Handler, state: unknown, tools: MachineTools): unknown {
    const { action } = step;
    if (typeof action.each !== "function") return action[handler as "run"](state, step.item, tools);
    const isByValue = handler !== "each" && step.process !== undefined;
    if (isByValue) return action[handler]?.(state, step.item, tools);
    // An item that is an object may be a part of the state, so it is taken from this very copy.
    const items = action.each(state, tools.network);
    const steps = this.stepsFor(this.actions.find(({ name }) => name === step.name) as Step, items);
    return handler === "each" ? steps : action[handler]?.(state, items[steps.indexOf(step)], tools);
  }

  private needsAudit(): boolean {
    return this.order === "any" || hooks.hasComparedObjects || this.code.compares === "silently";
  }

  /** Refuses a call whose result rests on what a stored state does not keep. */
  private audit(step: Step, handler: Handler, state: () => unknown, call: (state: unknown) => unknown): void {
    const { identity, constants } = this;
    if (identity.mayHaveCompared(this.code) && identity.seeksReliance) {
      const given = state();
      identity.examine(
        { inputs: [given], constants, edits: handler === "run", call: (copy) => guarded(call, copy(given)) },
        () => reliesOnIdentity(`in ${step.name}.${handler}: `, step.action[handler]),
      );
      identity.mayHaveCompared(this.code);
    }
    if (this.order !== "any") return;
    const text = encode(state(), "state");
    const [one, other] = [text, withReversedKeys(text)].map((each) =>
      encode(guarded(call, decode(each)), "state"),
    );
    if (one !== other) throw dependsOnOrder("", step.action[handler]);
  }

  private failure({ name, action }: Step, handler: Handler, error: unknown): Thrown {
    return asThrown(error, `${name}.${handler}`, action[handler], `in ${name}.${handler}`);
  }
}

function callOf(handler: "when" | "run", action: string, odometer: Odometer): CallInProgress {
  return new CallInProgress({} as Knowledge, { handler, action, state: "" }, odometer, false, encode);
}

const READING = callOf("when", "", new Odometer());

/** What `each` or `when` gave, in a form that can be compared. */
export function wordsFor(answer: unknown): string {
  return Array.isArray(answer)
    ? answer.map(({ event }) => event).join()
    : String(Object(answer).message ?? answer);
}
