// Gallager, Humblet and Spira, in rounds. In each level every component finds its lightest outgoing link, and they
// merge along those. A level lasts 3n rounds, which is time for each stage to finish everywhere:
//   round 1       test      neighbours compare their leaders
//   to 2n - 1     report    the lightest outgoing link is passed up to the leader
//                 choice    and back down. If there is none, the tree is complete
//   round 2n      connect   over the chosen link. In each new component, one link was chosen from both ends
//   to 3n         rename    its end with the larger uid is the new leader, and says so
import { type Node, synchronous } from "ringleader";

/** A link's weight, then its end with the larger uid, which breaks ties alike at both ends. */
type Rank = [weight: number, uid: number, port: number];

export type Message =
  | { kind: "test"; leader: number; uid: number; port: number }
  | { kind: "report" | "choice"; link: Rank | null }
  | { kind: "connect" }
  | { kind: "rename"; leader: number };

export type State = {
  /** Rounds of this level so far, or null after halting. */
  clock: number | null;
  leader: number;
  parent: number | null;
  /** The ports of the tree's links, ascending. */
  branches: number[];
  /** This node's lightest outgoing link, for as long as it may be the component's. */
  own: { link: Rank; port: number } | null;
  /** While reports are due: how many, and the lightest link so far. */
  search: { awaited: number; link: Rank | null } | null;
  outbox: [port: number, message: Message][];
};

export default synchronous<State, Message, { branches: number[] }>({
  start: ({ uid }) => ({
    clock: 0,
    leader: uid,
    parent: null,
    branches: [],
    own: null,
    search: null,
    outbox: [],
  }),
  msgs({ clock, leader, branches, own, outbox }, port, { uid, n }) {
    if (clock === 0 && !branches.includes(port)) return { kind: "test", leader, uid, port };
    if (clock === 2 * n - 1 && port === own?.port) return { kind: "connect" };
    return outbox.find(([to]) => to === port)?.[1];
  },
  trans(state, inbox, node) {
    state.outbox = [];
    if (state.clock === null) return;
    const round = state.clock + 1;
    state.clock = round % (3 * node.n);
    if (round === 1) findOwnLink(state, inbox, node);
    if (round === 2 * node.n) merge(state, inbox, node);
    inbox.forEach((message, port) => {
      if (message?.kind === "choice") passChoice(state, message.link);
      if (message?.kind === "rename") rename(state, message.leader, port);
      if (message?.kind === "report" && state.search) {
        state.search.awaited -= 1;
        if (isLighter(message.link, state.search.link)) state.search.link = message.link;
      }
    });
    if (state.search?.awaited !== 0) return;
    if (state.parent === null) passChoice(state, state.search.link);
    else state.outbox = [[state.parent, { kind: "report", link: state.search.link }]];
    state.search = null;
  },
  output: ({ branches }) => ({ branches }),
});

function findOwnLink(state: State, inbox: (Message | null)[], { uid, weights }: Node): void {
  inbox.forEach((test, port) => {
    if (test?.kind !== "test" || test.leader === state.leader) return;
    const link: Rank = uid > test.uid ? [weights[port], uid, port] : [weights[port], test.uid, test.port];
    if (isLighter(link, state.own?.link ?? null)) state.own = { link, port };
  });
  state.search = { awaited: childrenOf(state).length, link: state.own?.link ?? null };
}

function passChoice(state: State, link: Rank | null): void {
  if (link === null) state.clock = null;
  if (isLighter(link, state.own?.link ?? null)) state.own = null;
  state.outbox = childrenOf(state).map((port) => [port, { kind: "choice", link }]);
}

function merge(state: State, inbox: (Message | null)[], { uid }: Node): void {
  const { own, branches } = state;
  const connects = (port: number) => inbox[port]?.kind === "connect";
  state.branches = [...inbox.keys()].filter(
    (port) => branches.includes(port) || connects(port) || port === own?.port,
  );
  if (own && connects(own.port) && own.link[1] === uid) rename(state, uid, null);
  state.own = null;
}

function rename(state: State, leader: number, parent: number | null): void {
  [state.leader, state.parent] = [leader, parent];
  state.outbox = childrenOf(state).map((port) => [port, { kind: "rename", leader }]);
}

function childrenOf({ branches, parent }: State): number[] {
  return branches.filter((port) => port !== parent);
}

/** Any link is lighter than none. */
function isLighter(a: Rank | null, b: Rank | null): boolean {
  return a !== null && (b === null || (a[0] - b[0] || a[1] - b[1] || a[2] - b[2]) < 0);
}
