import { withSortedKeys } from "../../usercode/key-order.ts";
import { doesNothing, type LocalState, type LocalStep, NO_MESSAGE } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";

const MAX_ORDERS = 1000;

const settled = new WeakMap<LocalState, boolean>();

/** Of a call's outcomes. The first few nearly always tell. */
export function areIdle(table: StepTable, steps: readonly LocalStep[]): boolean {
  const isIdle = (step: LocalStep) => isIdleStep(table, step);
  return steps.length === 1 ? isIdle(steps[0]) : steps.every(isIdle) && table.all(steps).every(isIdle);
}

/** Whether a node's part in a round counts for nothing. It may still change the order of keys, or the aliases. */
export function isIdleStep(table: StepTable, step: LocalStep): boolean {
  if (doesNothing(step)) return true;
  const { before, after, sent, received } = step;
  if (sent.length > 0 || received.length > 0) return false;
  if (!before?.live || before.text.length !== after?.text.length) return false;
  if (!table.keepsOrder && before.text !== after.text) return false;
  if (!settled.has(before)) settled.set(before, onlyReorders(table, before));
  return settled.get(before) === true;
}

/** A new order can lead to more in a later round, so every order that silent rounds reach is tried. */
function onlyReorders(table: StepTable, first: LocalState): boolean {
  const silence = new Array<number>(first.process.knowledge.inDegree).fill(NO_MESSAGE);
  const data = withSortedKeys(first.text);
  const orders = new Set([first]);
  for (const state of orders) {
    if (table.changesOutput(first, state) || withSortedKeys(state.text) !== data) return false;
    const { sent, thrown } = table.outbox(state);
    if (thrown || sent.length > 0 || orders.size > MAX_ORDERS) return false;
    for (const { after } of table.all(table.round(state, silence))) {
      if (after === undefined) return false;
      orders.add(after);
    }
  }
  return true;
}
