/**
 * Hides a function from the purity watch, which does not look inside modules. This is for spies, and for thousands of
 * searches too small to watch.
 */
export const unwatched = (call) =>
  new Proxy(Function.prototype, {
    [Symbol.toStringTag]: "Module",
    apply: (_, self, args) => Reflect.apply(call, self, args),
  });
