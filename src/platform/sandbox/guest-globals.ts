// Runs inside QuickJS, which has the language and nothing else.
import { UserError } from "../../model/base/errors.ts";
import { clone } from "../../model/value/containers.ts";
import { showKind, showLogged } from "../../model/value/show.ts";
import { breakRule } from "../../usercode/guard.ts";
import { setTraps } from "../../usercode/traps.ts";
import { sortAsNodeDoes } from "./guest-arrays.ts";
import { addTextFunctions, refuse } from "./guest-text.ts";

const MAX_LINES_A_CALL = 20;
const MAX_LINE = 500;
const LOGGING = "log info debug warn error trace dir dirxml table group groupCollapsed".split(" ");
const SILENT = "groupEnd count countReset time timeLog timeEnd clear".split(" ");

export const logs: string[] = [];

function cloneOther(value: unknown): unknown {
  if (value instanceof Date) return new Date(value);
  if (value instanceof RegExp) return new RegExp(value);
  if (ArrayBuffer.isView(value) && !(value instanceof DataView)) return (value as Uint8Array).slice();
  throw new TypeError(`${showKind(value)} could not be cloned`);
}

/** QuickJS would give `undefined` for these, or throw "not a function" without a name. */
function refuseWhatIsMissing(): void {
  const missing: [object, string, string][] = [
    [RegExp, "$1 $2 $3 $4 $5 $6 $7 $8 $9 lastMatch", "RegExp.$1"],
    [Array, "fromAsync", "Array.fromAsync"],
    [JSON, "rawJSON isRawJSON", "JSON.rawJSON"],
    [Uint8Array, "fromBase64 fromHex", "Uint8Array.fromBase64 or fromHex"],
    [Uint8Array.prototype, "toBase64 toHex", "Uint8Array's toBase64 or toHex"],
  ];
  for (const [owner, keys, name] of missing) {
    const refusal = { get: () => refuse(name), configurable: true };
    for (const key of keys.split(" ")) Object.defineProperty(owner, key, refusal);
  }
  // No other engine has this.
  Reflect.deleteProperty(Set, "groupBy");
}

/** Adds what students expect to find, and makes chance and time throw for good. */
export function prepareGlobals(): void {
  const log = (...values: unknown[]) => {
    if (logs.length < MAX_LINES_A_CALL) logs.push(values.map(showLogged).join(" ").slice(0, MAX_LINE));
  };
  const trapped = () => {};
  Object.assign(globalThis, {
    console: Object.fromEntries([
      ...LOGGING.map((name) => [name, log]),
      ...SILENT.map((name) => [name, () => {}]),
    ]),
    structuredClone: (value: unknown) => clone(value, cloneOther),
    global: globalThis,
    performance: { now: trapped },
    crypto: { getRandomValues: trapped, randomUUID: trapped },
    setTimeout: trapped,
    setInterval: trapped,
    queueMicrotask: trapped,
  });
  sortAsNodeDoes();
  addTextFunctions();
  refuseWhatIsMissing();
  // esbuild turns `using` into a look-up of this symbol.
  Reflect.set(Symbol, "dispose", Symbol.for("Symbol.dispose"));
  Error.captureStackTrace = () => {};
  console.assert = (holds, ...values) => holds || log("Assertion failed:", ...values);
  // The traps work only while a handler runs, and a getter or a proxy can run after it.
  Math.random = () => breakRule(new UserError("impure: Math.random() is random"));
  const clock = () => breakRule(new UserError("impure: Date reads the clock, and the model has no time"));
  Date.now = clock;
  globalThis.Date = new Proxy(Date, {
    apply: clock,
    construct: (target, args, newTarget) =>
      args.length === 0 ? clock() : Reflect.construct(target, args, newTarget),
  });
  setTraps();
  Date.prototype.constructor = Date;
}
