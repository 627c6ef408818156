// Only node 1 has a coin, and the others fall back on fixed values. The adversary keeps those two apart for ever.
import { benOr } from "./automaton.ts";
import original from "./spec.ts";

export default {
  ...original,
  name: "ben-or-one-coin",
  automaton: benOr(({ uid, flip }) => (uid === 1 ? flip([0, 1], "its next value") : uid === 2 ? 0 : 1)),
};
