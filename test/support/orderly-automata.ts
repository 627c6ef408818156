import fc from "fast-check";
import { asynchronous } from "../../src/api/index.ts";
import { sum, upTo } from "../naive/data.ts";
import { hash } from "./hash.ts";
import { unwatched } from "./unwatched.ts";

// Automata in which order hardly matters, so that the reductions get far with them. A node counts what it has taken
// from each port, and sends each of a fixed list of messages once the counts are high enough. Rare quirks spoil that.

const oneOf = fc.constantFrom;
const QUIRKS = ["remembers", "lies", "withholds", "adds", "chooses", "throws"];

export function randomOrderly(fixed = {}) {
  return fc
    .record({
      seed: fc.nat(1e6),
      /** The most messages on a channel. */
      length: oneOf(1, 2, 2, 3),
      quirk: oneOf(undefined, undefined, undefined, ...QUIRKS),
      rarity: oneOf(3, 8, 20),
      /** The smallest uid starts a ball, which is passed on for ever. */
      rallies: fc.constant(false),
    })
    .map((recipe) => ({ ...recipe, ...fixed }));
}

export function buildOrderly({ seed, length, quirk, rarity, rallies }, uids) {
  function isDue(taken, roll) {
    const some = (salt) => taken[hash(roll, salt) % taken.length] ?? 0;
    // The sum and the maximum can be reached in several ways, which is what lowers a need.
    const ways = [1, 1, sum(taken), sum(taken), sum(taken) - 1, some(0), Math.min(some(0), some(1))];
    return ways[roll % ways.length] > 0;
  }

  function act(state, node, event) {
    const odd = hash(seed, node.uid, state.taken, event) % rarity === 0 ? quirk : undefined;
    if (odd === "throws") throw new Error("planted");
    if (odd === "remembers" || (odd === "chooses" && node.choose([true, false]))) state.marked = true;
    if (odd === "withholds") return;
    for (const port of upTo(node.outDegree)) {
      const roll = () => hash(seed, node.uid, port, state.sent[port]);
      const count = hash(seed, node.uid, port) % (length + 1);
      while (state.sent[port] < count && isDue(state.taken, roll())) {
        node.send(port, odd === "lies" ? 1 : 0);
        state.sent[port]++;
      }
    }
    if (odd === "adds" && node.outDegree > 0 && sum(state.taken) < 3) node.send(0, 0);
  }

  const handlers = {
    start: ({ inDegree, outDegree }) => ({
      taken: Array(inDegree).fill(0),
      sent: Array(outDegree).fill(0),
      marked: false,
    }),
    wake(state, node) {
      if (rallies && node.uid === Math.min(...uids) && node.outDegree > 0) node.send(0, "ball");
      act(state, node, "wake");
    },
    receive(state, message, port, node) {
      if (message === "ball") return node.send(port % node.outDegree, message);
      state.taken[port]++;
      if (message === 1) state.marked = true;
      act(state, node, port);
    },
    // Most steps leave it as it is.
    output: ({ taken, marked }, { uid }) => ({ lit: hash(seed, uid, taken, marked) % 3 === 0 }),
  };
  // Watching their variables would take longer than searches this small.
  const hidden = Object.entries(handlers).map(([name, handler]) => [name, unwatched(handler)]);
  return asynchronous(Object.fromEntries(hidden));
}
