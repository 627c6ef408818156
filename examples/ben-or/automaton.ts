// Ben-Or's consensus for three nodes, one of which may be slow. In each phase a node hears itself and one other, and
// the adversary chooses which. Phases go in lockstep, so there are no round numbers, and finitely many states.
import { type ChoosingNode, synchronous } from "ringleader";

type Bit = 0 | 1;
type Vote = Bit | "?";
type State = { phase: "report" | "propose"; value: Bit; proposal: Vote; decided: Bit | null };

/** `toss` gives a node its next value when it has seen no proposal. */
export const benOr = (toss: (node: ChoosingNode) => Bit) =>
  synchronous<State, Vote, Bit | null>({
    start: ({ input }) => ({ phase: "report", value: input as Bit, proposal: "?", decided: null }),
    msgs: ({ phase, value, proposal }) => (phase === "report" ? value : proposal),
    trans(state, inbox, node) {
      const heard = node.choose(inbox, "the vote that it hears") as Vote;
      if (state.phase === "report")
        return { ...state, phase: "propose", proposal: heard === state.value ? heard : "?" };
      const proposals = [state.proposal, heard].filter((vote) => vote !== "?");
      const value = proposals[0] ?? toss(node);
      const decided = state.decided ?? (proposals.length === 2 ? value : null);
      return { phase: "report", value, proposal: "?", decided };
    },
    output: ({ decided }) => decided,
  });

export default benOr(({ flip }) => flip([0, 1], "its next value"));
