import type { Automaton, ChoosingNode, MachineAction } from "../../model/automaton.ts";
import { UserError } from "../../model/base/errors.ts";
import { asynchronous } from "../../model/define-automaton.ts";
import type { Network } from "../../model/network/network.ts";
import { hasActions } from "../../model/signature.ts";
import { encode } from "../../model/value/encode.ts";
import { showKind } from "../../model/value/show.ts";
import { refusingOtherFields } from "../../usercode/node-object.ts";

type Action = MachineAction<unknown, unknown>;

/**
 * A machine as one process, for `SandboxedActions` to call. Its output lists each action's items, with whether they are
 * enabled. Its input is the place of the item that an action is to run with.
 */
export function asProcess(handlers: object): Automaton {
  if (!hasActions(handlers))
    throw new UserError("a machine that is graded must have actions, not next", { stack: "" });
  const network: Network = Object.create(
    refusingOtherFields(() => "a machine that is graded has no network"),
  );
  const actions = Object.entries(handlers.actions as Record<string, Action>);
  const itemsOf = ({ each = [undefined] }: Action, state: unknown) => {
    const items = typeof each === "function" ? each(state, network) : each;
    if (Array.isArray(items)) return items;
    throw new UserError(`each must give an array, not ${showKind(items)}`);
  };
  const isEnabled = (action: Action, state: unknown, item: unknown) => {
    const answer = action.when ? action.when(state, item, { network }) : true;
    if (typeof answer === "boolean") return answer;
    throw new UserError(`when returns ${showKind(answer)}, not true or false`);
  };
  const runOf =
    (action: Action) =>
    (state: unknown, { choose, flip, input }: ChoosingNode) =>
      action.run(state, itemsOf(action, state)[input as number], { network, choose, flip });
  return asynchronous<unknown, never, unknown>({
    start: (node) => node.choose([...handlers.start(network)]),
    receive() {},
    output: (state) =>
      actions.map(([, action]) =>
        itemsOf(action, state).map((item) => [encode(item, "an item"), isEnabled(action, state, item)]),
      ),
    actions: Object.fromEntries(actions.map(([name, action]) => [name, { run: runOf(action) }])),
  });
}
