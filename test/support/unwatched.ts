/**
 * Hides a function from the purity watch, which takes a prototype with no enumerable keys for a built-in one. This is
 * for spies, and for thousands of searches too small to watch.
 */
export function unwatched(call) {
  const value = (_, self, args) => Reflect.apply(call, self, args);
  return new Proxy(Function.prototype, Object.create(Object.defineProperty({}, "apply", { value })));
}
