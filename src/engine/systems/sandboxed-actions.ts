// The sandbox runs only processes. So inside it a machine is made a lone process, and outside it is made a machine again.
import type { MachineActions } from "../../model/automaton.ts";
import { UserError } from "../../model/base/errors.ts";
import { decode } from "../../model/value/decode.ts";
import type { Code } from "../../usercode/code.ts";
import type { KeyOrder } from "../../usercode/key-order.ts";
import type { Call, Program, Thrown } from "../../usercode/program.ts";
import { ActionCalls, type Change, type Step } from "./machine-actions.ts";
import type { Place } from "./split-state.ts";

/** Calls the process that `asProcess` has made of a machine. */
export class SandboxedActions extends ActionCalls {
  private last: { state: unknown; offers: ReturnType<SandboxedActions["offersIn"]> } | undefined;

  constructor(
    handlers: MachineActions<unknown>,
    order: KeyOrder,
    code: Code,
    private readonly program: Program,
  ) {
    super(handlers, order, code, program.identity);
  }

  override starts(): ReturnType<ActionCalls["starts"]> {
    const outcomes = this.call({ handler: "start" });
    return (
      outcomes.find(({ thrown }) => thrown)?.thrown ?? {
        states: outcomes.map(({ value }) => value),
        messages: [0],
      }
    );
  }

  override ask(step: Step, handler: "each" | "when", state: unknown): Step[] | boolean | Thrown {
    if (this.last === undefined || this.last.state !== state)
      this.last = { state, offers: this.offersIn(state) };
    const { offers } = this.last;
    if (!Array.isArray(offers)) return offers;
    const own = offers.filter((offer) => offer.step.name === step.name);
    return handler === "each" ? own.map((offer) => offer.step) : own.some((offer) => offer.step === step);
  }

  override run(step: Step, root: Place, state: Int32Array): Change[] {
    const value = root.read(state, true);
    this.ask(step, "when", value);
    const offers = this.last?.offers;
    const index = Array.isArray(offers) ? offers.find((offer) => offer.step === step)?.index : 0;
    return this.call({ handler: "run", action: step.name, state: this.textOf(value) }, index).map(
      ({ value, thrown, choices }) => ({
        writes: thrown ? [] : root.writesFor(decode(value), state),
        thrown,
        choices,
        script: undefined,
      }),
    );
  }

  /** The enabled steps, each with its item's place in the list. One call serves for all the actions. */
  private offersIn(state: unknown): { step: Step; index: number }[] | Thrown {
    const [{ value, thrown }] = this.call({ handler: "output", state: this.textOf(state) });
    if (thrown) return { ...thrown, handler: "each or when" };
    try {
      const lists = decode(value) as [item: string, isEnabled: boolean][][];
      return this.actions.flatMap((action, at) => {
        const steps = action.action.each
          ? this.stepsFor(
              action,
              lists[at].map(([item]) => decode(item)),
            )
          : [action];
        return steps.flatMap((step, index) => (lists[at][index][1] ? [{ step, index }] : []));
      });
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError("the code has changed built-in objects that running it depends on");
    }
  }

  private call(call: Call, index = 0) {
    const knowledge = { uid: 1, inDegree: 0, outDegree: 0, input: String(index), isMachine: true } as const;
    return this.program.run(knowledge, this.order === "kept" ? { ...call, keepsOrder: true } : call);
  }
}
