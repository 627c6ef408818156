// Node 1 has the same messages on its ports in both networks, so what is known of the first could be misused.
import { asynchronous, atMostOne, check, everyNode, everyNodeStep, given, spec } from "ringleader";
import { expect, test } from "vitest";

const scope = given({ name: "a path and a triangle", networks: ["1-2 1-3", "1-2 1-3 2-3"] });

/** Node 1 answers node 2's "first" by prompting node 3. That sends "second" when prompted, or at once if `isHasty`. */
const prompting = (isHasty) =>
  asynchronous({
    start: () => ({ heard: [] }),
    wake(_, node) {
      if (node.uid === 2) node.send(0, "first");
      if (node.uid === 3 && isHasty(node)) node.send(0, "second");
    },
    receive(state, message, _, node) {
      state.heard.push(message);
      if (message === "first") node.send(1, "prompt");
      if (message === "prompt" && !isHasty(node)) node.send(0, "second");
    },
    output: ({ heard }) => ({ heard }),
  });

async function outcome(automaton, property) {
  const { properties } = await check(spec({ name: "test", automaton, scope, properties: [property] }));
  return [properties[0].verdict, properties[0].counterexample?.links];
}

test("an order that one network forces is not assumed of the next", async () => {
  const inOrder = everyNode("p", ({ output }) => output.heard[0] !== "second");
  expect(
    await outcome(
      prompting(() => false),
      inOrder,
    ),
  ).toEqual(["holds", undefined]);
  expect(
    await outcome(
      prompting(({ inDegree }) => inDegree === 2),
      inOrder,
    ),
  ).toEqual(["violated", 3]);
});

const isOdd = ({ output, network }) => output.heard.includes("first") && network.links === 3;

test.each([
  ["everyNode", everyNode("p", (node) => !isOdd(node))],
  ["everyNodeStep", everyNodeStep("p", (_, after) => !isOdd(after))],
  ["atMostOne", atMostOne("p", (node) => node.uid === 2 || isOdd(node))],
])("%s is asked again on each network if it ever reads it", async (_, property) => {
  expect(
    await outcome(
      prompting(() => false),
      property,
    ),
  ).toEqual(["violated", 3]);
});
