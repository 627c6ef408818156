import { type Runtime, Session } from "node:inspector";
import { types } from "node:util";
import { type Inspector, valueIn } from "../usercode/parts.ts";
import { isUsersScript } from "./source-locations.ts";

// JavaScript cannot see the variables that a function has captured. The in-process inspector can; it opens no port.

const PARCEL = 'globalThis[Symbol.for("ringleader.parcel")]';
const envelope: { value?: unknown } = {};
const objectGroup = "ringleader";
let session: Session | undefined;
const scripts = new WeakMap<object, string | undefined>();

const urls = new Map<string | undefined, string>();

export const inspector: Inspector = {
  variablesOf,
  isUsers,
  hiddenValuesOf,
  isProxy: types.isProxy,
};

function variablesOf(target: object, names: readonly string[]): [string, unknown][] {
  if (names.length === 0) return [];
  return inspect(target, (properties) => {
    noteScript(target, properties);
    const scopes = internal(properties, "[[Scopes]]");
    return scopes ? capturedVariables(scopes, names) : [];
  });
}

function isUsers(target: object, known: readonly object[]): boolean {
  if (known.some((each) => scriptOf(each) === scriptOf(target))) return true;
  if (!urls.has(scriptOf(target))) {
    // Only the debugger tells where a script came from. It lists them all as it starts, which is slow.
    const lister = new Session();
    lister.connect();
    lister.on("Debugger.scriptParsed", ({ params }) => urls.set(params.scriptId, params.url));
    lister.post("Debugger.enable");
    lister.disconnect();
  }
  return isUsersScript(urls.get(scriptOf(target)) ?? "");
}

function scriptOf(target: object): string | undefined {
  if (!scripts.has(target)) inspect(target, (properties) => noteScript(target, properties));
  return scripts.get(target);
}

function noteScript(target: object, properties: Runtime.GetPropertiesReturnType): void {
  scripts.set(target, internal(properties, "[[FunctionLocation]]")?.value?.scriptId);
}

function internal({ internalProperties }: Runtime.GetPropertiesReturnType, name: string) {
  return internalProperties?.find((property) => property.name === name)?.value;
}

function hiddenValuesOf(target: object): unknown[] {
  return inspect(target, (properties) => {
    const entries = internal(properties, "[[Entries]]");
    const pairs = entries ? (realValue(entries) as { key?: unknown; value: unknown }[]) : [];
    const bound = ["[[TargetFunction]]", "[[BoundThis]]", "[[BoundArgs]]", "[[Target]]", "[[Handler]]"].map(
      (name) => internal(properties, name),
    );
    return [
      ...bound.flatMap((value) => (value ? realValue(value) : [])),
      ...Array.from(pairs).flatMap(({ key, value }) => [key, value]),
    ];
  });
}

function inspect<T>(target: object, read: (properties: Runtime.GetPropertiesReturnType) => T): T {
  envelope.value = target;
  try {
    const { result } = post<Runtime.EvaluateReturnType>("evaluate", {
      expression: `${PARCEL}.value`,
      objectGroup,
    });
    return read(post("getProperties", { objectId: result.objectId, ownProperties: true }));
  } finally {
    envelope.value = undefined;
    post("releaseObjectGroup", { objectGroup });
  }
}

/** V8's own record of a scope. Taking it whole costs far less than asking the inspector for its variables. */
interface Scope {
  readonly description: string;
  readonly object: object;
}

function capturedVariables(scopes: Runtime.RemoteObject, names: readonly string[]): [string, unknown][] {
  const own = Array.from(realValue(scopes) as Scope[]).filter(({ description }) => description !== "Global");
  return names.flatMap((name): [string, unknown][] => {
    // The innermost scope comes first, and hides the others.
    const scope = own.find(({ object }) => Object.hasOwn(object, name));
    return scope ? [[name, valueIn(scope.object, name)]] : [];
  });
}

function realValue({ objectId, value, unserializableValue }: Runtime.RemoteObject): unknown {
  if (objectId === undefined) return unserializableValue ?? value;
  post("callFunctionOn", {
    objectId,
    functionDeclaration: `function () { "use strict"; ${PARCEL}.value = this; }`,
  });
  return envelope.value;
}

/** A session in the same thread answers before `post` returns. */
function post<Reply>(method: string, parameters: object): Reply {
  if (session === undefined) {
    Reflect.set(globalThis, Symbol.for("ringleader.parcel"), envelope);
    session = new Session();
    session.connect();
  }
  let outcome: [Error | null, unknown] = [new Error("the inspector did not answer"), undefined];
  session.post(`Runtime.${method}`, parameters, (error, reply) => {
    outcome = [error, reply];
  });
  if (outcome[0]) throw outcome[0];
  return outcome[1] as Reply;
}
