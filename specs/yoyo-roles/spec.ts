import { atEnd, graphs, type MachineHandlers, type Network, spec, terminates } from "ringleader";
import yoyo from "../yoyo/automaton.ts";
import { drawLinks, drawMessage, drawRole } from "../yoyo/draw.ts";
import { keepSmallest, roleIn, type State, yoyoMachine } from "../yoyo/iterations.ts";

export default spec({
  name: "yoyo-roles",
  description: "Yo-Yo by messages goes through the same roles as yoyo-repaired",
  automaton: yoyo,
  scope: graphs({ maxNodes: 4 }),
  draw: [drawRole, drawLinks],
  drawMessage,
  properties: [
    terminates(),
    atEnd("the roles are those of yoyo-repaired", ({ outputs, network }) => {
      const run = runOn(network);
      const rolesOf = (uid: number) => run.flatMap((state) => roleIn(state, uid) ?? []);
      return network.uids.every((uid, node) => outputs[node].roles.join() === rolesOf(uid).join());
    }),
  ],
});

/** With the link to the smallest neighbour kept, the machine has just one run. */
function runOn(network: Network): State[] {
  const { start, next } = yoyoMachine("repaired", keepSmallest).handlers as MachineHandlers<State>;
  const run = [...start(network)];
  for (const state of run) for (const [, after] of next(state, network)) run.push(after);
  return run;
}
