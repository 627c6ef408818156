import { type Runtime, Session } from "node:inspector";
import { valueIn } from "./value-in.ts";

// JavaScript cannot see the variables that a function has captured. The in-process inspector can; it opens no port.

const PARCEL = 'globalThis[Symbol.for("ringleader.parcel")]';
const envelope: { value?: unknown } = {};
const objectGroup = "ringleader";
let session: Session | undefined;
const scripts = new WeakMap<object, string | undefined>();

/** Those of `names` that the function has captured, with their values now. */
export function variablesOf(target: object, names: Set<string>): [string, unknown][] {
  return inspect(target, (properties) => {
    noteScript(target, properties);
    const scopes = internal(properties, "[[Scopes]]");
    return scopes ? capturedVariables(scopes, names) : [];
  });
}

/** The same for functions from one file or bundle. */
export function scriptOf(target: object): string | undefined {
  if (!scripts.has(target)) inspect(target, (properties) => noteScript(target, properties));
  return scripts.get(target);
}

function noteScript(target: object, properties: Runtime.GetPropertiesReturnType): void {
  scripts.set(target, internal(properties, "[[FunctionLocation]]")?.value?.scriptId);
}

function internal({ internalProperties }: Runtime.GetPropertiesReturnType, name: string) {
  return internalProperties?.find((property) => property.name === name)?.value;
}

/** What an object keeps out of sight: its #private fields, the entries of a WeakMap or WeakSet, what was bound, or a proxy's parts. */
export function hiddenValuesOf(target: object): unknown[] {
  return inspect(target, (properties) => {
    const { privateProperties = [] } = properties as {
      privateProperties?: { value?: Runtime.RemoteObject }[];
    };
    const entries = internal(properties, "[[Entries]]");
    const pairs = entries ? (realValue(entries) as { key?: unknown; value: unknown }[]) : [];
    const bound = ["[[TargetFunction]]", "[[BoundThis]]", "[[BoundArgs]]", "[[Target]]", "[[Handler]]"].map(
      (name) => internal(properties, name),
    );
    return [
      ...bound.flatMap((value) => (value ? realValue(value) : [])),
      ...privateProperties.map(({ value }) => value && realValue(value)),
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

function capturedVariables(scopes: Runtime.RemoteObject, names: Set<string>): [string, unknown][] {
  const own = Array.from(realValue(scopes) as Scope[]).filter(({ description }) => description !== "Global");
  return [...names].flatMap((name): [string, unknown][] => {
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
