import type { Automaton } from "../model/automaton.ts";
import { wasStopped } from "../model/base/errors.ts";
import { handlerOf } from "../model/signature.ts";
import type { Audit } from "./audit.ts";
import type { Code } from "./code.ts";
import { inKeyOrder, type KeyOrder } from "./key-order.ts";
import { membersIn } from "./members.ts";
import { NativeProgram } from "./native-program.ts";
import { rebindingIn } from "./parameters.ts";
import type { Call, Caller, CallResult, Knowledge, Program } from "./program.ts";
import { handlerName, placeOf } from "./program.ts";

/** A sandboxed automaton has a program in place of handlers. */
export function programOf(automaton: Automaton): Program | undefined {
  return (automaton as { program?: Program }).program;
}

export function nativeProgram(automaton: Automaton, code: Code, shortcuts: boolean): Program {
  const rebindings = membersIn(automaton, code.captured).flatMap(({ role, name, source }) => {
    const rebinding = rebindingIn(source);
    return rebinding ? [[handlerOf(automaton, role, name), rebinding] as const] : [];
  });
  const facts = { ...code, mayEditCopy: shortcuts && code.mayEditCopy, rebindings: new Map(rebindings) };
  return new NativeProgram(automaton, facts);
}

/** The automaton's handlers, checked for purity. */
export function auditedProgram(automaton: Automaton, own: Program, audit: Audit, order: KeyOrder): Caller {
  const program = inKeyOrder(order, own, automaton);
  const repeat = (program.repeat ?? program.run).bind(program);
  // One search after another may make the same call, and each would wait seconds for it to be stopped.
  const endless = new Map<string, unknown>();
  return {
    run(knowledge, call) {
      const known = endless.size > 0 && endless.get(keyOf(knowledge, call));
      if (known) throw known;
      let outcomes: CallResult[];
      try {
        outcomes = program.run(knowledge, call);
      } catch (error) {
        if (wasStopped(error)) endless.set(keyOf(knowledge, call), error);
        throw error;
      }
      audit.record(() => ({
        place: placeOf(knowledge, call),
        handler: handlerOf(automaton, knowledge.role, handlerName(call)),
        fingerprint: fingerprint(outcomes),
        again: () => fingerprint(repeat(knowledge, call)),
      }));
      return outcomes;
    },
  };
}

function keyOf(knowledge: Knowledge, call: Call): string {
  return JSON.stringify([knowledge, call]);
}

function fingerprint(outcomes: readonly CallResult[]): string {
  return outcomes.map(({ value, sends, thrown }) => `${value} ${sends} ${thrown?.message}`).join("\n");
}
