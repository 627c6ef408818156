// Runs inside QuickJS, which has no encodings, and whose own `localeCompare` goes by character codes.
import { UserError } from "../../model/base/errors.ts";
import { notAvailable } from "../../usercode/failures.ts";
import { breakRule } from "../../usercode/guard.ts";
import type { TextService } from "./text.ts";

export const refuse = (name: string) => breakRule(new UserError(notAvailable(name)));

/** The rest of `Intl` and of the encoders is left out, and says so when it is used. */
export function addTextFunctions(): void {
  const serveText: (request: string) => string = Reflect.get(globalThis, "serveText");
  Reflect.deleteProperty(globalThis, "serveText");
  const ask = (...request: [TextService, ...unknown[]]) => JSON.parse(serveText(JSON.stringify(request)));
  String.prototype.localeCompare = function (this: string, other: string, ...settings: unknown[]) {
    return ask("compare", String(this), String(other), ...settings);
  };
  Number.prototype.toLocaleString = function (this: number, ...settings: unknown[]) {
    return ask("format", String(this), ...settings);
  };
  Reflect.set(BigInt.prototype, "toLocaleString", Number.prototype.toLocaleString);
  // These are functions and not classes, since the first two may be called with or without `new`.
  function Collator(...settings: unknown[]) {
    return { compare: (a: unknown, b: unknown) => ask("compare", String(a), String(b), ...settings) };
  }
  function NumberFormat(...settings: unknown[]) {
    return { format: (value: unknown) => ask("format", String(value), ...settings) };
  }
  function TextEncoder() {
    return {
      encode: (text = "") => Uint8Array.from(ask("encode", String(text))),
      encodeInto: () => refuse("TextEncoder's encodeInto"),
    };
  }
  function TextDecoder(label = "utf-8", options = {}) {
    return {
      decode(input: ArrayBuffer | Uint8Array = new ArrayBuffer(0), { stream = false } = {}) {
        if (stream) refuse("TextDecoder's stream");
        const { buffer, byteOffset, byteLength } = ArrayBuffer.isView(input) ? input : new DataView(input);
        return ask("decode", [...new Uint8Array(buffer, byteOffset, byteLength)], label, options);
      },
    };
  }
  const get = (target: object, name: string | symbol) =>
    name in target || typeof name === "symbol" ? Reflect.get(target, name) : refuse(`Intl.${name}`);
  Object.assign(globalThis, {
    Intl: new Proxy({ Collator, NumberFormat }, { get }),
    TextEncoder,
    TextDecoder,
    atob: (text: string) => ask("atob", String(text)),
    btoa: (text: string) => ask("btoa", String(text)),
  });
}
