import { sameNumbers, times } from "../../model/base/arrays.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import { grouped, listed } from "../../model/base/words.ts";
import type { LinearizabilityCheck } from "../../model/check.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { isRecord, show, showKind } from "../../model/value/show.ts";
import { callSpecFunction } from "../../usercode/failures.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import type { LocalState } from "../systems/local-state.ts";
import { Monitor } from "./monitor.ts";
import type { Obligation, Violation } from "./obligation.ts";
import { callPredicate, refuseReliance } from "./predicate-calls.ts";
import { NO_ROUND, TrackedNodeView, TrackedView } from "./tracked-view.ts";

const MAX_ORDERS = 200_000;

/** What some order of the operations so far leaves behind. */
interface Prefix {
  /** The sequential object's state. */
  readonly state: string;
  /** The pending operations that have already taken effect, each with the result that it must return. */
  readonly promised: Readonly<Record<string, string>>;
}

interface Memory {
  /** By node: the number of its list of operations. */
  readonly lists: readonly number[];
  readonly prefixes: readonly Prefix[];
}

/** An operation that was pending before a step, or is called in it. */
interface Open extends OperationText {
  readonly id: string;
  readonly node: number;
  /** The node's earlier operations that return in the very step that calls this one. */
  readonly after: readonly string[];
}

/**
 * Keeps every way in which the operations so far can be put in order, reduced to what matters for the future. An
 * operation is placed no sooner than it has to be, which is when some operation returns.
 */
export class LinearizabilityMonitor extends Monitor<LinearizabilityCheck, Memory> {
  readonly operations: Operations;
  /** The number that follows a number and the nodes' new lists. */
  private readonly steps = new Map<string, number>();

  constructor(
    obligation: Obligation<LinearizabilityCheck>,
    slot: number,
    private readonly system: BaseSystem,
  ) {
    super(obligation, slot);
    this.operations = new Operations(obligation.check, system);
  }

  protected follow(memory: Memory | undefined, state: Int32Array, previous?: number): number {
    const lists = this.operations.listsIn(state);
    if (memory && memory.lists.length !== lists.length)
      throw new UserError("operations must give a list for each process, also before its first call", {
        userFunction: this.obligation.check.operations,
        stack: "",
      });
    if (memory && sameNumbers(lists, memory.lists)) return previous as number;
    const key = `${previous} ${lists}`;
    const start = { state: this.obligation.check.start, promised: {} };
    const next =
      this.steps.get(key) ?? this.step(memory ?? { lists: lists.map(() => 0), prefixes: [start] }, lists);
    this.steps.set(key, next);
    return next;
  }

  private step(before: Memory, lists: readonly number[]): number {
    const remember = (prefixes: readonly Prefix[]) =>
      this.intern(`${lists} ${prefixes.map(keyOf)}`, { lists, prefixes });
    const open = lists.flatMap((list, node) => this.openAt(node, before.lists[node], list));
    const returning = open.filter(({ result }) => result !== undefined);
    if (returning.length === 0) return remember(before.prefixes);
    this.obligation.triggered = true;
    const orders = this.extensionsOf(before.prefixes, open);
    const fitting = orders
      .filter(({ promised }) => returning.every(({ id, result }) => promised[id] === result))
      .map(({ state, promised }) => ({
        state,
        promised: Object.fromEntries(
          Object.entries(promised).filter(([id]) => !returning.some((each) => each.id === id)),
        ),
      }));
    if (fitting.length === 0) {
      const { nodes, detail } = whyNoneFits(returning, orders);
      // A machine's processes are not nodes of its network.
      return this.settle({ kind: "failed", evidence: { nodes: this.system.nodes ? nodes : [], detail } });
    }
    const distinct = new Map(fitting.map((prefix) => [keyOf(prefix), prefix]));
    return remember([...distinct.keys()].sort().map((key) => distinct.get(key) as Prefix));
  }

  private openAt(node: number, listBefore: number, listNow: number): Open[] {
    const [before, now] = [this.operations.lists[listBefore], this.operations.lists[listNow]];
    const isKept = ({ call, result }: OperationText, at: number) =>
      now[at]?.call === call && (result === undefined || now[at].result === result);
    if (!before.every(isKept)) {
      const shown = (list: readonly OperationText[]) =>
        show(
          list.map(({ call, result }) => ({ call: decode(call), ...(result && { result: decode(result) }) })),
        );
      throw new UserError(
        `the operations of ${this.system.nodes ? `node ${this.system.network.uids[node]}` : `process ${node}`} changed from ${shown(before)} to ${shown(now)}. Its list may only gain operations and results, also across a restart`,
        { userFunction: this.obligation.check.operations, stack: "" },
      );
    }
    const open: Open[] = [];
    for (const [at, operation] of now.entries()) {
      if (before[at]?.result !== undefined) continue;
      const after =
        at < before.length ? [] : open.filter(({ result }) => result !== undefined).map(({ id }) => id);
      open.push({ ...operation, id: `${node}.${at}`, node, after });
    }
    return open;
  }

  /** Each prefix with any of the open operations taking effect next, in any order. */
  private extensionsOf(prefixes: readonly Prefix[], open: readonly Open[]): Prefix[] {
    const found = new Map(prefixes.map((prefix) => [keyOf(prefix), prefix]));
    for (const { state, promised } of found.values()) {
      for (const { id, call, after } of open) {
        if (id in promised || !after.every((earlier) => earlier in promised)) continue;
        const [next, result] = this.operations.apply(state, call);
        const longer = { state: next, promised: { ...promised, [id]: result } };
        found.set(keyOf(longer), longer);
      }
      if (found.size > MAX_ORDERS)
        throw new LimitReached(`the pending operations have more than ${grouped(MAX_ORDERS)} orders`);
    }
    return [...found.values()];
  }
}

function keyOf({ state, promised }: Prefix): string {
  return JSON.stringify([state, Object.entries(promised).sort(([a], [b]) => (a < b ? -1 : 1))]);
}

function whyNoneFits(returning: readonly Open[], orders: readonly Prefix[]): Violation {
  const shown = (text = "") => show(decode(text));
  const returns = ({ call, result }: Open) => `${shown(call)} returns ${shown(result)}`;
  const rule = "order of the operations that keeps their times and earlier results";
  for (const operation of returning) {
    const possible = new Set(orders.flatMap(({ promised }) => promised[operation.id] ?? []));
    if (possible.has(operation.result as string)) continue;
    const results = [...possible].sort().map(shown).join(" or ");
    return { nodes: [operation.node], detail: `${returns(operation)}, but every ${rule} gives ${results}` };
  }
  return {
    nodes: [...new Set(returning.map(({ node }) => node))],
    detail: `${listed(returning.map(returns))}, and no one ${rule} gives all of that`,
  };
}

/** One of a node's operations, as canonical texts. */
interface OperationText {
  readonly call: string;
  readonly result: string | undefined;
}

/** Reads the nodes' operations for `linearizable`, and applies them to the sequential object. */
class Operations {
  /** Each distinct list of operations has a number. The empty one is 0. */
  readonly lists: (readonly OperationText[])[] = [[]];
  private readonly ids = new Map([["[]", 0]]);
  private readonly byState = new Map<LocalState, number>();
  private readonly applied = new Map<string, readonly [next: string, result: string]>();
  private readonly tracked = new TrackedNodeView();
  private readonly whole = new TrackedView();

  constructor(
    private readonly check: LinearizabilityCheck,
    private readonly system: BaseSystem,
  ) {
    this.tracked.system = this.whole.system = system;
  }

  /** By node, or by a machine's process, the number of its list. */
  listsIn(state: Int32Array): number[] {
    const { nodes } = this.system;
    if (nodes === undefined)
      return this.read(this.whole.onNetwork(state, NO_ROUND), (lists) => {
        if (Array.isArray(lists) && lists.every(Array.isArray)) return lists.map((list) => this.intern(list));
        throw new UserError("for a machine it must return a list of { call, result } for each process");
      });
    return times(this.system.network.n, (node) => {
      const local = nodes.local(state, node);
      const read = () => this.read(this.tracked.on(node, local, NO_ROUND), (list) => this.intern(list));
      const id = this.byState.get(local) ?? (local.byzantine ? 0 : read());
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
        return [encode(pair[0], "state", true), encode(pair[1], "result")] as const;
      });
    this.applied.set(key, outcome);
    return outcome;
  }

  private read<T>(view: unknown, use: (given: unknown) => T): T {
    const { operations } = this.check;
    return callSpecFunction("operations", operations, () => use(callPredicate(operations, view)));
  }

  private intern(given: unknown): number {
    if (!Array.isArray(given) || !given.every((each) => isRecord(each) && "call" in each))
      throw new UserError(`it must return a list of { call, result }, not ${showKind(given)}`);
    if (given.some((each) => "result" in each && each.result === undefined))
      throw new UserError(
        "an operation's result is undefined, which could mean a pending call or a read that found nothing. Leave result out while the call is pending, and give null or another value for a read that found nothing",
      );
    const list = given.map(({ call, result }) => ({
      call: encode(call, "call", true),
      result: result === undefined ? undefined : encode(result, "result"),
    }));
    const key = JSON.stringify(list);
    if (!this.ids.has(key)) this.ids.set(key, this.lists.push(list) - 1);
    return this.ids.get(key) as number;
  }
}
