import type { Predicate } from "./check.ts";
import type { Property, PropertyOptions } from "./properties.ts";
import { define } from "./properties.ts";
import { refuseUnknownKeys, requireFunction } from "./validate.ts";
import { encode } from "./value/encode.ts";
import type { NodeOf, View } from "./views.ts";

/** One call on the shared object. It has no `result` while it is pending, and never one that is `undefined`. */
export interface Operation<Call = unknown, Result = unknown> {
  readonly call: Call;
  readonly result?: Result;
}

export interface SequentialObject<Seen, State, Call, Result> {
  readonly start: State;
  /** The object's next state, and the call's result. */
  apply(state: State, call: NoInfer<Call>): readonly [next: NoInfer<State>, result: NoInfer<Result>];
  /** All the operations that a node has begun, oldest first. */
  operations(node: NodeOf<Seen>): readonly Operation<Call, Result>[];
}

/** In every run, each operation seems to take effect on the object at one instant between its call and its return. */
export function linearizable<Seen = View, State = unknown, Call = unknown, Result = unknown>(
  name: string,
  object: SequentialObject<Seen, State, Call, Result>,
  options?: PropertyOptions,
): Property<Seen> {
  refuseUnknownKeys(object, ["start", "apply", "operations"], "linearizable()");
  const { start, apply, operations } = object as { start: unknown; apply: Predicate; operations: Predicate };
  requireFunction(apply, "the apply of linearizable()");
  requireFunction(operations, "the operations of linearizable()");
  return define(
    { name, checks: [{ kind: "linearizability", start: encode(start, "start", true), apply, operations }] },
    options,
  );
}
