// QuickJS has no tables for languages or encodings, so the guest asks its host.

/** A grade must not depend on the language of the grader's computer. */
const DEFAULT_LOCALE = "en-US";

type Locales = string | null;

/** JSON turns an argument that is left out into null. */
const SERVICES = {
  compare: (a: string, b: string, locales: Locales, options: object | null) =>
    String(a).localeCompare(String(b), locales ?? DEFAULT_LOCALE, options ?? undefined),
  format: (value: string, locales: Locales, options: object | null) =>
    Number(value).toLocaleString(locales ?? DEFAULT_LOCALE, options ?? undefined),
  encode: (text: string) => [...new TextEncoder().encode(text)],
  decode: (bytes: number[], label: string, options: object) =>
    new TextDecoder(label, options).decode(Uint8Array.from(bytes)),
  atob: (text: string) => atob(text),
  btoa: (text: string) => btoa(text),
};

export type TextService = keyof typeof SERVICES;

/** Takes a service's name and its arguments as a JSON list, and answers in JSON. */
export function serveText(request: string): string {
  const [name, ...args] = JSON.parse(request);
  if (!Object.hasOwn(SERVICES, name)) throw new TypeError("there is no such service");
  return JSON.stringify(Reflect.apply(SERVICES[name as TextService], undefined, args));
}
