// Machines that are written as actions, against SPIN's pan, and against `next` where nothing can be learned.
import { here, inTurn, oursWith, printTable } from "./measure.js";
import { spinModel } from "./spin.js";

const model = (name, env) => () => oursWith({ env }, "check", here(`specs/${name}.ts`), "--workers", "1");

export function machines() {
  const pan = (file, defines, bits) => spinModel(file, defines, bits).pan;
  const pairs = [
    [
      "two-phase commit, 8 managers",
      () => pan("two-phase.pml", "-DN=8", 22),
      model("two-phase-actions", { MANAGERS: 8 }),
    ],
    [
      "the bakery, 3 processes, 5 entries",
      () => pan("bakery.pml", "-DE=5", 24),
      model("bakery", { ENTRIES: 5 }),
    ],
    [
      "Paxos with one Set, 4 acceptors, 3 ballots",
      () => pan("paxos-set.pml", "-DA=4 -DB=3", 25),
      model("paxos-set", { ACCEPTORS: 4, BALLOTS: 3 }),
    ],
    [
      "every action reads all, against next",
      () => model("checksum", { CELLS: 9, FORM: "next" }),
      model("checksum", { CELLS: 9 }),
    ],
  ];
  const rows = pairs.map(([title, build, run]) => {
    const [peer, own] = inTurn([build(), run]);
    if (peer.states !== own.states) throw new Error(`${title}: the counts differ`);
    const figures = [peer.cpu, own.cpu, own.cpu / peer.cpu].map((each) => each.toFixed(2));
    return [title, own.states, ...figures, Math.round(own.bytes / 2 ** 20)];
  });
  printTable("Machines as actions (CPU seconds)", [
    ["model", "states", "peer", "ours", "ratio", "peak MB"],
    ...rows,
  ]);
}
