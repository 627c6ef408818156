import { times } from "../../model/base/arrays.ts";
import { UserError } from "../../model/base/errors.ts";
import type { LinearizabilityCheck } from "../../model/check.ts";
import { encodeWithAliases } from "../../model/value/aliases.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { isRecord, showKind } from "../../model/value/show.ts";
import { callSpecFunction } from "../../usercode/failures.ts";
import { type BaseSystem, nodesOf } from "../systems/automaton-system.ts";
import type { LocalState } from "../systems/local-state.ts";
import { callPredicate, refuseReliance } from "./predicate-calls.ts";
import { NO_ROUND, TrackedNodeView } from "./tracked-view.ts";

/** One of a node's operations, as canonical texts. */
export interface OperationText {
  readonly call: string;
  readonly result: string | undefined;
}

/** Reads the nodes' operations for `linearizable`, and applies them to the sequential object. */
export class Operations {
  /** Each distinct list of operations has a number. The empty one is 0. */
  readonly lists: (readonly OperationText[])[] = [[]];
  private readonly ids = new Map([["[]", 0]]);
  private readonly byState = new Map<LocalState, number>();
  private readonly applied = new Map<string, readonly [next: string, result: string]>();
  private readonly tracked = new TrackedNodeView();

  constructor(
    private readonly check: LinearizabilityCheck,
    private readonly system: BaseSystem,
  ) {
    this.tracked.system = system;
  }

  /** By node, the number of its list. */
  listsIn(state: Int32Array): number[] {
    const nodes = nodesOf(this.system);
    return times(this.system.network.n, (node) => {
      const local = nodes.local(state, node);
      const id = this.byState.get(local) ?? (local.byzantine ? 0 : this.read(node, local));
      this.byState.set(local, id);
      return id;
    });
  }

  apply(state: string, call: string): readonly [next: string, result: string] {
    const key = `${state}\n${call}`;
    const { apply } = this.check;
    const outcome =
      this.applied.get(key) ??
      callSpecFunction("apply", apply, () => {
        const pair = apply(decode(state), decode(call));
        if (!Array.isArray(pair) || pair.length !== 2 || pair[1] === undefined)
          throw new UserError(
            `it must return [next state, result], with a result such as "ok" or null where there is no other`,
          );
        refuseReliance(
          apply,
          () => [decode(state), decode(call)],
          (inputs) => apply(...inputs),
        );
        return [encodeWithAliases(pair[0], "state", true), encode(pair[1], "result")] as const;
      });
    this.applied.set(key, outcome);
    return outcome;
  }

  private read(node: number, local: LocalState): number {
    const { operations } = this.check;
    const list = callSpecFunction("operations", operations, () => {
      const given = callPredicate(operations, this.tracked.on(node, local, NO_ROUND));
      if (!Array.isArray(given) || !given.every((each) => isRecord(each) && "call" in each))
        throw new UserError(`it must return a list of { call, result }, not ${showKind(given)}`);
      if (given.some((each) => "result" in each && each.result === undefined))
        throw new UserError(
          "an operation's result is undefined, which could mean a pending call or a read that found nothing. Leave result out while the call is pending, and give null or another value for a read that found nothing",
        );
      return given.map(({ call, result }) => ({
        call: encode(call, "call", true),
        result: result === undefined ? undefined : encode(result, "result"),
      }));
    });
    const key = JSON.stringify(list);
    if (!this.ids.has(key)) this.ids.set(key, this.lists.push(list) - 1);
    return this.ids.get(key) as number;
  }
}
