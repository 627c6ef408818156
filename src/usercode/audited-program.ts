// The one path of a handler's call. `callerOf` lists its wrappers, and `guarded` is the last step before users' code.
import type { Automaton } from "../model/automaton.ts";
import { wasStopped } from "../model/base/errors.ts";
import { handlerOf } from "../model/signature.ts";
import type { Audit } from "./audit.ts";
import type { Code } from "./code.ts";
import { dependsOnOrder, type KeyOrder, withReversedKeys } from "./key-order.ts";
import { membersIn } from "./members.ts";
import { NativeProgram } from "./native-program.ts";
import { rebindingIn } from "./parameters.ts";
import {
  type Call,
  type Caller,
  type CallResult,
  handlerName,
  type Knowledge,
  type Program,
  placeOf,
} from "./program.ts";

type Run = Caller["run"];

/** A sandboxed automaton has a program in place of handlers. */
export function programOf(automaton: Automaton): Program | undefined {
  return (automaton as { program?: Program }).program;
}

export function nativeProgram(automaton: Automaton, code: Code): Program {
  const rebindings = membersIn(automaton, code.captured).flatMap(({ role, name, source }) => {
    const rebinding = rebindingIn(source);
    return rebinding ? [[handlerOf(automaton, role, name), rebinding] as const] : [];
  });
  return new NativeProgram(automaton, { ...code, rebindings: new Map(rebindings) });
}

/** What the engine calls in place of the program itself. */
export function callerOf(automaton: Automaton, program: Program, audit: Audit, order: KeyOrder): Caller {
  const repeat = (program.repeat ?? program.run).bind(program);
  const handlerFor = ({ role }: Knowledge, call: Call) => handlerOf(automaton, role, handlerName(call));

  const keepingOrder =
    (run: Run): Run =>
    (knowledge, call) =>
      run(knowledge, { ...call, keepsOrder: true });

  const forPurity =
    (run: Run): Run =>
    (knowledge, call) => {
      const outcomes = run(knowledge, call);
      audit.record(() => ({
        place: placeOf(knowledge, call),
        handler: handlerFor(knowledge, call),
        fingerprint: fingerprint(outcomes),
        again: () => fingerprint(repeat(knowledge, call)),
      }));
      return outcomes;
    };

  const inAnyOrder =
    (run: Run): Run =>
    (knowledge, call) => {
      const outcomes = run(knowledge, call);
      // The first few outcomes may be others in another order. The call is made again for all of them.
      if (
        outcomes.length === call.most ||
        resultsOf(repeat(knowledge, reversed(call))) === resultsOf(outcomes)
      )
        return outcomes;
      throw dependsOnOrder(`${placeOf(knowledge, call)}: `, handlerFor(knowledge, call));
    };

  // Outermost first.
  const wrappers = [order === "kept" && keepingOrder, forPurity, stoppingOnce, order === "any" && inAnyOrder];
  return { run: wrappers.reduceRight((run, wrap) => (wrap ? wrap(run) : run), program.run.bind(program)) };
}

/** One search after another may make the same endless call, and each would wait seconds for it to be stopped. */
function stoppingOnce(run: Run): Run {
  const endless = new Map<string, unknown>();
  return (knowledge, call) => {
    const known = endless.size > 0 && endless.get(JSON.stringify([knowledge, call]));
    if (known) throw known;
    try {
      return run(knowledge, call);
    } catch (error) {
      if (wasStopped(error)) endless.set(JSON.stringify([knowledge, call]), error);
      throw error;
    }
  };
}

function fingerprint(outcomes: readonly CallResult[]): string {
  return outcomes.map(({ value, sends, thrown }) => `${value} ${sends} ${thrown?.message}`).join("\n");
}

function reversed(call: Call): Call {
  return {
    ...call,
    ...("state" in call && { state: withReversedKeys(call.state) }),
    ...("message" in call && { message: withReversedKeys(call.message) }),
    ...("inbox" in call && { inbox: call.inbox.map((message) => message && withReversedKeys(message)) }),
  };
}

/** All that a search can tell of a call's outcomes. */
function resultsOf(outcomes: readonly CallResult[]): string {
  return outcomes
    .map(({ value, sends, thrown }) => (thrown ? "" : `${value} ${[...sends].sort(([a], [b]) => a - b)}`))
    .sort()
    .join("\n");
}
