// One search, and sweeps, against SPIN on the same models.
import { cycle, descending, here, inTurn, megabytes, ours, printTable } from "./measure.js";
import { spinModel } from "./spin.js";

const lcr = (n, ...flags) =>
  ours("check", here("specs/lcr.ts"), "--ring", descending(n), "--workers", "1", ...flags);
const flood = (n, ...flags) =>
  ours("check", here("specs/flood.ts"), "--graph", cycle(n), "--workers", "1", ...flags);
const seconds = ({ cpu }) => cpu.toFixed(2);
const ratio = (own, peer) => (own.cpu / peer.cpu).toFixed(2);

export function unreduced() {
  const idle = lcr(2, "--no-reduction");
  const models = [
    ["LCR, 12 nodes", () => lcr(12, "--no-reduction"), "lcr.pml", "-DN=12", 22, "lcr-packed.pml"],
    ["LCR, 13 nodes", () => lcr(13, "--no-reduction"), "lcr.pml", "-DN=13", 24, "lcr-packed.pml"],
    ["flooding, ring of 6", () => flood(6, "--no-reduction"), "flood.pml", "-DN=6 -DRING", 22],
  ];
  const rows = models.map(([name, run, file, defines, bits, packedFile]) => {
    const peers = [file, packedFile].filter(Boolean).map((each) => spinModel(each, defines, bits).pan);
    const [own, pan, packed] = inTurn([run, ...peers], "cpu", 5);
    if ([pan, packed ?? pan].some(({ states }) => states !== own.states))
      throw new Error(`${name}: the counts differ`);
    const bytes = ((own.bytes - idle.bytes) / own.states).toFixed(1);
    return [
      name,
      own.states,
      seconds(own),
      seconds(pan),
      ratio(own, pan),
      packed ? seconds(packed) : "",
      packed ? ratio(own, packed) : "",
      bytes,
    ];
  });
  printTable("No reduction (CPU seconds)", [
    ["model", "states", "ours", "pan", "ratio", "packed pan", "ratio", "bytes a state"],
    ...rows,
  ]);
}

export function reduced() {
  const models = [
    ["LCR, 13 nodes", () => lcr(13), "lcr-por.pml", "-DN=13", 16],
    ["flooding, ring of 6", () => flood(6), "flood-por.pml", "-DN=6", 22],
  ];
  const rows = models.map(([name, run, file, defines, bits]) => {
    const [own, spin] = inTurn([run, spinModel(file, defines, bits, { reduced: true }).whole]);
    return [name, own.states, spin.states, seconds(own), seconds(spin), ratio(own, spin)];
  });
  printTable("With reduction (CPU seconds)", [
    ["model", "our states", "SPIN's", "ours", "generate, compile, run", "ratio"],
    ...rows,
  ]);
}

function grid(side) {
  const uids = Array.from({ length: side * side }, (_, i) => i + 1);
  const right = uids.filter((uid) => uid % side !== 0).map((uid) => `${uid}-${uid + 1}`);
  return [...right, ...uids.slice(0, -side).map((uid) => `${uid}-${uid + side}`)].join(" ");
}

export function sweeps() {
  const works = [
    ["yoyo, 6 nodes", "yoyo", "--nodes", "6"],
    ["yoyo, 10 by 10 grid", "yoyo", "--graph", grid(10)],
    ["floodmax, 5 nodes", "floodmax", "--nodes", "5"],
  ];
  const runs = works.map(
    ([, ...args]) =>
      () =>
        ours("check", ...args, "--workers", "1"),
  );
  const [pan, ...own] = inTurn([spinModel("lcr.pml", "-DN=13", 24).pan, ...runs]);
  const rows = own.map((run, i) => [works[i][0], run.instances, seconds(run), ratio(run, pan)]);
  printTable(`Sweeps on one worker, every property (pan on lcr.pml N=13: ${seconds(pan)} CPU seconds)`, [
    ["work", "instances", "CPU seconds", "ratio"],
    ...rows,
  ]);
}

export function threads() {
  const works = [
    ["lcr, 10 nodes", "lcr", "--nodes", "10"],
    ["floodmax, 5 nodes", "floodmax", "--nodes", "5"],
    ["yoyo, 6 nodes", "yoyo", "--nodes", "6"],
  ];
  const rows = works.map(([name, ...args]) => {
    const [one, two] = inTurn(
      ["1", "2"].map((workers) => () => ours("check", ...args, "--workers", workers)),
      "wall",
    );
    return [name, one.wall.toFixed(2), two.wall.toFixed(2), (one.wall / two.wall).toFixed(2)];
  });
  printTable("Two workers against one (wall seconds)", [["work", "one", "two", "speed-up"], ...rows]);
}

export function memory() {
  const sweep = (nodes) =>
    ours("check", "lcr", "--nodes", `${nodes}`, "--property", "at most one leader", "--workers", "2");
  const works = [
    ["one search: LCR, 15 nodes", () => lcr(15, "--no-reduction")],
    ["sweep: lcr, 10 nodes", () => sweep(10)],
    ["sweep: lcr, 11 nodes", () => sweep(11)],
  ];
  const rows = works.map(([name, work]) => {
    const run = work();
    return [name, run.instances, run.states, seconds(run), megabytes(run)];
  });
  printTable("Memory", [["work", "instances", "states", "CPU seconds", "peak MB"], ...rows]);
}
