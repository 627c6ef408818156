// Dijkstra's self-stabilizing token ring. Each node has a counter below k, and reads its predecessor's. The first
// has a token if the two are equal, and then adds one. Any other has a token if they differ, and then copies.
import { machine } from "ringleader";

export const holders = (counters: readonly number[]) =>
  [...counters.keys()].filter((node) =>
    node === 0 ? counters[0] === counters.at(-1) : counters[node] !== counters[node - 1],
  );

export const tokenRing = (n: number, k: number) =>
  machine<number[]>({
    start: () => everyList(n, k),
    *next(counters) {
      for (const node of holders(counters))
        yield [
          `node ${node} moves`,
          counters.with(node, node === 0 ? (counters[0] + 1) % k : counters[node - 1]),
        ];
      yield ["all wait", counters];
    },
    // A node may keep a token for any time, but not for ever.
    fair: (label) => (label === "all wait" ? null : label),
  });

function everyList(length: number, k: number): number[][] {
  if (length === 0) return [[]];
  return everyList(length - 1, k).flatMap((list) => Array.from({ length: k }, (_, last) => [...list, last]));
}
