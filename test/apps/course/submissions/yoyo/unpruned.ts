// Never prunes. Votes tell a source whether any other value was seen, and the last source announces.
import { asynchronous } from "ringleader";

export default asynchronous({
  start: ({ inDegree }) => ({
    status: "unknown",
    phase: "hello",
    mail: Array.from({ length: inDegree }, () => []),
    links: [],
    roles: [],
  }),
  wake(state, node) {
    for (let port = 0; port < node.outDegree; port++) node.send(port, node.uid);
    while (step(state, node));
  },
  receive(state, message, port, node) {
    if (message === "elected") return finish(state, "not-leader", node.send);
    state.mail[port].push(message);
    while (step(state, node));
  },
  output: ({ status, roles }) => ({ status, roles }),
});

const ports = ({ links }, way) => [...links.keys()].filter((port) => links[port] === way);

function step(state, { uid, send }) {
  const [ins, outs] = [ports(state, "in"), ports(state, "out")];
  const awaited = { hello: [...state.mail.keys()], down: ins, up: outs }[state.phase];
  if (!awaited?.every((port) => state.mail[port].length > 0)) return false;
  if (state.phase === "hello") {
    state.links = state.mail.map((queue) => (queue.shift() < uid ? "in" : "out"));
    begin(state);
  } else if (state.phase === "down") {
    const value = ins.length > 0 ? Math.min(...ins.map((port) => state.mail[port][0])) : uid;
    for (const port of outs) send(port, value);
    state.phase = "up";
  } else vote(state, ins, outs, send);
  return true;
}

function vote(state, ins, outs, send) {
  const votes = outs.map((port) => state.mail[port].shift());
  const values = ins.map((port) => state.mail[port].shift());
  for (const [i, { yes }] of votes.entries()) state.links[outs[i]] = yes ? "out" : "in";
  const unrivalled = new Set(values).size <= 1 && votes.every((each) => each.unrivalled);
  for (const [i, port] of ins.entries()) {
    const yes = values[i] === Math.min(...values) && votes.every((each) => each.yes);
    send(port, { yes, unrivalled });
    state.links[port] = yes ? "in" : "out";
  }
  begin(state);
  if (unrivalled && ins.length === 0) finish(state, "leader", send);
}

function finish(state, status, send) {
  if (state.phase === "done") return;
  [state.status, state.phase] = [status, "done"];
  for (const port of ports(state, "out")) send(port, "elected");
}

function begin(state) {
  const [ins, outs] = [ports(state, "in").length, ports(state, "out").length];
  state.phase = ins + outs === 0 ? "done" : "down";
  if (state.phase === "done") state.status = "leader";
  else state.roles.push(ins === 0 ? "source" : outs === 0 ? "sink" : "internal");
}
