import { publicFace } from "./networks.ts";

export const isLive = ({ crashed, byzantine }) => !crashed && !byzantine;

export function views(wiring, queuesOf, sendingOf) {
  const network = publicFace(wiring);
  function nodes(state) {
    const sending = sendingOf(state);
    return state.locals.map((own, index) => ({
      ...own,
      index,
      uid: wiring.uids[index],
      role: wiring.roles?.[index],
      sending: sending[index],
      network,
    }));
  }
  function view(state) {
    const queues = queuesOf(state);
    return {
      outputs: state.locals.map(({ output }) => output),
      states: state.locals.map(({ state }) => state),
      crashed: state.locals.map(({ crashed }) => crashed),
      byzantine: state.locals.map(({ byzantine }) => byzantine),
      roles: wiring.roles,
      nodes: nodes(state),
      channels: wiring.channels.map(({ from, to }, place) => ({ from, to, messages: queues[place] })),
      network,
    };
  }
  return { network, view, nodes };
}
