import { onTestFinished } from "vitest";
import { budgets } from "../../src/engine/strategies/budgets.ts";

const USUAL = { ...budgets };

/** Until the test ends, or the next call. Small budgets take small networks down the paths meant for large ones. */
export function useBudgets(changed = {}) {
  Object.assign(budgets, USUAL, changed);
  onTestFinished(() => void Object.assign(budgets, USUAL));
}
