// Viewstamped replication's normal case and view change, on three replicas. With BUG set, a new primary takes the
// longest log that it is sent, where it should first compare the views in which the senders were last normal.
import { asynchronous, cluster, invariant, spec } from "ringleader";

const HAS_BUG = Boolean(process.env.BUG);
const VIEWS = Number(process.env.VIEWS ?? 3);
const OPERATIONS = 2;

/** An operation is named by the view in which it was ordered, and its place in the log. */
type Log = string[];
type Offer = { log: Log; lastNormal: number; commit: number };
type State = Offer & { view: number; isNormal: boolean; hasOffered: boolean };
type Message = { view: number } & (
  | { kind: "prepare"; place: number; operation: string; commit: number }
  | { kind: "prepareOk"; length: number }
  | { kind: "startViewChange" }
  | { kind: "doViewChange"; offer: Offer }
  | { kind: "startView"; log: Log; commit: number }
);

const primaryOf = (view: number) => (view % 3) + 1;

const isBetter = (a: Offer, b: Offer) =>
  HAS_BUG || a.lastNormal === b.lastNormal ? a.log.length > b.log.length : a.lastNormal > b.lastNormal;

// Of three replicas, a node and any one other are a quorum.
const replica = asynchronous<State, Message, Log>({
  start: () => ({ view: 0, isNormal: true, hasOffered: false, log: [], lastNormal: 0, commit: 0 }),
  actions: {
    request: {
      optional: true,
      when: (s, { uid }) => s.isNormal && primaryOf(s.view) === uid && s.log.length < OPERATIONS,
      run(s, { broadcast }) {
        const [place, operation] = [s.log.length, `${s.view}.${s.log.length}`];
        s.log.push(operation);
        broadcast({ kind: "prepare", view: s.view, place, operation, commit: s.commit });
      },
    },
    timeout: {
      optional: true,
      when: (s) => s.view < VIEWS,
      run(s, { broadcast }) {
        Object.assign(s, { view: s.view + 1, isNormal: false, hasOffered: false });
        broadcast({ kind: "startViewChange", view: s.view });
      },
    },
  },
  receive(s, m, _port, { uid, sender, sendTo, broadcast }) {
    const { view } = m;
    if (view < s.view) return;
    if (view > s.view && (m.kind === "startViewChange" || m.kind === "doViewChange")) {
      Object.assign(s, { view, isNormal: false, hasOffered: false });
      broadcast({ kind: "startViewChange", view });
    }
    if (m.kind === "startView" && (view > s.view || !s.isNormal)) {
      Object.assign(s, { view, isNormal: true, lastNormal: view, log: m.log });
      s.commit = Math.max(s.commit, m.commit);
      sendTo(sender, { kind: "prepareOk", view, length: s.log.length });
    }
    if (view !== s.view) return;
    const own = { log: [...s.log], lastNormal: s.lastNormal, commit: s.commit };
    if (m.kind === "startViewChange" && !s.isNormal && !s.hasOffered && primaryOf(view) !== uid) {
      s.hasOffered = true;
      sendTo(primaryOf(view), { kind: "doViewChange", view, offer: own });
    }
    if (m.kind === "doViewChange" && !s.isNormal) {
      const { log } = isBetter(m.offer, own) ? m.offer : own;
      Object.assign(s, { isNormal: true, lastNormal: view, log, commit: Math.max(s.commit, m.offer.commit) });
      broadcast({ kind: "startView", view, log, commit: s.commit });
    }
    if (m.kind === "prepare" && s.isNormal && m.place === s.log.length) {
      s.log.push(m.operation);
      s.commit = Math.max(s.commit, m.commit);
      sendTo(sender, { kind: "prepareOk", view, length: s.log.length });
    }
    if (m.kind === "prepareOk" && s.isNormal) s.commit = Math.max(s.commit, m.length);
  },
  output: ({ log, commit }) => log.slice(0, commit),
});

export default spec({
  name: "viewstamped",
  automaton: replica,
  scope: cluster(3),
  environment: { unordered: true },
  properties: [
    invariant("committed operations agree", ({ outputs }) =>
      outputs.every((a) =>
        outputs.every((b) => a.every((operation, i) => operation === (b[i] ?? operation))),
      ),
    ),
  ],
});
