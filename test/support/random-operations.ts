import { hash } from "./hash.ts";
import { unwatched } from "./unwatched.ts";

// Random automata keep a list of operations in their states. A call is 0, 1 or "read", and a result is 0 or 1.

/** The list after a step, which may end an operation, begin one, or both. It grows to `most`. */
export function operate(operations, most, roll) {
  let next = operations;
  const pending = operations.flatMap(({ result }, at) => (result === undefined ? [at] : []));
  if (pending.length > 0 && roll % 3 > 0) {
    const at = pending[hash(roll, "which") % pending.length];
    next = next.with(at, { ...next[at], result: resultOf(roll) });
  }
  const mayBegin = next.every(({ result }) => result !== undefined) || hash(roll, "overlap") % 3 === 0;
  if (next.length >= most || !mayBegin || hash(roll, "begin") % 3 === 0) return next;
  const call = [0, 1, 1, "read", "read"][hash(roll, "call") % 5];
  return [...next, hash(roll, "at once") % 4 === 0 ? { call, result: resultOf(roll + 1) } : { call }];
}

const resultOf = (roll) => Number(hash(roll, "result") % 3 === 0);

/** A register, a swap, a toggle, or an object whose writes may answer anything. */
export function objectOf(seed) {
  const apply = [
    (value, call) => (call === "read" ? [value, value] : [call, 0]),
    (value, call) => [call === "read" ? value : call, value],
    (value, call) => (call === 1 ? [1 - value, 0] : [value, value]),
    (value, call) => (call === "read" ? [value, value] : [call, 0]),
  ][seed % 4];
  const forgiving = (each) =>
    each.call === "read" || each.result === undefined ? each : { ...each, result: 0 };
  const operations = ({ state }) => (seed % 4 < 2 ? state.operations : state.operations.map(forgiving));
  return { start: 0, apply: unwatched(apply), operations: unwatched(operations) };
}
