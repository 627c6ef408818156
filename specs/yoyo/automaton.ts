// Yo-Yo, one message at a time. Links point from smaller to larger uids. In each iteration the sources' uids
// flow down, votes flow back up, links that carried a NO flip, and links that can no longer matter are pruned.
import { asynchronous, type SendingNode, type Status } from "ringleader";

export type Role = "source" | "internal" | "sink";

export type Message =
  | { kind: "hello"; uid: number }
  | { kind: "value"; uid: number }
  | { kind: "vote"; yes: boolean; prune: boolean };

export type Direction = "in" | "out" | "pruned";

export type State = {
  status: Status;
  /** What the node waits for. */
  phase: "hellos" | "values" | "votes" | "done";
  /** By port. A neighbour that is ahead may send its next value early, so each port needs a queue. */
  queues: Message[][];
  neighbours: number[];
  /** The directions of the links, by port, in each iteration that began with one. The last is current. */
  iterations: Direction[][];
};

type Node = SendingNode<Message>;

export default asynchronous<State, Message, { status: Status; roles: Role[] }>({
  start: ({ inDegree }) => ({
    status: "unknown",
    phase: "hellos",
    queues: Array.from({ length: inDegree }, () => []),
    neighbours: [],
    iterations: [],
  }),
  wake(state, node) {
    for (let port = 0; port < node.outDegree; port++) node.send(port, { kind: "hello", uid: node.uid });
    advance(state, node);
  },
  receive(state, message, port, node) {
    state.queues[port].push(message);
    advance(state, node);
  },
  output: ({ status, iterations }) => ({ status, roles: iterations.map(roleOf) }),
});

export function roleOf(links: readonly Direction[]): Role {
  if (!links.includes("in")) return "source";
  return links.includes("out") ? "internal" : "sink";
}

/** Goes through as many phases as the queued messages allow. */
function advance(state: State, node: Node): void {
  const links = () => state.iterations[state.iterations.length - 1];
  const heardFrom = (direction: Direction) =>
    portsOf(links(), direction).every((port) => state.queues[port].length > 0);
  for (;;) {
    if (state.phase === "hellos" && state.queues.every((queue) => queue.length > 0)) orient(state, node);
    else if (state.phase === "values" && heardFrom("in")) passValueDown(state, links(), node);
    else if (state.phase === "votes" && heardFrom("out")) passVotesUp(state, links(), node);
    else return;
  }
}

function orient(state: State, { uid }: Node): void {
  state.neighbours = state.queues.map((queue) => uidIn(queue.shift()));
  begin(
    state,
    // On a ring of one, the links lead back to the node itself.
    state.neighbours.map((neighbour) => (neighbour === uid ? "pruned" : neighbour < uid ? "in" : "out")),
    "leader",
  );
}

/** The values stay in their queues until the node votes on them. */
function passValueDown(state: State, links: Direction[], { uid, send }: Node): void {
  const values = portsOf(links, "in").map((port) => uidIn(state.queues[port][0]));
  const smallest = values.length > 0 ? Math.min(...values) : uid;
  for (const port of portsOf(links, "out")) send(port, { kind: "value", uid: smallest });
  state.phase = "votes";
}

function passVotesUp(state: State, links: Direction[], { send }: Node): void {
  const next = [...links];
  let defeated = false;
  for (const port of portsOf(links, "out")) {
    const vote = state.queues[port].shift();
    if (vote?.kind !== "vote") throw new Error(`a vote was due on port ${port}`);
    // A NO on a pruned link is disregarded: it could turn an internal node into a source.
    if (vote.prune) next[port] = "pruned";
    else if (!vote.yes) [next[port], defeated] = ["in", true];
  }

  const inPorts = portsOf(links, "in").sort((a, b) => state.neighbours[a] - state.neighbours[b]);
  const values = inPorts.map((port) => uidIn(state.queues[port].shift()));
  // A node that is left with one link, an in-link, could only echo its neighbour.
  const retires =
    new Set(values).size === 1 && portsOf(links, "out").every((port) => next[port] === "pruned");
  inPorts.forEach((port, i) => {
    const yes = !defeated && values[i] === Math.min(...values);
    // Of the links that brought one value, the one to the smallest neighbour is kept.
    const prune = retires || values.indexOf(values[i]) < i;
    send(port, { kind: "vote", yes, prune });
    next[port] = prune ? "pruned" : yes ? "in" : "out";
  });
  begin(state, next, retires ? "not-leader" : "leader");
}

function begin(state: State, links: Direction[], statusIfAlone: Status): void {
  if (links.every((link) => link === "pruned")) {
    state.status = statusIfAlone;
    state.phase = "done";
  } else {
    state.iterations.push(links);
    state.phase = "values";
  }
}

function portsOf(links: readonly Direction[], direction: Direction): number[] {
  return [...links.keys()].filter((port) => links[port] === direction);
}

function uidIn(message: Message | undefined): number {
  if (message === undefined || message.kind === "vote") throw new Error("a uid was due");
  return message.uid;
}
