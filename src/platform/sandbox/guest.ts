// The entry point inside QuickJS. It runs a student's handlers exactly as trusted ones are run outside.

import * as immer from "immer";
import * as patterns from "ts-pattern";
import * as api from "../../model/api.ts";
import type { Automaton } from "../../model/automaton.ts";
import { describeThrown, LimitReached, stackOf, UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { asynchronous, isAutomaton, roles, synchronous } from "../../model/define-automaton.ts";
import { handlerOf, rolesOf, signatureOf } from "../../model/signature.ts";
import { equal } from "../../model/value/equal.ts";
import { showKind } from "../../model/value/show.ts";
import { guarded } from "../../usercode/guard.ts";
import { hooks } from "../../usercode/hooks.ts";
import { membersIn } from "../../usercode/members.ts";
import { NativeProgram } from "../../usercode/native-program.ts";
import type { CallResult } from "../../usercode/program.ts";
import { refuseLongArrays } from "./guest-arrays.ts";
import { logs, prepareGlobals } from "./guest-globals.ts";
import { encodeLoosely } from "./guest-json.ts";
import { asProcess } from "./guest-machine.ts";
import { capturedObjects, exposeVariables, readVariables } from "./guest-variables.ts";
import { FILE_PREFIX, PACKAGES, type Request } from "./protocol.ts";
import { filesLike, resolveImport } from "./resolve-import.ts";
import type { Reply } from "./vet.ts";

type Answer = Partial<Record<keyof Reply, unknown>>;
type Module = { exports: unknown };
/** A file's code, or why it does not compile. */
type Definition =
  | ((
      require: (specifier: string) => unknown,
      module: Module,
      exports: unknown,
      expose: typeof exposeVariables,
    ) => void)
  | string;

/** Set when this file is bundled. Most of our code is for writing specs, and all that is in memory slows every call. */
declare const IS_LEAN: boolean;

const supplied = IS_LEAN ? [{ synchronous, asynchronous, roles, equal }, immer] : [api, immer, patterns];
const packages = new Map<string, unknown>(supplied.map((exports, i) => [PACKAGES[i], exports]));
const definitions = new Map<string, Definition>();
const modules = new Map<string, Module>();
let program: NativeProgram;
let submitted: Automaton;
/** The same, unless that is a machine. */
let runnable: Automaton;

function exportsOf(path: string): unknown {
  const loaded = modules.get(path);
  if (loaded) return loaded.exports;
  const definition = definitions.get(path) as Definition;
  if (typeof definition === "string") throw new UserError(definition, { stack: "" });
  const module = { exports: {} };
  modules.set(path, module);
  definition((specifier) => imported(path, String(specifier)), module, module.exports, exposeVariables);
  return module.exports;
}

function imported(from: string, specifier: string): unknown {
  const path = resolveImport(from, specifier, filesLike(definitions.keys()));
  const found = path === undefined ? packages.get(specifier) : exportsOf(path);
  if (found !== undefined) return found;
  throw new UserError(
    `cannot import "${specifier}": a submission may import ${listed([...PACKAGES, "its own files"])}`,
  );
}

function load(entry: string): Answer {
  hooks.isLoading = true;
  const exported = Object(guarded(() => exportsOf(entry)));
  hooks.isLoading = false;
  const automaton = isAutomaton(exported) ? exported : exported.default;
  if (isAutomaton(automaton)) {
    submitted = automaton;
    runnable = automaton.kind === "machine" ? asProcess(automaton.handlers) : automaton;
    const signatures = rolesOf(automaton).map((role) => ({ role, ...signatureOf(automaton, role) }));
    return { kind: automaton.kind, signatures, members: membersIn(automaton, capturedObjects()) };
  }
  const named = Object.keys(exported).find((name) => isAutomaton(exported[name]));
  const none = named === undefined ? "it has none" : `it has none. Add: export default ${named};`;
  const found = automaton === undefined ? none : `it is ${showKind(automaton)}`;
  throw new UserError(
    `${entry}: the default export must come from synchronous() or asynchronous(), but ${found}`,
    { stack: "" },
  );
}

function prepare({ prepare: code, rebindings }: Extract<Request, { prepare: object }>): object {
  const byHandler = new Map(rebindings.map((each) => [handlerOf(runnable, each.role, each.handler), each]));
  const encoder = code.isOrdinary && !code.usesImmer ? encodeLoosely : undefined;
  program = new NativeProgram(
    runnable,
    { ...code, constants: capturedObjects(submitted.handlers), rebindings: byHandler },
    encoder,
  );
  return {};
}

/** The memory is restored for each call, so the host keeps what has been found. */
function run({ knowledge, call, hasLargeUids }: Extract<Request, { call: object }>): Answer {
  const { shared, reliances } = program.identity;
  if (hasLargeUids) refuseLongArrays();
  const outcomes = program.run(knowledge, call).map((outcome) => located(outcome, knowledge.role));
  if (shared.size + reliances.size === 0) return { outcomes };
  const relied = [...reliances].map(([value, error]) => ({ value, ...mistakeOf(error) }));
  return { outcomes, shared: [...shared], reliances: relied.length > 0 ? relied : undefined };
}

function mistakeOf({ message, origin }: UserError): { message: string; stack: string } {
  return { message, stack: origin.stack + frameOf(origin.userFunction) };
}

function frameOf(userFunction: unknown): string {
  const { fileName, lineNumber, columnNumber = 1 } = Object(userFunction);
  return `\n at (${fileName}:${lineNumber}:${columnNumber})`;
}

/** What is thrown may have no stack, or none in the student's code. Its handler then stands in. */
function located(outcome: CallResult, role: string | undefined): CallResult {
  const { thrown } = outcome;
  if (thrown === undefined || thrown.stack.includes(FILE_PREFIX)) return outcome;
  return {
    ...outcome,
    thrown: { ...thrown, stack: frameOf(handlerOf(submitted, role, thrown.handler)) },
  };
}

function answer(request: Request): Answer {
  try {
    if ("load" in request) return load(request.load);
    if ("prepare" in request) return prepare(request);
    if ("variables" in request) return { variables: readVariables() };
    return run(request);
  } catch (error) {
    if (error instanceof LimitReached)
      return { mistake: { message: error.message, stack: "", isLimit: true } };
    if (!(error instanceof UserError))
      return { mistake: { message: describeThrown(error), stack: stackOf(error) } };
    return { mistake: mistakeOf(error) };
  }
}

prepareGlobals();

// Taken now, since a student's code may replace them.
const { parse, stringify } = JSON;

Object.assign(globalThis, {
  define: (path: string, definition: Definition) => void definitions.set(path, definition),
  serve: (request: string) => {
    const reply = answer(parse(request));
    reply.logs = logs.splice(0);
    return stringify(reply);
  },
});
