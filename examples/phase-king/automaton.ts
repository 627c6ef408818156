// Berman and Garay's phase king: consensus in f + 1 phases of two rounds, for n > 4f. First all exchange their
// values and take the majority. Then node k, the king of phase k, imposes its own on those whose majority was narrow.
import { synchronous } from "ringleader";

type Bit = 0 | 1;
type State = { value: Bit; isSure: boolean; phase: number; round: "exchange" | "king" };

export const phaseKing = (f: number) =>
  synchronous<State, Bit, { decision: Bit | null }>({
    start: ({ input }) => ({ value: input ? 1 : 0, isSure: false, phase: 1, round: "exchange" }),
    msgs: ({ value, phase, round }, _, { uid }) =>
      phase <= f + 1 && (round === "exchange" || uid === phase) ? value : null,
    trans({ value, isSure, phase, round }, inbox, { n, uid, senders }) {
      if (phase > f + 1) return;
      // Silence counts as 0.
      if (round === "exchange") {
        const ones = [value, ...inbox].filter((bit) => bit === 1).length;
        return {
          value: ones > n / 2 ? 1 : 0,
          isSure: Math.max(ones, n - ones) > n / 2 + f,
          phase,
          round: "king",
        };
      }
      const kings = uid === phase ? value : (inbox[senders.indexOf(phase)] ?? 0);
      return { value: isSure ? value : kings, isSure: false, phase: phase + 1, round: "exchange" };
    },
    output: ({ value, phase }) => ({ decision: phase > f + 1 ? value : null }),
  });
