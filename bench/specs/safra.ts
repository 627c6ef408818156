// Safra's detection of termination, on five nodes with FIFO channels. With BUG set, a node turns black when it sends,
// as in the older algorithm for instant messages, and not when it receives.
import { asynchronous, cluster, invariant, spec } from "ringleader";

const HAS_BUG = Boolean(process.env.BUG);
const SENDS = 2;

type Token = { sum: number; isBlack: boolean };
type State = {
  isActive: boolean;
  isBlack: boolean;
  /** Messages sent, less those received. */
  balance: number;
  sendsLeft: number;
  token: Token | null;
  hasDetected: boolean;
};

const worker = asynchronous<State, Token | "work", boolean>({
  start: ({ uid }) => ({
    isActive: uid === 1,
    isBlack: false,
    balance: 0,
    sendsLeft: SENDS,
    token: uid === 1 ? { sum: 0, isBlack: true } : null,
    hasDetected: false,
  }),
  actions: {
    delegate: {
      optional: true,
      when: (s) => s.isActive && s.sendsLeft > 0,
      run(s, { neighbours, choose, sendTo }) {
        s.sendsLeft--;
        s.balance++;
        s.isBlack ||= HAS_BUG;
        sendTo(choose(neighbours, "peer"), "work");
      },
    },
    finish: {
      when: (s) => s.isActive,
      run(s) {
        s.isActive = false;
      },
    },
    pass: {
      when: (s) => !s.isActive && s.token !== null,
      run(s, { uid, n, sendTo }) {
        const token = {
          sum: (s.token?.sum ?? 0) + s.balance,
          isBlack: s.isBlack || s.token?.isBlack === true,
        };
        [s.token, s.isBlack] = [null, false];
        if (uid > 1) sendTo(uid - 1, token);
        else if (token.isBlack || token.sum !== 0) sendTo(n, { sum: 0, isBlack: false });
        else s.hasDetected = true;
      },
    },
  },
  receive(s, message) {
    if (message !== "work") s.token = message;
    else Object.assign(s, { isActive: true, balance: s.balance - 1, isBlack: s.isBlack || !HAS_BUG });
  },
  output: ({ hasDetected }) => hasDetected,
});

export default spec({
  name: "safra",
  automaton: worker,
  scope: cluster(5),
  properties: [
    invariant(
      "what is detected has terminated",
      ({ states }) =>
        !states[0].hasDetected ||
        (states.every((s) => !s.isActive) && states.reduce((sum, s) => sum + s.balance, 0) === 0),
    ),
  ],
});
