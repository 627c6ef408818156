// What a sweep remembers from one network must not hide anything on the next.

import fc from "fast-check";
import { expect, test } from "vitest";
import { asynchronous, check, costs, spec } from "../../../src/api/index.ts";
import { bySize, countsOf, exploreAll, verdictsOf } from "../../naive/check.ts";
import { costsOf } from "../../naive/costs.ts";
import { keyOf, sum, upTo } from "../../naive/data.ts";
import { explore } from "../../naive/explore.ts";
import { withRepeats } from "../../naive/networks.ts";
import { forRandom, roomFor } from "../../support/differential.ts";
import { hash } from "../../support/hash.ts";
import { buildPlace } from "../../support/random-networks.ts";
import { buildProperty } from "../../support/random-properties.ts";
import { small } from "../../support/small.ts";
import { unwatched } from "../../support/unwatched.ts";

const MAX_STATES = roomFor(1500);

const oneOf = fc.constantFrom;
const recipes = fc.record({
  seed: fc.nat(1e6),
  place: oneOf(
    { family: "graphs", maxNodes: 3 },
    { family: "digraphs", maxNodes: 3 },
    { family: "two-way rings", maxNodes: 3 },
    { family: "rings", maxNodes: 4 },
    { family: "trees", maxNodes: 3 },
  ),
  knows: oneOf([], [], ["n"], ["diam"], ["isRoot"]),
  uids: oneOf(undefined, undefined, undefined, "anonymous", "repeated"),
  /** One receipt in so many is remembered, which may make the order matter. */
  remembers: oneOf(2, 5, 1000),
});

/** A node sends at most once on a port: on waking, or after so many receipts. It ignores some messages. */
function automatonOf({ seed, knows, uids, remembers }) {
  const roll = (node, ...seen) =>
    hash(
      seed,
      uids === "anonymous" ? 0 : node.uid % 2,
      node.inDegree,
      ...knows.map((grant) => node[grant]),
      seen,
    );
  function act(node, taken) {
    for (const port of upTo(node.outDegree))
      if ([0, 0, 1, 1, 2][roll(node, port) % 5] === taken) node.send(port, roll(node, port, "message") % 3);
  }
  const handlers = {
    start: () => ({ taken: 0, last: null }),
    wake: (_, node) => act(node, 0),
    receive(state, message, port, node) {
      if (message === 0) return;
      if (roll(node, state.taken, port) % remembers === 0) state.last = port;
      act(node, ++state.taken);
    },
    output: ({ taken }) => ({ odd: taken % 2 }),
  };
  // Watching their variables would take longer than searches this small.
  const hidden = Object.entries(handlers).map(([name, handler]) => [name, unwatched(handler)]);
  return asynchronous(Object.fromEntries(hidden));
}

const ofNode = ({ index, awake, state }) => [index, awake, state];
const loads = ({ channels }) => channels.map(({ messages }) => messages);

/** What each form reads, and the occasions for it in a naive graph. */
const READERS = {
  everyNode: [ofNode, ({ vertices }) => vertices.flatMap(({ nodes }) => nodes.map((node) => [node]))],
  everyNodeStep: [
    (before, after) => [ofNode(before), ofNode(after)],
    ({ vertices }) =>
      vertices.flatMap(({ nodes, edges }) =>
        edges.map(({ to, moves: [{ index }] }) => [nodes[index], to.nodes[index]]),
      ),
  ],
  atEnd: [
    ({ states }) => states,
    ({ vertices }) => vertices.flatMap(({ ends, view }) => (ends ? [[view]] : [])),
  ],
  invariant: [
    (view) => [view.outputs, sum(view.outputs.map(({ odd }) => odd)) === 1 && loads(view)],
    ({ vertices }) => vertices.map(({ view }) => [view]),
  ],
};

/** The claims always hold, and note what they are shown. Relabelled networks are explored as the engine gave them. */
async function expectAllShown(model, run, networks) {
  // By their wiring, since a job that is started again makes its networks anew.
  const shown = new Map();
  const claims = Object.entries(READERS).map(([form, [read]]) => {
    const predicate = (...seen) => {
      const { network } = seen[0];
      const name = JSON.stringify(network.wiring);
      if (!shown.has(name)) shown.set(name, [network, new Set()]);
      shown.get(name)[1].add(keyOf([form, read(...seen)]));
      return true;
    };
    return buildProperty({ form, name: form, predicate: unwatched(predicate) });
  });
  const { verdict, properties } = await run(check, claims);
  expect(verdict).toBe("holds");
  expect(shown.size).toBeGreaterThanOrEqual(networks.length);
  for (const [{ uids, links, channels, root }, keys] of shown.values()) {
    const graph = explore(model, { uids, links, channels, root }, Infinity);
    const real = Object.entries(READERS).flatMap(([form, [read, occasions]]) =>
      occasions(graph).map((seen) => keyOf([form, read(...seen)])),
    );
    expect(real.filter((key) => !keys.has(key))).toEqual([]);
  }
  return properties[0].methods;
}

/** About the node states that the sweep comes to last, by when the most has been remembered. */
function lateClaims(graphs) {
  const ofState = ({ uid, awake, state }) => keyOf([uid, awake, state]);
  const nodes = graphs.flatMap(({ vertices }) => vertices.flatMap(({ nodes }) => nodes));
  const [first, second] = [...new Set(nodes.map(ofState))].slice(-2);
  const { diam } = graphs.at(-1).vertices[0].view.network;
  const isLate = (node) => node.state.taken > 0 && node.network.n > 2 && node.network.diam === diam;
  return [
    { form: "everyNode", predicate: (node) => ofState(node) !== second },
    { form: "everyNode", predicate: (node) => !isLate(node) },
    { form: "everyNodeStep", predicate: (_, after) => ofState(after) !== first },
    { form: "atMostOne", predicate: (node) => [first, second].includes(ofState(node)) },
    { form: "atMostOne", predicate: isLate },
  ].map((claim) => ({ ...claim, name: claim.form, predicate: unwatched(claim.predicate) }));
}

test("a reduced sweep agrees with the naive explorer on each of its networks", async () => {
  const methods = new Set();
  async function agrees(recipe) {
    const { scope, networks } = buildPlace(recipe.place);
    const { knows, uids, seed } = recipe;
    const model = { automaton: automatonOf(recipe), knows, environment: uids && { uids } };
    const run = (command, properties, options) =>
      command(spec({ name: "random", ...model, scope, properties }), options);
    const graphs = small(() =>
      exploreAll(model, uids === "repeated" ? networks.flatMap(withRepeats) : networks, MAX_STATES),
    );

    for (const method of await expectAllShown(model, run, networks)) methods.add(method);
    for (const claim of lateClaims(graphs)) {
      const [{ failures }] = verdictsOf(graphs, [claim], false);
      if (failures.length === 0) continue;
      const smallest = Math.min(...failures.map(({ network }) => network.uids.length));
      const { properties } = await run(check, [buildProperty(claim)]);
      expect(properties[0].counterexample?.nodes, claim.form).toBeLessThanOrEqual(smallest);
      const limited = await run(check, [buildProperty(claim)], { maxStates: 1 + (seed % 40) });
      expect(limited.verdict).toBe(limited.properties[0].counterexample ? "violated" : "inconclusive");
    }

    // With ties, the engine and the naive explorer meet the same instances different numbers of times.
    if (uids === "repeated") return;
    const totals = bySize(graphs).map((size) => sum(size.graphs.map((graph) => costsOf(graph).messages)));
    expect((await run(costs, [])).sizes.map(({ messages }) => messages.total)).toEqual(totals);
    expect((await run(costs, [], { reduction: false })).sizes).toMatchObject(countsOf(graphs));
  }
  const features = ["fixed histories", "persistent sets"];
  await forRandom(recipes, 8, agrees, { seen: methods, features, always: features });
});
