// Lamport's bakery. A process takes a number above all that it sees, and waits for everyone with a lower one.
// Numbers have no bound, so each process enters only so many times.
import { machine } from "ringleader";

export interface State {
  choosing: boolean[];
  number: number[];
  pc: ("rest" | "scan" | "take" | "chosen" | "choosing?" | "number?" | "inside")[];
  /** Private to each process: whom it looks at, the highest number that it has seen, and its entries so far. */
  j: number[];
  max: number[];
  entries: number[];
}

export function bakery({ processes = 2, entries = 2, waitsForChoosing = true }) {
  const each = Array.from({ length: processes }, (_, i) => i);
  const all = <T>(value: T) => each.map(() => value);
  const look = waitsForChoosing ? "choosing?" : "number?";
  return machine<State>({
    start: () => [
      { choosing: all(false), number: all(0), pc: all("rest"), j: all(0), max: all(0), entries: all(0) },
    ],
    actions: {
      ask: {
        each,
        optional: true,
        when: (s, i) => s.pc[i] === "rest" && s.entries[i] < entries,
        run(s, i) {
          s.choosing[i] = true;
          s.pc[i] = "scan";
        },
      },
      scan: {
        each,
        when: (s, i) => s.pc[i] === "scan",
        run(s, i) {
          s.max[i] = Math.max(s.max[i], s.number[s.j[i]]);
          s.j[i] = (s.j[i] + 1) % processes;
          if (s.j[i] === 0) s.pc[i] = "take";
        },
      },
      take: {
        each,
        when: (s, i) => s.pc[i] === "take",
        run(s, i) {
          s.number[i] = s.max[i] + 1;
          s.max[i] = 0;
          s.pc[i] = "chosen";
        },
      },
      announce: {
        each,
        when: (s, i) => s.pc[i] === "chosen",
        run(s, i) {
          s.choosing[i] = false;
          s.pc[i] = look;
        },
      },
      awaitChoice: {
        each,
        when: (s, i) => s.pc[i] === "choosing?" && !s.choosing[s.j[i]],
        run(s, i) {
          s.pc[i] = "number?";
        },
      },
      awaitNumber: {
        each,
        when: (s, i) => s.pc[i] === "number?" && !isAhead(s, s.j[i], i),
        run(s, i) {
          s.j[i] = (s.j[i] + 1) % processes;
          s.pc[i] = s.j[i] === 0 ? "inside" : look;
        },
      },
      leave: {
        each,
        when: (s, i) => s.pc[i] === "inside",
        run(s, i) {
          s.number[i] = 0;
          s.entries[i]++;
          s.pc[i] = "rest";
        },
      },
    },
  });
}

function isAhead({ number }: State, j: number, i: number): boolean {
  return number[j] !== 0 && (number[j] < number[i] || (number[j] === number[i] && j < i));
}
