import { copy, keyOf, product, subsets, upTo } from "./data.ts";
import { publicFace } from "./networks.ts";

/** Stands for the outcome of a handler that threw. */
export const THROWN = Symbol("thrown");

/** One node of a network. Each of its events gives a list of outcomes: `{ state, output, sent, draws }` or `THROWN`. */
export function processAt(index, { automaton, knows = [], environment }, network) {
  const { uids, roles } = network;
  const handlers = roles ? automaton.handlers[roles[index]] : automaton.handlers;
  const byPort = (end, port) =>
    network.channels.filter((channel) => channel[end] === index).sort((a, b) => a[port] - b[port]);
  const [incoming, outgoing] = [byPort("to", "inPort"), byPort("from", "outPort")];
  const [linksIn, linksOut] = [incoming, outgoing].map((channels) => channels.filter(({ self }) => !self));
  const grants = {
    n: uids.length,
    diam: publicFace(network).diam,
    isRoot: network.root === index,
    weights: linksIn.map(({ link }) => network.weights?.[link]),
    input: network.inputs?.[index],
    neighbours: linksOut.map(({ to }) => uids[to]),
  };
  const knowledge = {
    ...(environment?.uids !== "anonymous" && { uid: uids[index] }),
    inDegree: linksIn.length,
    outDegree: linksOut.length,
    ...Object.fromEntries(knows.map((grant) => [grant, grants[grant]])),
    ...(knows.includes("neighbours") && { senders: linksIn.map(({ from }) => uids[from]) }),
    ...(roles && { role: roles[index], members: (role) => uids.filter((_, at) => roles[at] === role) }),
  };

  /** Runs `call` with `picks` as its first choices, and again for each option of a choice beyond them. */
  function outcomes(call, picks = []) {
    const sent = [];
    const sizes = [];
    const send = (port, message) => void sent.push({ port, message: copy(message) });
    const sendTo = (uid, message) =>
      send(uid === uids[index] ? linksOut.length : grants.neighbours.indexOf(uid), message);
    const broadcast = (message) => {
      for (const port of linksOut.keys()) send(port, message);
    };
    const draws = [];
    const draw = (isFlip) => (options) => {
      const pick = picks[sizes.push(options.length) - 1] ?? 0;
      draws.push({ isFlip, pick });
      return options[pick];
    };
    let outcome = THROWN;
    try {
      const state = copy(
        call({ ...knowledge, send, sendTo, broadcast, choose: draw(false), flip: draw(true) }),
      );
      const output = copy(handlers.output(copy(state), knowledge));
      outcome = { state, output, draws, sent: sent.sort((a, b) => a.port - b.port) };
    } catch {}
    if (sizes.length === picks.length) return [outcome];
    return [...Array(sizes[picks.length]).keys()].flatMap((pick) => outcomes(call, [...picks, pick]));
  }

  const editing = (state, call) =>
    outcomes((node) => {
      const draft = copy(state);
      const returned = call(draft, node);
      return returned === undefined ? draft : returned;
    });

  return {
    incoming,
    outgoing,
    beginsAwake: handlers.wake === undefined,
    recovers: handlers.recover !== undefined,
    actions: handlers.actions ?? {},
    start: () => outcomes((node) => handlers.start(node)),
    handle: (handler, state, ...args) =>
      editing(state, (draft, node) => handlers[handler](draft, ...copy(args), node)),
    /** A message that the node refuses has no outcomes. */
    receive(state, message, port) {
      const sender = uids[incoming[port].from];
      try {
        if (handlers.accepts?.(copy(state), copy(message), { ...knowledge, sender }) === false) return [];
      } catch {
        return [THROWN];
      }
      return editing(state, (draft, node) =>
        handlers.receive(draft, copy(message), port, { ...node, sender }),
      );
    },
    act: ({ when = () => true, run }, state) => (when(copy(state), knowledge) ? editing(state, run) : []),
    msgs(state) {
      try {
        return outgoing
          .map((_, port) => ({ port, message: copy(handlers.msgs(copy(state), port, knowledge)) }))
          .filter(({ message }) => message != null);
      } catch {
        return THROWN;
      }
    },
  };
}

/** Each way for the nodes to begin, with each set of traitors: a list of their local states, or `THROWN`. */
export function startsOf(processes, { environment }) {
  return subsets(upTo(processes.length), environment?.byzantine ?? 0).flatMap((traitors) => {
    const options = processes.map(({ start }, index) =>
      start().slice(0, traitors.includes(index) ? 1 : undefined),
    );
    const local = ({ state, output }, index) => ({
      state,
      output,
      awake: processes[index].beginsAwake,
      crashed: false,
      byzantine: traitors.includes(index),
    });
    return product(options).map((way) => (way.includes(THROWN) ? THROWN : way.map(local)));
  });
}

export function liesOf({ lies = () => [] }, network) {
  return [...new Map(Array.from(lies(publicFace(network)), (lie) => [keyOf(lie), lie])).values()];
}
