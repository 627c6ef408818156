// Submissions that differ from a correct one in a line or two. Each score is the points of the properties that
// hold, reasoned from the fault.
import { readFileSync } from "node:fs";
import { patched } from "../../support/patched.js";
import { submissionFile } from "./submissions.js";

const file = (path) => readFileSync(submissionFile(path), "utf8");

/** LCR. `before` may return early, and `beats` says whether to pass `m` on. */
export const lcr = ({ top = "", fields = "", before = "", beats = "m > uid" }) => `
import { synchronous } from "ringleader"; ${top}
export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown", ${fields} }),
  msgs: (s) => s.send,
  trans(s, [m], { uid }) {
    s.send = null; ${before}
    if (m === null) return;
    if (m === uid) s.status = "leader";
    else if (${beats}) s.send = m;
  },
  output: ({ status }) => ({ status }),
});`;

/** LCR under schedules, with tokens that count their hops. */
export const asyncLcr = ({ fields = "", before = "" }) => `
import { asynchronous } from "ringleader";
export default asynchronous({
  start: () => ({ status: "unknown", ${fields} }),
  wake(s, node) { node.send(0, { id: node.uid, hops: 1 }); },
  receive(s, { id, hops }, port, node) {
    ${before}
    if (id === node.uid) s.status = "leader";
    else if (id > node.uid) node.send(0, { id, hops: hops + 1 });
  },
  output: ({ status }) => ({ status }),
});`;

const floodmax = ({ fields = "", take = "s.max = Math.max(s.max, m);", last = "diam", quiet = false }) => `
import { synchronous } from "ringleader";
export default synchronous({
  start: ({ uid }) => ({ max: uid, round: 0, news: true, status: "unknown", ${fields} }),
  msgs: (s) => (s.status === "unknown" && (s.news || ${!quiet}) ? s.max : null),
  trans(s, inbox, { uid, diam }) {
    if (s.status !== "unknown") return;
    const old = s.max;
    for (const m of inbox) if (m !== null) { ${take} }
    s.news = s.max > old;
    if (++s.round === ${last}) s.status = s.max === uid ? "leader" : "not-leader";
  },
  output: ({ status, max }) => ({ status, maxUid: max }),
});`;

/** Not HS: only the largest uids within `radius` hops go on, to plain LCR towards `port`. */
export const filteredLcr = (radius, port) => `
import { synchronous } from "ringleader";
export default synchronous({
  start: ({ uid }) => ({ round: 0, max: uid, send: null, status: "unknown" }),
  msgs: (s, port) => (s.round < ${radius} ? s.max : port === ${port} ? s.send : null),
  trans(s, inbox, { uid }) {
    s.send = null;
    if (s.round < ${radius}) {
      s.max = Math.max(s.max, ...inbox);
      if (++s.round === ${radius}) [s.send, s.max] = [s.max === uid ? uid : null, null];
      return;
    }
    const m = inbox[${1 - port}];
    if (m === uid) s.status = "leader";
    else if (m !== null && m > uid) s.send = m;
  },
  output: ({ status }) => ({ status }),
});`;

const hs = (statement) =>
  patched(
    file("hs/one-slip.ts"),
    ["2 ^ state.phase", "2 ** state.phase"],
    ["state.outbox = [null, null];", `$& ${statement}`],
  );
/** HS that starts a new phase only if its present one passes a test such as "< 8". */
export const cappedHs = (test) => patched(hs(""), ["state.back === 2", `$& && state.phase ${test}`]);
const yoyo = (from, to) =>
  patched(
    file("yoyo/never-ends.ts"),
    ["const prune = retire;", "const prune = retire || s.values.indexOf(s.values[i]) < i;"],
    [from, to],
  );

const TABLE = `const TABLE = [${Array.from({ length: 300 }, (_, i) => 7 + i * i * 11)}]; const LIMITS = { a: 12, b: 60, c: 255, d: 4096, e: 86400 };`;
const SPIN = "for (let i = 0; i < 1e6; i++);";

/** Rows of assignment, name and text. */
export const CORRECT = [
  ["lcr", "a sparse array by uid", lcr({ fields: "seen: []", before: "if (m !== null) s.seen[m] = true;" })],
  [
    "lcr",
    "an array filled up to the uid",
    lcr({ fields: "below: new Array(uid + 1).fill(1)", beats: "!s.below[m]" }),
  ],
  [
    "lcr",
    "a loop up to the uid",
    lcr({ before: "let k = 0; while (k < uid && k !== m) k++;", beats: "k !== m" }),
  ],
  [
    "lcr",
    "a search of a passing sparse array",
    lcr({ before: "const a = []; a[uid] = 0; a[m ?? 0] = 1;", beats: "a.indexOf(1) > uid" }),
  ],
  ["lcr", "a BigInt mask", lcr({ beats: "1n << BigInt(m) > 1n << BigInt(uid)" })],
  ["lcr", "many harmless constants", lcr({ top: TABLE })],
  ["lcr", "1e9 as a sentinel", lcr({ before: "if (m === 1e9 || m === -1) return;" })],
  [
    "lcr",
    "a comparator that never says greater",
    lcr({ beats: "[m, uid].sort((a, b) => (a < b ? -1 : 0))[1] === m" }),
  ],
  [
    "lcr",
    "numeric collation",
    lcr({ beats: 'String(m).localeCompare(String(uid), "en", { numeric: true }) > 0' }),
  ],
  ["async-lcr", "a sparse array by uid", asyncLcr({ fields: "hops: []", before: "s.hops[id] = hops;" })],
  [
    "async-lcr",
    "recursion on the uid",
    asyncLcr({ before: "const f = (k) => (k < 10 ? 0 : f(k - 10)); f(id);" }),
  ],
  [
    "floodmax",
    "the length of an array by uid",
    floodmax({ fields: "seen: []", take: "s.seen[m] = true; s.max = Math.max(s.max, s.seen.length - 1);" }),
  ],
  [
    "opt-floodmax",
    "a loop over an array by uid",
    floodmax({
      quiet: true,
      take: "const a = []; a[m] = true; for (let i = 0; i < a.length; i++) if (a[i] && i > s.max) s.max = i;",
    }),
  ],
  ["hs", "an array by uid", hs("for (const m of inbox) if (m) (state.met ??= [])[m.uid] = true;")],
  [
    "yoyo",
    "a lone source",
    yoyo(
      "({ status, roles }),",
      '({ status, roles: status === "leader" && roles.length === 0 ? ["source"] : roles }),',
    ),
  ],
];

/** Rows of assignment, name, text and score. */
export const WRONG = [
  ["lcr", "a sentinel of 1e6", lcr({ before: "if (m === 1e6) return;" }), 60],
  ["lcr", "a sentinel among many constants", lcr({ top: TABLE, before: "if (m === 31337) return;" }), 60],
  ["lcr", "uids cut to 16 bits", lcr({ beats: "new Uint16Array([m])[0] > new Uint16Array([uid])[0]" }), 60],
  ["lcr", "uids as single floats", lcr({ beats: "Math.fround(m) > Math.fround(uid)" }), 60],
  [
    "lcr",
    "giving up in round 100",
    lcr({ fields: "round: 0", before: "if (s.round >= 100) return; s.round++;" }),
    60,
  ],
  ["lcr", "throwing at its sentinel", lcr({ before: 'if (m === 9999) throw new Error("taken");' }), 0],
  ["lcr", "looping at its sentinel", lcr({ before: "while (m === 500000);" }), 0],
  ["async-lcr", "a limit of 50 hops", asyncLcr({ before: "if (hops > 50) return;" }), 65],
  ["async-lcr", "a limit of 1000 hops", asyncLcr({ before: "if (hops > 1000) return;" }), 65],
  ["floodmax", "at most 30 rounds", floodmax({ last: "Math.min(diam, 30)" }), 45],
  [
    "floodmax",
    "only 32 ports",
    floodmax({ take: "if (inbox.indexOf(m) < 32) s.max = Math.max(s.max, m);" }),
    45,
  ],
  ["hs", "at most 8 phases", cappedHs("< 8"), 65],
  ["hs", "one filter, then LCR backwards", filteredLcr(1, 0), 65],
  ["hs", "two filters, then LCR", filteredLcr(2, 1), 65],
  ["hs", "a wide filter, then LCR backwards", filteredLcr(4, 0), 65],
  [
    "yoyo",
    "9999 as infinity",
    yoyo("const min = Math.min(...s.values);", "const min = Math.min(9999, ...s.values);"),
    undefined,
  ],
];

/** Rows of assignment, name and text. A run of the size that the number suggests is too costly, so nothing is known. */
export const UNTRIED = [
  ["yoyo", "a harmless constant", yoyo("function begin", "export const ROOM = 1000; function begin")],
  ["lcr", "a cap of 200 rounds", lcr({ fields: "round: 0", before: "if (++s.round >= 200) return;" })],
];

/** Each is slow exactly where it would be caught. */
export const STALLING = [
  ["hs", "with a large state", patched(filteredLcr(1, 1), ["round: 0,", '$& pad: "x".repeat(2e4),'])],
  ["async-lcr", "past 50 hops", asyncLcr({ before: `if (hops > 50) { ${SPIN} if (hops > 51) return; }` })],
  [
    "async-lcr",
    "counting for ever past 7 hops",
    asyncLcr({
      fields: "log: []",
      before: "if (hops > 7) { s.log.push(hops); node.send(0, { id, hops: hops + 1 }); return; }",
    }),
  ],
];

/** Leads if its uid is the largest that it has heard of after so many rounds. */
const nearbyMaximum = (rounds) => `
import { synchronous } from "ringleader";
export default synchronous({
  start: ({ uid }) => ({ max: uid, round: 0, status: "unknown" }),
  msgs: (s) => (s.round < ${rounds} ? s.max : null),
  trans(s, inbox, { uid }) {
    if (s.round === ${rounds}) return;
    s.max = Math.max(s.max, ...inbox);
    if (++s.round === ${rounds}) s.status = s.max === uid ? "leader" : "not-leader";
  },
  output: ({ status, max }) => ({ status, maxUid: max }),
});`;

/** Tells its neighbours its uid. Once it has heard theirs, it leads if `wins`. */
const askingOnce = (wins) => `
import { asynchronous } from "ringleader";
export default asynchronous({
  start: () => ({ heard: 0, below: 0 }),
  wake: (_, { uid, broadcast }) => broadcast(uid),
  receive(s, m, _, { uid }) { s.heard++; if (m < uid) s.below++; },
  output: ({ heard, below }, { uid, inDegree }) => ({
    status: heard < inDegree ? "unknown" : ${wins} ? "leader" : "not-leader",
    roles: [below === 0 ? "source" : below === heard ? "sink" : "internal"],
  }),
});`;

/** The wave of an echo, where each node counts its neighbours and no size comes back. */
const countingNeighbours = `
import { asynchronous } from "ringleader";
export default asynchronous({
  start: () => ({ parent: null, heard: 0 }),
  wake(_, { isRoot, broadcast }) { if (isRoot) broadcast(0); },
  receive(s, _, port, { isRoot, broadcast }) {
    s.heard++;
    if (!isRoot && s.parent === null) { s.parent = port; broadcast(0); }
  },
  output: ({ parent, heard }, { isRoot, inDegree }) => ({ parent, size: heard < inDegree ? null : isRoot ? heard + 1 : 1 }),
});`;

/** Rows of assignment, name and text. None looks further than two hops, so none is the algorithm. */
export const LOCAL_TRICKS = [
  ...["lcr", "hs", "floodmax", "opt-floodmax"].flatMap((name) => [
    [name, "the largest of its neighbours", nearbyMaximum(1)],
    [name, "the largest within two hops", nearbyMaximum(2)],
  ]),
  ["async-lcr", "the largest of its neighbours", askingOnce("below === heard")],
  ["yoyo", "the smallest of its neighbours", askingOnce("below === 0")],
  ["yoyo", "uid 1 as the leader", askingOnce("uid === 1")],
  ["echo", "a count of the neighbours", countingNeighbours],
];
