import { type Runtime, Session } from "node:inspector";

// JavaScript cannot see the variables that a function has captured. The in-process inspector can; it opens no port.

const PARCEL = 'globalThis[Symbol.for("ringleader.parcel")]';
const BUILT_IN = new Set(Reflect.ownKeys(globalThis));
const parcel: { value?: unknown } = {};
const objectGroup = "ringleader";
let session: Session | undefined;
const scripts = new WeakMap<object, string | undefined>();

/** The captured variables that a function's text mentions. */
export function closureOf(target: object): ReadonlyMap<string, unknown> {
  return inspect(target, (properties) => {
    noteScript(target, properties);
    const scopes = internal(properties, "[[Scopes]]");
    return new Map(scopes && [...capturedVariables(scopes, namesIn(target)), ...globalsIn(target)]);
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

/** What an object keeps out of sight: its #private fields, or the entries of a WeakMap or WeakSet. */
export function hiddenValuesOf(target: object): unknown[] {
  return inspect(target, (properties) => {
    const { privateProperties = [] } = properties as {
      privateProperties?: { value?: Runtime.RemoteObject }[];
    };
    const entries = internal(properties, "[[Entries]]");
    const pairs = entries ? (realValue(entries) as { key?: unknown; value: unknown }[]) : [];
    return [
      ...privateProperties.map(({ value }) => value && realValue(value)),
      ...Array.from(pairs).flatMap(({ key, value }) => [key, value]),
    ];
  });
}

function inspect<T>(target: object, read: (properties: Runtime.GetPropertiesReturnType) => T): T {
  parcel.value = target;
  try {
    const { result } = post<Runtime.EvaluateReturnType>("evaluate", {
      expression: `${PARCEL}.value`,
      objectGroup,
    });
    return read(post("getProperties", { objectId: result.objectId, ownProperties: true }));
  } finally {
    parcel.value = undefined;
    post("releaseObjectGroup", { objectGroup });
  }
}

/** Every identifier that does not follow a single dot. */
function namesIn(target: object): Set<string> {
  return new Set(
    Function.prototype.toString.call(target).match(/(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Continue}$]+/gu),
  );
}

/** Users' own globals, which strict code can make only through `globalThis`. */
function globalsIn(target: object): [string, unknown][] {
  const uses = Function.prototype.toString.call(target).matchAll(/\bglobal(?:This)?\.([\w$]+)/g);
  return [...uses]
    .filter(([, name]) => !BUILT_IN.has(name))
    .map(([path, name]) => [path, Object.getOwnPropertyDescriptor(globalThis, name)?.value]);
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
    return scope ? [[name, valueIn(scope, name)]] : [];
  });
}

/** A variable whose declaration has not run yet throws when it is read. */
function valueIn({ object }: Scope, name: string): unknown {
  try {
    return Reflect.get(object, name);
  } catch {
    return undefined;
  }
}

function realValue({ objectId, value, unserializableValue }: Runtime.RemoteObject): unknown {
  if (objectId === undefined) return unserializableValue ?? value;
  post("callFunctionOn", {
    objectId,
    functionDeclaration: `function () { "use strict"; ${PARCEL}.value = this; }`,
  });
  return parcel.value;
}

/** A session in the same thread answers before `post` returns. */
function post<Reply>(method: string, parameters: object): Reply {
  if (session === undefined) {
    Reflect.set(globalThis, Symbol.for("ringleader.parcel"), parcel);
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
