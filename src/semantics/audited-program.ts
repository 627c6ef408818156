import type { Automaton, Process } from "../model/automaton.ts";
import type { Audit } from "./audit.ts";
import { ComparedProgram } from "./direct-run.ts";
import { inKeyOrder, type KeyOrder } from "./key-order.ts";
import type { Outcome, Program } from "./program.ts";

/** A sandboxed automaton has a program in place of handlers. */
export function programOf(automaton: Automaton): Program | undefined {
  return (automaton as { program?: Program }).program;
}

/** The automaton's handlers, checked for purity. */
export function auditedProgram(automaton: Process, audit: Audit, order: KeyOrder): Program {
  const program = inKeyOrder(
    order,
    programOf(automaton) ?? new ComparedProgram(automaton),
    automaton.handlers,
  );
  const repeat = (program.repeat ?? program.run).bind(program);
  return {
    run(knowledge, call) {
      const outcomes = program.run(knowledge, call);
      audit.record(() => ({
        place: `in ${call.handler} at node ${knowledge.uid}`,
        handler: Reflect.get(automaton.handlers, call.handler),
        fingerprint: fingerprint(outcomes),
        again: () => fingerprint(repeat(knowledge, call)),
      }));
      return outcomes;
    },
  };
}

function fingerprint(outcomes: readonly Outcome[]): string {
  return outcomes.map(({ value, sends, thrown }) => `${value} ${sends} ${thrown?.message}`).join("\n");
}
