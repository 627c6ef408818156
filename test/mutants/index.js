import { fileURLToPath } from "node:url";
import { ALGORITHMS } from "./algorithms.js";
import { PROTOCOLS } from "./protocols.js";

const STATUS = "the output has a status";
const ONE_LEADER = "at most one leader";
const FINAL = "a decision is final";
const SILENT = "nothing is sent in the horizon's last two rounds";
const LARGEST = "the largest uid leads";
const LARGEST_IN_TIME = "the largest uid leads by round 2n";
const LCR_MESSAGES = "at most n(n+1)/2 + n messages";
const NOT_PAST = "no uid gets past a larger one";
const DISTANCE = "after round r, maxUid is the largest uid within distance r";
const SOURCES_FALL = "the number of sources falls in each iteration until it is one";
const ACYCLIC = "the orientation is acyclic in each iteration";

/** With two nodes the diameter is 1, so a bug in later rounds needs three. */
const FLOODING = [
  ["floodmax/misspelt-status", 2, [STATUS]],
  ["floodmax/one-round-short", 3, [ONE_LEADER, LARGEST]],
  ["floodmax/one-round-late", 2, ["all decide by round diam", LARGEST]],
  ["floodmax/decides-every-round", 3, [ONE_LEADER, FINAL]],
  ["floodmax/last-port-only", 3, [DISTANCE], "relabelled"],
  ["floodmax/sorts-as-text", 2, [DISTANCE, LARGEST], "relabelled"],
  ["floodmax/never-stops-sending", 2, ["at most diam·|E| messages", SILENT]],
];

const ROWS = {
  ...ALGORITHMS,
  ...PROTOCOLS,
  lcr: [
    ["lcr/bare-status", 1, [STATUS]],
    ["lcr/any-larger-elects", 2, [ONE_LEADER, LARGEST_IN_TIME]],
    ["lcr/forgets-status", 1, [FINAL, LARGEST_IN_TIME]],
    [
      "lcr/elects-smallest",
      2,
      [LARGEST_IN_TIME, "after r < n rounds, the largest uid is r hops on", NOT_PAST],
    ],
    // n² first passes the bound at 16 > 14.
    ["lcr/forwards-everything", 4, [LCR_MESSAGES]],
    ["lcr/leader-keeps-forwarding", 1, [LCR_MESSAGES, SILENT, "done in n rounds"]],
    ["lcr/uid-zero-is-nothing", 1, [LARGEST_IN_TIME], "relabelled"],
    ["lcr/compares-as-text", 2, [LARGEST_IN_TIME], "relabelled"],
  ],
  hs: [
    ["hs/bare-status", 2, [STATUS]],
    // On 1,3,2,4 both 3 and 4 beat their neighbours.
    ["hs/first-phase-elects", 4, [ONE_LEADER]],
    ["hs/forgets-status", 2, [FINAL, "the largest uid leads by round 6n"]],
    ["hs/one-reply-for-both", 3, ["a node in phase l + 1 has the largest uid within distance 2^l"]],
    [
      "hs/leader-keeps-probing",
      2,
      ["at most 8n(1 + ⌈log₂ n⌉) + n messages", SILENT, "done in 2(2^⌈log₂ n⌉ - 1) + n rounds"],
    ],
  ],
  "async-lcr": [
    ["async-lcr/leader-flag", 1, [STATUS]],
    ["async-lcr/any-larger-elects", 2, [ONE_LEADER, LARGEST]],
    ["async-lcr/concedes-to-smaller", 2, [FINAL]],
    ["async-lcr/leader-keeps-forwarding", 1, ["terminates", LCR_MESSAGES]],
    ["async-lcr/forwards-everything", 2, [NOT_PAST]],
    ["async-lcr/forwards-everything", 4, [LCR_MESSAGES]],
  ],
  "async-flood": [
    ["async-flood/starts-at-zero", 1, ["best is a uid, no less than the node's own"]],
    ["async-flood/last-one-wins", 2, ["best never falls"]],
    // On 1-2 1-3, if node 1 hears from 2 first.
    ["async-flood/relays-once", 3, ["every node learns the largest uid"]],
    ["async-flood/echoes-equal", 2, ["terminates", "at most n·|E| messages"]],
  ],
  floodmax: [...FLOODING, ["floodmax/counts-from-one", 2, ["each node's counter is the round"]]],
  "opt-floodmax": [
    ...FLOODING,
    ["opt-floodmax/flag-never-cleared", 3, ["a node sends only in round 1 or after its maxUid grew"]],
    [
      "opt-floodmax/compares-after-update",
      3,
      [DISTANCE, "simulates FloodMax", "a node ahead of an out-neighbour has newInfo"],
    ],
  ],
  "opt-floodmax-proof": [
    // On two nodes the only round that sends is the last, after which the guard is off.
    ["opt-floodmax/compares-after-update", 3, ["it is inductive with that invariant while round < diam"]],
  ],
  yoyo: [
    ["yoyo/no-status", 1, [STATUS]],
    // It takes a node other than the smallest with two out-links, as on 1-3 2-3 2-4.
    ["yoyo/drops-early-values", 4, ["all decide"]],
    ["yoyo/retired-nodes-lead", 2, [ONE_LEADER, "the smallest uid leads"]],
    // Two sources, and so a second iteration, first appear on 1-3 2-3.
    ["yoyo/sources-claim-early", 3, [ONE_LEADER, FINAL]],
    ["yoyo/newest-role-first", 3, ["no sink becomes a source"]],
    ["yoyo/set-up-counted", 3, ["of several sources, one is lost in each iteration", SOURCES_FALL]],
    [
      "yoyo/endless-announcement",
      2,
      ["terminates", "at most 4m(n+1) messages", "2 messages a live link an iteration, one each way"],
    ],
    ["yoyo/directions-as-roles", 2, ["the output lists roles"]],
    [
      "yoyo/elects-largest",
      2,
      [
        "the smallest uid leads",
        "the first roles follow the uids",
        "the last iteration's only source is the smallest uid",
      ],
    ],
    ["yoyo/hello-names-port", 2, ["all decide", ACYCLIC]],
    ["yoyo/cyclic-set-up", 3, [ACYCLIC]],
    // On 1-4 2-3 2-4 3-4, sources 1 and 2 become 1 and 3.
    ["yoyo/lazy-pruning", 4, ["no internal node becomes a source", SOURCES_FALL]],
  ],
};

/**
 * Each of `properties`, checked alone, first fails on `nodes` nodes: a figure reasoned from the bug, not read off
 * the checker. With `relabelled`, it fails there only with other uids or port numbers.
 */
export const MUTANTS = Object.entries(ROWS).flatMap(([spec, rows]) =>
  rows.map(([name, nodes, properties, relabelled]) => ({
    spec,
    file: fileURLToPath(new URL(`${name}.ts`, import.meta.url)),
    properties,
    nodes,
    relabelled: relabelled !== undefined,
  })),
);
