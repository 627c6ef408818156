// Each node shows its role, and which half of the iteration it has yet to do.
import type { MachineDraw } from "ringleader";
import type { Process } from "./machine.ts";

export const draw: MachineDraw<Process[]> = ({ index, neighbours, state }) => {
  const { active, phase, ins, outs } = state[index];
  const has = (nodes: number[], uid: number) => nodes.some((node) => state[node].uid === uid);
  const links = neighbours.map((uid) => (has(ins, uid) ? "in" : has(outs, uid) ? "out" : "pruned"));
  if (ins.length + outs.length === 0) return { links, label: active ? "leader" : "retired" };
  const role = ins.length === 0 ? "source" : outs.length === 0 ? "sink" : "internal";
  return { links, label: `${role}\nYO-${phase}` };
};
