// The model of spin/paxos-set.pml: Paxos with one Set of all the messages ever sent. Set its size with ACCEPTORS and BALLOTS.
import { invariant, machine, spec } from "ringleader";

const upTo = (count: number) => Array.from({ length: count }, (_, i) => i);
const acceptors = upTo(Number(process.env.ACCEPTORS ?? 3));
const ballots = upTo(Number(process.env.BALLOTS ?? 2));
const NONE = -1;

interface State {
  sent: Set<string>;
  acceptors: { promised: number; voted: number }[];
  /** A leader's own value is its ballot. It adopts that of the highest vote that it hears of. */
  leaders: { heard: boolean[]; highest: number; value: number }[];
}

type Pair = { a: number; b: number };
const pairs = acceptors.flatMap((a) => ballots.map((b) => ({ a, b })));
const promises = pairs.flatMap((pair) => [NONE, ...upTo(pair.b)].map((voted) => ({ ...pair, voted })));
const isMajority = (count: number) => 2 * count > acceptors.length;

const automaton = machine<State>({
  start: () => [
    {
      sent: new Set(),
      acceptors: acceptors.map(() => ({ promised: NONE, voted: NONE })),
      leaders: ballots.map(() => ({ heard: acceptors.map(() => false), highest: NONE, value: NONE })),
    },
  ],
  actions: {
    prepare: {
      each: ballots,
      when: (s, b) => !s.sent.has(`prepare ${b}`),
      run(s, b) {
        s.sent.add(`prepare ${b}`);
      },
    },
    promise: {
      each: pairs,
      when: (s, { a, b }: Pair) => s.sent.has(`prepare ${b}`) && s.acceptors[a].promised < b,
      run(s, { a, b }: Pair) {
        s.acceptors[a].promised = b;
        s.sent.add(`promise ${a} ${b} ${s.acceptors[a].voted}`);
      },
    },
    hear: {
      each: promises,
      when: (s, { a, b, voted }: Pair & { voted: number }) =>
        s.sent.has(`promise ${a} ${b} ${voted}`) && s.leaders[b].value === NONE && !s.leaders[b].heard[a],
      run(s, { a, b, voted }: Pair & { voted: number }) {
        s.leaders[b].heard[a] = true;
        s.leaders[b].highest = Math.max(s.leaders[b].highest, voted);
      },
    },
    propose: {
      each: ballots,
      when: (s, b) => s.leaders[b].value === NONE && isMajority(s.leaders[b].heard.filter(Boolean).length),
      run(s, b) {
        const { highest } = s.leaders[b];
        s.leaders[b].value = highest === NONE ? b : s.leaders[highest].value;
        s.sent.add(`accept ${b}`);
      },
    },
    vote: {
      each: pairs,
      when: (s, { a, b }: Pair) =>
        s.sent.has(`accept ${b}`) && s.acceptors[a].promised <= b && s.acceptors[a].voted < b,
      run(s, { a, b }: Pair) {
        s.acceptors[a] = { promised: b, voted: b };
        s.sent.add(`voted ${a} ${b}`);
      },
    },
  },
});

export default spec({
  name: "paxos-set",
  automaton,
  properties: [
    invariant("agreement", ({ state: { sent, leaders } }) => {
      const chosen = ballots.filter((b) =>
        isMajority(acceptors.filter((a) => sent.has(`voted ${a} ${b}`)).length),
      );
      return chosen.every((b) => leaders[b].value === leaders[chosen[0]].value);
    }),
  ],
});
