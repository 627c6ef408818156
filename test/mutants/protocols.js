// The rows of index.js for the assignments that are not about electing by uid.

/** A `reachable` fails for want of a run, so it has no counterexample. */
const NO_RUN = undefined;

export const PROTOCOLS = {
  echo: [
    ["echo/no-size", 1, ["the output has a parent and a size"]],
    ["echo/hides-parent", 2, ["the parent is the first port heard from", "the parents form a spanning tree"]],
    ["echo/silent-root", 2, ["the wave is passed on at once", "the root learns n"]],
    ["echo/size-at-once", 2, ["a size is that of a finished subtree"]],
    ["echo/bounces", 2, ["terminates", "at most 4m messages"]],
  ],
  floodset: [
    [
      "floodset/no-known",
      2,
      [
        "the output has known values and a decision",
        "known values spread in each round",
        "the living decide by round 3",
      ],
    ],
    ["floodset/decides-at-once", 2, ["agreement", "a decision is final"]],
    ["floodset/always-zero", 2, ["validity", "it works while nobody has crashed"]],
    ["floodset/never-stops-sending", 2, ["at most 3n(n-1) messages"]],
  ],
  "ricart-agrawala": [
    ["ricart-agrawala/no-ticket", 2, ["a node asks, enters and leaves"]],
    [
      "ricart-agrawala/asks-quietly",
      2,
      ["a request goes to all the others", "every request is served", "a lone request is served"],
    ],
    ["ricart-agrawala/asks-quietly", NO_RUN, ["three nodes can wait at once", "nodes can enter again"]],
    ["ricart-agrawala/never-defers", 2, ["mutual exclusion", "the lowest ticket goes first"]],
    ["ricart-agrawala/replies-to-replies", 2, ["at most 2(n-1) messages a request"]],
  ],
  raft: [
    ["raft/no-vote", 3, ["the output has a role, a term and a vote"]],
    [
      "raft/forgets-vote",
      3,
      ["a server keeps to its term and its vote", "one leader a term", "a leader has a majority"],
    ],
    ["raft/stands-quietly", 3, ["the first candidate wins", "an unopposed candidate wins"]],
    [
      "raft/stands-quietly",
      NO_RUN,
      ["two candidates can stand in one term", "a crashed leader can be replaced"],
    ],
  ],
};
