import { asynchronous, type SendingNode, type Status } from "ringleader";

type Role = "source" | "internal" | "sink";
type Message =
  | { kind: "hello"; uid: number }
  | { kind: "down"; value: number }
  | { kind: "vote"; yes: boolean; prune: boolean };
type State = {
  status: Status;
  roles: Role[];
  stage: "setup" | "down" | "up" | "done";
  dir: ("in" | "out" | "gone")[];
  queue: Message[][];
  values: number[];
};
type Output = { status: Status; roles: Role[] };

function ports(s: State, d: string) {
  const r = [];
  for (let p = 0; p < s.dir.length; p++) if (s.dir[p] === d) r.push(p);
  return r;
}
function begin(s: State) {
  const ins = ports(s, "in"),
    outs = ports(s, "out");
  if (ins.length + outs.length === 0) {
    if (s.status === "unknown") s.status = "leader";
    s.stage = "done";
    return;
  }
  s.roles.push(ins.length === 0 ? "source" : outs.length === 0 ? "sink" : "internal");
  s.stage = "down";
}
function advance(s: State, node: SendingNode<Message>) {
  while (true) {
    const ins = ports(s, "in"),
      outs = ports(s, "out");
    if (s.stage === "setup") {
      if (!s.queue.every((q) => q.length > 0)) return;
      s.dir = s.queue.map((q) => (q.shift().uid < node.uid ? "in" : "out"));
      begin(s);
    } else if (s.stage === "down") {
      if (!ins.every((p) => s.queue[p].length > 0)) return;
      s.values = ins.map((p) => s.queue[p].shift().value);
      const min = ins.length === 0 ? node.uid : Math.min(...s.values);
      for (const p of outs) node.send(p, { kind: "down", value: min });
      s.stage = "up";
    } else if (s.stage === "up") {
      if (!outs.every((p) => s.queue[p].length > 0)) return;
      let allYes = true;
      for (const p of outs) {
        const v = s.queue[p].shift();
        if (!v.yes) allYes = false;
        if (v.prune) s.dir[p] = "gone";
        else if (!v.yes) s.dir[p] = "in";
      }
      const min = Math.min(...s.values);
      const retire = outs.length === 0 && ins.length === 1;
      for (let i = 0; i < ins.length; i++) {
        const yes = allYes && s.values[i] === min;
        const prune = retire;
        node.send(ins[i], { kind: "vote", yes, prune });
        if (prune) s.dir[ins[i]] = "gone";
        else if (!yes) s.dir[ins[i]] = "out";
      }
      if (retire) s.status = "not-leader";
      s.values = [];
      begin(s);
    } else return;
  }
}
export default asynchronous<State, Message, Output>({
  start: (node) => ({
    status: "unknown",
    roles: [],
    stage: "setup",
    dir: [],
    values: [],
    queue: new Array(node.outDegree).fill([]),
  }),
  wake(state, node) {
    for (let p = 0; p < node.outDegree; p++) node.send(p, { kind: "hello", uid: node.uid });
    advance(state, node);
  },
  receive(state, message, port, node) {
    state.queue[port].push(message);
    advance(state, node);
  },
  output: ({ status, roles }) => ({ status, roles }),
});
