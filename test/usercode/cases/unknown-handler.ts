// What a newcomer guesses: an extra handler. Is it refused?
import { asynchronous, invariant, rings, spec } from "ringleader";

const h = { start: () => 0, wake() {}, receive() {}, timeout: () => 1, output: (s: number) => s };
export default spec({
  name: "timer",
  scope: rings({ maxNodes: 2 }),
  automaton: asynchronous<number, number, number>(h),
  properties: [invariant("never fires", ({ outputs }) => outputs[0] === 0)],
});
