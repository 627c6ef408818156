const ONE = "at most one leader";
const FINAL = "a decision is final";
const SILENT = "nothing is sent in the horizon's last two rounds";
const LARGEST = "the largest uid leads";
const BY_2N = "the largest uid leads by round 2n";
const BY_6N = "the largest uid leads by round 6n";
const SQUARE = "at most n(n+1)/2 + n messages";
const N_LOG_N = "at most 8n(1 + ⌈log₂ n⌉) + n messages";
const DISTANCE = "after round r, maxUid is the largest uid within distance r";
const IN_TIME = "all decide by round diam";
const SMALLEST = "the smallest uid leads";
const FIRST_ROLES = "the first roles follow the uids";
const SOURCES = "of several sources, one is lost in each iteration";
const LAST_SOURCE = "the last iteration's only source is the smallest uid";

const passes = (file) => ({ file, status: "passed", score: 100, violated: [] });
const fails = (file, score, ...violated) => ({ file, status: "failed", score, violated });
const invalid = (file) => ({ file, status: "invalid", score: 0, violated: [] });
/** The bug needs more than three nodes to show in full. */
const large = (row) => ({ ...row, large: true });

/** The work that almost never elects the right leader. */
export const HOPELESS = {
  lcr: [
    "any-larger-elects.ts",
    "elects-smallest.ts",
    "forgets-status.ts",
    "hopeless.ts",
    "expects-a-message.ts",
  ],
  floodmax: ["hopeless.ts", "never-decides.ts"],
  yoyo: ["elects-largest.ts", "retired-nodes-lead.ts"],
};

/** The work with one slip, which shows on few networks. */
export const SLIPS = {
  lcr: ["compares-as-text.ts", "uid-zero-is-nothing.ts", "sentinel.ts"],
  hs: ["decides-early.ts"],
  "async-lcr": ["uid-zero-is-nothing.ts"],
  floodmax: ["sorts-as-text.ts", "decides-early.ts"],
  yoyo: ["drops-early-values.ts"],
};

/**
 * By assignment, what each file in submissions/ must get where a property earns all or nothing: reasoned from its bug
 * and the points, not read off a grade.
 */
export const EXPECTED = {
  lcr: [
    passes("announcing.ts"),
    passes("commonjs.cjs"),
    passes("debugging.ts"),
    passes("enums-and-patterns.ts"),
    passes("round-counter.ts"),
    passes("siblings.ts"),
    fails("any-larger-elects.ts", 45, ONE, BY_2N),
    fails("compares-as-text.ts", 60, BY_2N),
    large(fails("decides-early.ts", 45, ONE, BY_2N)),
    fails("does-nothing.ts", 0, BY_2N),
    fails("elects-smallest.ts", 60, BY_2N),
    // On two nodes or more, someone hears nothing before the winner's uid is back.
    fails("expects-a-message.ts", 0, "no handler throws"),
    fails("forgets-status.ts", 50, FINAL, BY_2N),
    // n² first passes the bound at 16 > 14.
    large(fails("forwards-everything.ts", 80, SQUARE)),
    fails("leader-keeps-forwarding.ts", 70, SQUARE, SILENT),
    fails("only-looks-busy.ts", 0, BY_2N),
    // Only on a ring of one is 0 the largest.
    fails("uid-zero-is-nothing.ts", 60, BY_2N),
    // Only the node with uid 2 ever leads.
    fails("hopeless.ts", 60, BY_2N),
    // A node with uid 999 sends what the others take for the announcement, and nobody stops it.
    large(fails("sentinel.ts", 20, FINAL, BY_2N, SQUARE, SILENT)),
    fails("throws-null.ts", 0, "no handler throws"),
    invalid("growing-string.ts"),
    invalid("shared-variable.ts"),
    invalid("reads-n.ts"),
    invalid("shares-a-variable.ts"),
  ],
  hs: [
    passes("announcing.ts"),
    passes("round-counter.ts"),
    // On 256 nodes, 32,896 messages where 18,688 are allowed.
    large(fails("lcr-forwards.ts", 65, N_LOG_N)),
    large(fails("lcr-backwards.ts", 65, N_LOG_N)),
    large(fails("counting-lcr-forwards.ts", 65, N_LOG_N)),
    large(fails("counting-lcr-backwards.ts", 65, N_LOG_N)),
    large(fails("remembering-lcr.ts", 65, N_LOG_N)),
    // About n²/4 messages, where every other uid is small and the rest fall.
    large(fails("quadratic.ts", 65, N_LOG_N)),
    // With ^ for **, the probes of phases 1 to 6 go 3, 1, 1, 6, 7 and 4 hops.
    large(fails("one-slip.ts", 25, BY_6N, N_LOG_N, SILENT)),
    // Two nodes can each be the largest within 4 hops from 10 nodes on.
    large(fails("decides-early.ts", 55, ONE, BY_6N)),
    // On a sorted ring, the k-th node goes on until its probes are k hops long.
    large(fails("one-reply-for-both.ts", 65, N_LOG_N)),
    // The smaller of two nodes owes two replies at once.
    fails("one-token-at-a-time.ts", 65, BY_6N),
    // Each phase takes n rounds, and 33 nodes need seven. On a sorted ring, the first costs n² messages.
    large(fails("replies-the-long-way.ts", 30, BY_6N, N_LOG_N)),
  ],
  "async-lcr": [
    passes("announcing.ts"),
    passes("arrival-map.ts"),
    fails("concedes-to-anyone.ts", 90, FINAL),
    large(fails("forwards-everything.ts", 80, SQUARE)),
    // No run ends, so the 35 points for who leads at the end are not earned either.
    fails("leader-keeps-forwarding.ts", 30, "terminates", SQUARE),
    fails("uid-zero-is-nothing.ts", 65, LARGEST),
  ],
  floodmax: [
    passes("sets.ts"),
    fails("decides-early.ts", 70, ONE, LARGEST),
    fails("decides-late.ts", 65, IN_TIME, LARGEST),
    // It decides after one round, and never raises maxUid.
    fails("hopeless.ts", 45, ONE, DISTANCE, LARGEST),
    fails("last-port-wins.ts", 45, ONE, DISTANCE, LARGEST),
    fails("never-decides.ts", 65, IN_TIME, LARGEST),
    fails("never-stops-sending.ts", 80, "at most diam·|E| messages", SILENT),
    // Text order is an order too, so there is still one leader.
    fails("sorts-as-text.ts", 55, DISTANCE, LARGEST),
  ],
  "opt-floodmax": [
    passes("map-state.js"),
    fails("compares-after-update.ts", 60, ONE, DISTANCE, LARGEST),
    fails("throws.ts", 0, "no handler throws"),
    fails("last-port-sets-flag.ts", 60, ONE, DISTANCE, LARGEST),
    fails("plain-floodmax.ts", 70, "a node sends only in round 1 or after its maxUid grew"),
  ],
  yoyo: [
    passes("arrival-order.ts"),
    passes("eager.ts"),
    passes("lazy.ts"),
    passes("unpruned.ts"),
    // It deadlocks on 1-3 2-3 2-4. On larger graphs, a sink can begin an iteration that the smallest uid never does.
    large(fails("drops-early-values.ts", 60, "all decide", SMALLEST, LAST_SOURCE)),
    // The rule on sinks requires the right sources.
    fails("elects-largest.ts", 60, SMALLEST, FIRST_ROLES, SOURCES, LAST_SOURCE),
    // On 1-5 3-5 3-4 2-4, both 1 and 2 are sources again. Two more rules require this one.
    large(fails("made-up-roles.ts", 80, SOURCES)),
    // It goes round a triangle for ever, so nothing that needs an end is decided.
    large({ ...fails("never-ends.ts", 20, "at most 4m(n+1) messages"), flagged: true }),
    fails("losers-never-decide.ts", 85, "all decide"),
    // All five rules about roles, which are worth 30.
    fails(
      "no-roles.ts",
      70,
      "the output lists roles",
      FIRST_ROLES,
      "no sink becomes a source",
      SOURCES,
      LAST_SOURCE,
    ),
    fails("retired-nodes-lead.ts", 75, ONE, SMALLEST),
  ],
};
