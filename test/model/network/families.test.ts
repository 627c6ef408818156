import { expect, test } from "vitest";
import { FAMILIES } from "../../../src/model/network/families.ts";
import { describeNetwork } from "../../../src/model/network/notation.ts";
import { inFull } from "../../support/size.ts";

function* instances(family, n) {
  for (const { links, candidates } of FAMILIES[family].groups(n)) {
    for (let rank = 0; rank < candidates; rank++) {
      const network = FAMILIES[family].candidate(n, links, rank);
      if (network) yield network;
    }
  }
}

// By formula, and by an enumeration written apart from ours.
const COUNTS = [
  ["rings", [1, 1, 2, 6, 24, 120, 720]],
  ["two-way rings", [1, 1, 2, 6, 24, 120, 720]],
  ["trees", [1, 1, 3, 16, 125, 1296]],
  ["graphs", [1, 1, 4, 38, 728, 26_704]],
  ["digraphs", [1, 1, 18, 1606, ...inFull(565_080)]],
];

test.each(COUNTS)("the number of %s", (family, counts) => {
  const found = counts.map((_, i) => {
    let count = 0;
    for (const _ of instances(family, i + 1)) count++;
    return count;
  });
  expect(found).toEqual(counts);
});

test.each(COUNTS)(
  "%s of 4 nodes are distinct and connected, and come fewest links first",
  (family, counts) => {
    const networks = [...instances(family, 4)];
    expect(new Set(networks.map(({ wiring }) => describeNetwork(wiring))).size).toBe(counts[3]);
    expect(networks.filter(({ diam }) => diam > 3)).toEqual([]);
    const links = networks.map((network) => network.links);
    expect(links).toEqual(links.toSorted((a, b) => a - b));
  },
);

test.each(["trees", "graphs", "digraphs"])("ports of %s follow the neighbours' uids", (family) => {
  for (const { uids, channels, incoming, outgoing } of instances(family, 4)) {
    const lists = [
      ...incoming.map((ports) => ports.map((channel) => uids[channels[channel].from])),
      ...outgoing.map((ports) => ports.map((channel) => uids[channels[channel].to])),
    ];
    expect(lists).toEqual(lists.map((list) => list.toSorted((a, b) => a - b)));
  }
});
