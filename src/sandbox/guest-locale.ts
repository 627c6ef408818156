// Runs inside QuickJS, whose own `localeCompare` goes by character codes and ignores its options.

/** The rest of `Intl` is left out, and says so when it is used. */
export function addLocales(): void {
  const localized: (request: string) => string = Reflect.get(globalThis, "localized");
  Reflect.deleteProperty(globalThis, "localized");
  const ask = (locales: unknown, options: unknown, ...values: unknown[]) =>
    localized(JSON.stringify([locales, options, ...values.map(String)]));
  String.prototype.localeCompare = function (
    this: string,
    other: string,
    locales?: unknown,
    options?: unknown,
  ) {
    return Number(ask(locales, options, this, other));
  };
  Number.prototype.toLocaleString = function (this: number, locales?: unknown, options?: unknown) {
    return ask(locales, options, this);
  };
  Reflect.set(BigInt.prototype, "toLocaleString", Number.prototype.toLocaleString);
  // These are functions and not classes, since they may be called with or without `new`.
  function Collator(locales?: unknown, options?: unknown) {
    return { compare: (a: unknown, b: unknown) => Number(ask(locales, options, a, b)) };
  }
  function NumberFormat(locales?: unknown, options?: unknown) {
    return { format: (value: unknown) => ask(locales, options, value) };
  }
  const supplied = new Proxy(
    { Collator, NumberFormat },
    {
      get(target, name) {
        if (name in target || typeof name === "symbol") return Reflect.get(target, name);
        throw new TypeError(`Intl.${name} is not available to a submission`);
      },
    },
  );
  Reflect.set(globalThis, "Intl", supplied);
}
