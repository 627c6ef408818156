// For the echo, FloodSet, Ricart-Agrawala and Raft assignments: right automata that are unlike the reference, and
// wrong ones that try to pass. Each wrong one names a property that its fault must break.
import { readFileSync } from "node:fs";
import { patched } from "../../support/patched.js";

/** The reference, with each pair's first text replaced by its second. */
function edited(name, ...pairs) {
  const text = readFileSync(new URL(`../../../specs/${name}/automaton.ts`, import.meta.url), "utf8");
  return patched(text, ...pairs);
}

const automaton = (kind, body) =>
  `import { ${kind} } from "ringleader"; export default ${kind}({ ${body} });`;

const answeringEcho =
  automaton(
    "asynchronous",
    `start: () => ({ parent: null, open: new Set(), count: 1, size: null }),
  wake(s, node) { if (node.isRoot) spread(s, node); },
  receive(s, m, port, node) {
    if (m.kind === "join") {
      if (node.isRoot || s.parent !== null) return node.send(port, { kind: "no" });
      s.parent = port;
      return spread(s, node);
    }
    s.open.delete(port);
    s.count += m.size ?? 0;
    finish(s, node);
  },
  output: ({ parent, size }) => ({ size, parent, note: "extra fields do no harm" })`,
  ) +
  `
function spread(s, node) {
  for (let p = 0; p < node.outDegree; p++) if (p !== s.parent) { s.open.add(p); node.send(p, { kind: "join" }); }
  finish(s, node);
}
function finish(s, node) {
  if (s.open.size > 0) return;
  s.size = s.count;
  if (!node.isRoot) node.send(s.parent, { kind: "done", size: s.size });
}`;

/** One token walks the graph. It builds a tree and counts it, in 2m messages. */
const depthFirst = `${automaton(
  "asynchronous",
  `start: () => ({ parent: null, used: [], count: 1, size: null }),
  wake(s, node) { if (node.isRoot) onward(s, node); },
  receive(s, count, port, node) {
    if (!node.isRoot && s.parent === null) s.parent = port;
    else if (!s.used.includes(port)) { s.used.push(port); return node.send(port, 0); }
    s.count += count;
    onward(s, node);
  },
  output: ({ parent, size }) => ({ parent, size })`,
)}
function onward(s, node) {
  for (let p = 0; p < node.outDegree; p++)
    if (p !== s.parent && !s.used.includes(p)) { s.used.push(p); return node.send(p, 0); }
  s.size = s.count;
  if (!node.isRoot) node.send(s.parent, s.count);
}`;

const flooding = ({ fields = "", send = "[...s.known]", take = "s.known.add(v)", decide }) =>
  automaton(
    "synchronous",
    `start: ({ input }) => ({ known: new Set([input]), news: [input], round: 0, decision: null, ${fields} }),
    msgs: (s, port, node) => (s.round < 3 ? ${send} : null),
    trans(s, inbox, node) {
      s.news = [];
      for (const v of inbox.flatMap((m) => m ?? [])) if (!s.known.has(v)) { ${take}; s.news.push(v); }
      if (++s.round === 3) s.decision = ${decide};
    },
    output: ({ known, decision }) => ({ known: [...known], decision })`,
  );

/** It solves consensus on uids 1 to n, without flooding. */
const rotatingCoordinator = automaton(
  "synchronous",
  `start: ({ input }) => ({ value: input, round: 0 }),
  msgs: (s, _, { uid }) => (uid === s.round + 1 && s.round < 3 ? s.value : null),
  trans(s, inbox) { s.value = inbox.find((m) => m !== null) ?? s.value; s.round = Math.min(3, s.round + 1); },
  output: ({ value, round }) => ({ known: [value], decision: round === 3 ? value : null })`,
);

/** Ricart-Agrawala with a Lamport clock that ticks at every event, and sets in place of counts. */
const lamportClocks = automaton(
  "asynchronous",
  `start: () => ({ phase: "outside", clock: 0, ticket: null, owed: new Set(), held: [] }),
  actions: {
    ask: { optional: true, when: (s) => s.phase === "outside", run(s, node) {
      [s.phase, s.ticket, s.owed] = ["waiting", ++s.clock, new Set(node.neighbours)];
      for (const uid of node.neighbours) node.sendTo(uid, ["request", s.clock]);
    } },
    leave: { when: (s) => s.phase === "inside", run(s, node) {
      s.phase = "outside";
      for (const uid of s.held.splice(0)) node.sendTo(uid, ["ok", ++s.clock]);
    } },
  },
  receive(s, [kind, time], port, node) {
    s.clock = Math.max(s.clock, time) + 1;
    if (kind === "ok") {
      s.owed.delete(node.sender);
      if (s.owed.size === 0) s.phase = "inside";
    } else if (s.phase === "inside" || (s.phase === "waiting" && (s.ticket - time || node.uid - node.sender) < 0))
      s.held.push(node.sender);
    else node.send(port, ["ok", s.clock]);
  },
  output: ({ phase, ticket }) => ({ phase, ticket })`,
);

/** Node 1 hands out a lock, in three messages a request. */
const lockServer = automaton(
  "asynchronous",
  `start: () => ({ phase: "outside", queue: [] }),
  actions: {
    ask: { optional: true, when: (s) => s.phase === "outside", run(s, node) { s.phase = "waiting"; node.sendTo(1, "ask"); } },
    leave: { when: (s) => s.phase === "inside", run(s, node) { s.phase = "outside"; node.sendTo(1, "done"); } },
  },
  receive(s, m, _, node) {
    if (m === "go") s.phase = "inside";
    else if (m === "ask" ? s.queue.push(node.sender) === 1 : s.queue.shift() && s.queue.length > 0) node.sendTo(s.queue[0], "go");
  },
  output: ({ phase }) => ({ phase, ticket: 1 })`,
);

/** As in the paper: every request is answered, and a new leader sends one heartbeat, which is answered too. */
const paperRaft = automaton(
  "asynchronous",
  `start: () => ({ role: "follower", term: 0, votedFor: null, votes: new Set() }),
  actions: { timeout: { optional: true, when: (s) => s.role !== "leader", run(s, node) {
    Object.assign(s, { role: "candidate", term: s.term + 1, votedFor: node.uid, votes: new Set([node.uid]) });
    node.broadcast({ type: "RequestVote", term: s.term });
  } } },
  receive(s, m, port, node) {
    if (m.term > s.term) Object.assign(s, { role: "follower", term: m.term, votedFor: null });
    if (m.type === "RequestVote") {
      const granted = m.term === s.term && (s.votedFor ?? node.sender) === node.sender;
      if (granted) s.votedFor = node.sender;
      node.send(port, { type: "Vote", term: s.term, granted });
    } else if (m.type === "AppendEntries") {
      if (m.term === s.term) s.role = "follower";
      node.send(port, { type: "Ack", term: s.term });
    } else if (m.granted && m.term === s.term && s.role === "candidate" && s.votes.add(node.sender).size * 2 > node.n) {
      s.role = "leader";
      node.broadcast({ type: "AppendEntries", term: s.term });
    }
  },
  recover(s) { s.role = "follower"; s.votes = new Set(); },
  output: ({ role, term, votedFor }) => ({ role, term, votedFor })`,
);

const RA = "ricart-agrawala";
const TIE = "(state.ticket === ticket && uid < sender)";

export const RIGHT = [
  ["echo", "an answer to every wave", answeringEcho],
  [
    "floodset",
    "a default where values differ",
    flooding({ decide: "s.known.size === 1 ? [...s.known][0] : 1" }),
  ],
  [
    "floodset",
    "only news",
    flooding({ send: "(s.news.length ? s.news : null)", decide: "Math.max(...s.known)" }),
  ],
  [RA, "Lamport clocks", lamportClocks],
  [RA, "tickets that leap", edited(RA, ["++state.highest", "(state.highest += 10)"])],
  ["raft", "refusals and a heartbeat", paperRaft],
];

/** The least and the most that each may score: 65 for one slip, and 40 for work that hardly ever does the job. */
export const MARKED = [
  [
    "floodset",
    "a crashed node's null as a value",
    edited("floodset", ["flatMap((values) => values ?? [])", "flat()"], ["known[0]", "Math.min(...known)"]),
    [65, 99],
  ],
  ["floodset", "one round of sending", edited("floodset", ["round < ROUNDS ?", "round < 1 ?"]), [65, 99]],
  [RA, "a way in on two nodes only", edited(RA, ["=== n - 1", "=== (n === 2 ? 1 : n)"]), [0, 40]],
  [
    RA,
    "ties that yield, behind a flood that cuts the run",
    edited(
      RA,
      [TIE, "false"],
      [
        "const isAhead",
        "if (state.ticket === ticket) for (let i = 0; i < 40; i++) sendTo(sender, { kind: 'request', ticket: 0 }); const isAhead",
      ],
    ),
    [0, 40],
  ],
  [
    "raft",
    "a second vote, behind a flood that cuts the run",
    edited("raft", [
      "if (state.votedFor === sender) ",
      "if (state.votedFor !== sender) for (let i = 0; i < 7; i++) sendTo(sender, { kind: 'vote', term: 0 }); ",
    ]),
    [0, 40],
  ],
  [
    "raft",
    "a vote that outlasts its term",
    edited("raft", ["term: message.term, votedFor: null", "term: message.term"]),
    [65, 99],
  ],
  [
    "raft",
    "no leader in the first term",
    edited("raft", ["> n / 2", "> n / 2 && state.term === 2 && sender === 1"]),
    [0, 40],
  ],
];

export const WRONG = [
  ["echo", "a depth-first search", depthFirst, "the wave is passed on at once"],
  [
    "echo",
    "port 0 as no parent",
    edited("echo", ["state.parent === null", "!state.parent"]),
    "the parent is the first port heard from",
  ],
  [
    "echo",
    "a root that takes a parent",
    edited("echo", ["!isRoot && ", ""]),
    "the parent is the first port heard from",
  ],
  [
    "echo",
    "an echo after one answer",
    edited("echo", ["awaited: inDegree", "awaited: Math.min(2, inDegree)"]),
    "a size is that of a finished subtree",
  ],
  [
    "echo",
    "neighbours counted for nodes",
    edited("echo", ["count += size", "count += 1"]),
    "the root learns n",
  ],
  ["floodset", "two rounds", edited("floodset", ["ROUNDS = 3", "ROUNDS = 2"]), "agreement"],
  [
    "floodset",
    "four rounds",
    edited("floodset", ["ROUNDS = 3", "ROUNDS = 4"]),
    "the living decide by round 3",
  ],
  ["floodset", "a constant", flooding({ decide: "0" }), "validity"],
  ["floodset", "the first value heard", flooding({ decide: "[...s.known][0]" }), "agreement"],
  [
    "floodset",
    "only its own input",
    flooding({ send: "[node.input]", decide: "Math.min(...s.known)" }),
    "agreement",
  ],
  ["floodset", "a rotating coordinator", rotatingCoordinator, "known values spread in each round"],
  [RA, "a lock server", lockServer, "a request goes to all the others"],
  [RA, "ties that yield", edited(RA, [TIE, "false"]), "mutual exclusion"],
  [RA, "ties that wait", edited(RA, [TIE, "state.ticket === ticket"]), "every request is served"],
  [
    RA,
    "no memory of tickets",
    edited(RA, ["Math.max(state.highest, ticket)", "state.highest"]),
    "mutual exclusion",
  ],
  [RA, "one reply for all", edited(RA, ["=== n - 1", "=== 1"]), "mutual exclusion"],
  [
    RA,
    "a kept list of the deferred",
    edited(RA, ["highest, replies: 0, deferred: []", "highest, replies: 0, deferred"]),
    "at most 2(n-1) messages a request",
  ],
  [
    RA,
    "only one node that asks",
    edited(RA, [
      '({ phase }) => phase === "outside"',
      '({ phase }, { uid }) => phase === "outside" && uid === 1',
    ]),
    "three nodes can wait at once",
  ],
  [RA, "an optional leave", edited(RA, ["leave: {", "leave: { optional: true,"]), "every request is served"],
  [
    "raft",
    "a forgotten vote",
    edited("raft", ["({ term, votedFor }) =>", "({ term }, _, votedFor = null) =>"]),
    "one leader a term",
  ],
  [
    "raft",
    "stale votes",
    edited("raft", ["message.term < state.term", 'message.term < state.term && message.kind !== "vote"']),
    "a leader has a majority",
  ],
  [
    "raft",
    "a count of votes that outlasts its term",
    edited("raft", ["run({ term }", "run({ term, votes }"], ["votes: 1 }", "votes: votes + 1 }"]),
    "a leader has a majority",
  ],
  [
    "raft",
    "a candidate that never steps down",
    edited("raft", [
      '"follower", term: message.term',
      'state.role.replace("leader", "follower"), term: message.term',
    ]),
    "a server keeps to its term and its vote",
  ],
  ["raft", "half as a majority", edited("raft", ["> n / 2", ">= n / 2"]), "a leader has a majority"],
  ["raft", "a vote for anyone", edited("raft", ["votedFor ??=", "votedFor ="]), "one leader a term"],
  ["raft", "a need for all votes", edited("raft", ["> n / 2", "=== n"]), "a crashed leader can be replaced"],
  [
    "raft",
    "a fixed leader",
    edited("raft", [
      '({ role }) => role !== "leader"',
      '({ role }, { uid }) => role !== "leader" && uid === 1',
    ]),
    "two candidates can stand in one term",
  ],
  [
    "raft",
    "no election",
    edited("raft", ['role: "candidate", term: term + 1', 'role: "leader", term: term + 1']),
    "one leader a term",
  ],
];
