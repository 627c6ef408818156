import { almostSurely, cluster, eventually, falseClaim, invariant, spec } from "ringleader";
import benOr from "./automaton.ts";

const allDecide = ({ outputs }: { outputs: readonly unknown[] }) => !outputs.includes(null);

export default spec({
  name: "ben-or",
  automaton: benOr,
  scope: cluster(3),
  knows: ["input"],
  inputs: [0, 1],
  until: allDecide,
  properties: [
    invariant("agreement", ({ outputs }) => !(outputs.includes(0) && outputs.includes(1))),
    almostSurely("all decide", allDecide),
    // The coins may disagree for ever, though with probability 0.
    falseClaim(eventually("all decide in every run", allDecide)),
  ],
  draw: ({ state: { phase, value, proposal, decided } }) => ({
    label: `${phase}s ${phase === "report" ? value : proposal}${decided === null ? "" : `\ndecided ${decided}`}`,
  }),
  drawMessage: String,
});
