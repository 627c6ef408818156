// Takes having no links left for a win.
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
    begin(state, "leader");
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
  for (const [i, { yes, cut }] of votes.entries()) state.links[outs[i]] = cut ? "cut" : yes ? "out" : "in";
  const retires = new Set(values).size === 1 && outs.every((port) => state.links[port] === "cut");
  for (const [i, port] of ins.entries()) {
    const yes = values[i] === Math.min(...values) && votes.every((each) => each.yes);
    const cut = retires || values.indexOf(values[i]) < i;
    send(port, { yes, cut });
    state.links[port] = cut ? "cut" : yes ? "in" : "out";
  }
  begin(state, "leader");
}

function begin(state, statusIfAlone) {
  const [ins, outs] = [ports(state, "in").length, ports(state, "out").length];
  state.phase = ins + outs === 0 ? "done" : "down";
  if (state.phase === "done") state.status = statusIfAlone;
  else state.roles.push(ins === 0 ? "source" : outs === 0 ? "sink" : "internal");
}
