// Chang's echo. The root's wave builds the tree, and the sizes of subtrees flow back up it.
// Each link carries one message each way, so a node is finished once it has heard from every port.
import { asynchronous } from "ringleader";
import type { Output } from "./rules.ts";

type State = { parent: number | null; awaited: number; count: number };

/** An echo carries its subtree's size. The wave carries 0, since it adds nobody. */
const WAVE = 0;

export default asynchronous<State, number, Output>({
  start: ({ inDegree }) => ({ parent: null, awaited: inDegree, count: 1 }),
  wake(_, { isRoot, broadcast }) {
    if (isRoot) broadcast(WAVE);
  },
  receive(state, size, port, { isRoot, outDegree, send }) {
    if (!isRoot && state.parent === null) {
      state.parent = port;
      for (let other = 0; other < outDegree; other++) if (other !== port) send(other, WAVE);
    }
    state.count += size;
    state.awaited -= 1;
    if (state.awaited === 0 && state.parent !== null) send(state.parent, state.count);
  },
  output: ({ parent, awaited, count }) => ({ parent, size: awaited === 0 ? count : null }),
});
