import { type Environment, FIELDS } from "../../model/network/environment.ts";
import type { Sink } from "./system.ts";

/** The fields of the environment that limit how often a fault strikes. Byzantine nodes are all chosen at the start. */
export type BudgetName = Exclude<
  { [Key in keyof Environment]-?: number extends Environment[Key] ? Key : never }[keyof Environment],
  "byzantine"
>;

const NAMES = FIELDS.flatMap(([key, { type }]) => (type === "count" && key !== "byzantine" ? [key] : []));

/** How often one kind of fault may strike in a run, and the slot that counts how often it has. */
export class Budget {
  constructor(
    readonly slot: number,
    readonly limit: number,
  ) {}

  left(state: Int32Array): number {
    return this.limit === 0 ? 0 : this.limit - state[this.slot];
  }

  spend(state: Int32Array, sink: Sink, faults = 1): void {
    if (faults > 0) sink.set(this.slot, state[this.slot] + faults);
  }
}

export type Budgets = Readonly<Record<BudgetName, Budget>>;

/** The budgets that are above zero take consecutive slots from `firstSlot` on. The others take none. */
export function budgetsOf(environment: Environment, firstSlot: number): Budgets {
  let slot = firstSlot;
  const entries = NAMES.map((name) => {
    const limit = Number(environment[name] ?? 0);
    return [name, new Budget(limit > 0 ? slot++ : -1, limit)];
  });
  return Object.fromEntries(entries);
}
