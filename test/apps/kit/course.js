/** An instructor's own assignment. All that students must not get has "secret" in it. */
export const COURSE = {
  "relay.ts": `import { synchronous } from "ringleader";
    export default synchronous({
      start: ({ uid }) => ({ max: uid, secretNews: true }),
      msgs: ({ max, secretNews }) => (secretNews ? max : null),
      trans: ({ max }, [seen]) => ({ max: Math.max(max, seen ?? max), secretNews: seen !== null && seen > max }),
      output: ({ max }) => ({ max }),
    });`,
  "task.ts": `import { assignment, atEnd, everyNode, maxMessages, rings, spec, terminates } from "ringleader";
    import { match } from "ts-pattern";
    import automaton from "./relay.ts";
    const NAMES = { bound: "the SECRET bound" };
    const secretSquare = (n) => n * n;
    const cache = new Map();
    function largest([first, ...rest]) {
      // A secret comment.
      return rest.length === 0 ? first : Math.max(first, largest(rest));
    }
    const helpers = { same(automaton, b) { return cache && match(automaton).with(b, () => true).otherwise(() => false); } };
    export default assignment({
      spec: spec({
        name: "largest",
        automaton,
        scope: rings({ maxNodes: 3 }),
        properties: [
          atEnd("all learn the largest", ({ outputs, network }) =>
            outputs.every(({ max }) => helpers.same(max, largest(network.uids), (automaton) => automaton))),
          terminates(),
          maxMessages(NAMES.bound, ({ n }) => secretSquare(n)),
        ],
        proof: [everyNode("a secret lemma", ({ state }) => state.secretNews !== null)],
      }),
      points: { "all learn the largest": 7, [NAMES.bound]: 2 },
      hidden: [NAMES.bound],
      partial: { [NAMES.bound]: 0.5 },
      randomNodes: 4,
    });`,
  "starter.ts": `import { synchronous } from "ringleader";
    export default synchronous({ start: () => 0, msgs: () => null, trans() {}, output: (max) => ({ max }) });`,
  "handout.md": "# The largest uid\n",
};
