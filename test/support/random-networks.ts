import fc from "fast-check";
import { cluster, digraphs, graphs, rings, trees } from "../../src/api/index.ts";
import { upTo } from "../naive/data.ts";
import { allPairs, family, graph, cluster as naiveCluster, ring } from "../naive/networks.ts";

// A place is plain data that says where to check: `{ ring, twoWay }`, `{ uids, pairs, directed }`,
// `{ family, maxNodes }` or `{ cluster }`.

const uidsOf = (n) => fc.shuffledSubarray([0, 1, 2, 3, 5, 9, 10, 11], { minLength: n, maxLength: n });
const sized = (min, max, make) => fc.integer({ min, max }).chain(make);

export const randomRing = (minNodes, maxNodes) =>
  sized(minNodes, maxNodes, (n) => fc.record({ ring: uidsOf(n), twoWay: fc.boolean() }));

/** A path (for a digraph, a cycle) through all the nodes keeps it connected. `dense` drops two links at most. */
export const randomGraph = (minNodes, maxNodes, { dense = false } = {}) =>
  fc.tuple(fc.integer({ min: minNodes, max: maxNodes }), fc.boolean()).chain(([n, directed]) => {
    const all = allPairs(n, directed);
    const order = fc.shuffledSubarray(upTo(n), { minLength: n });
    const extra = fc.subarray(all, { minLength: dense ? all.length - 2 : 0 });
    return fc.tuple(uidsOf(n), order, extra).map(([uids, place, extra]) => {
      const onPath = ([from, to]) =>
        directed ? (place[from] + 1) % n === place[to] : Math.abs(place[from] - place[to]) === 1;
      const pairs = all.filter((pair) => onPath(pair) || extra.includes(pair));
      return { uids: uids.toSorted((a, b) => a - b), pairs, directed };
    });
  });

export const randomNetwork = (minNodes, maxNodes) =>
  fc.oneof(randomRing(minNodes, maxNodes), randomGraph(minNodes, maxNodes));

const SCOPES = {
  rings,
  "two-way rings": (sizes) => rings({ ...sizes, twoWay: true }),
  graphs,
  digraphs,
  trees,
};

export const randomScope = (maxNodes) =>
  fc.record({
    family: fc.constantFrom(...Object.keys(SCOPES)),
    maxNodes: fc.integer({ min: 2, max: maxNodes }),
  });

/** The spec's `scope` and the `options` that take the engine to a place, and its `networks` for the naive explorer. */
export function buildPlace(place) {
  if (place.cluster)
    return { scope: cluster(place.cluster), options: {}, networks: [naiveCluster(place.cluster)] };
  if (place.family) {
    const networks = upTo(place.maxNodes).flatMap((index) => family(place.family, index + 1));
    return { scope: SCOPES[place.family]({ maxNodes: place.maxNodes }), options: {}, networks };
  }
  if (place.ring) {
    const scope = rings({ maxNodes: 1, twoWay: place.twoWay });
    return { scope, options: { ring: place.ring.join() }, networks: [ring(place.ring, place.twoWay)] };
  }
  const { uids, pairs, directed } = place;
  const links = pairs.map(([from, to]) => `${uids[from]}${directed ? ">" : "-"}${uids[to]}`);
  return { options: { graph: links.join(" ") || `${uids[0]}` }, networks: [graph(uids, pairs, directed)] };
}
