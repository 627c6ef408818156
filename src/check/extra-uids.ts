// Relabelling tries some uids that are chosen for the automaton: the numbers in its source, and large ones.

import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import { Driver } from "../engine/runs/driver.ts";
import { PLAIN } from "../engine/runs/scheduler.ts";
import { range } from "../model/base/arrays.ts";
import { unlessBroken } from "../model/base/errors.ts";
import type { Topology } from "../model/network/network.ts";
import { FULLY_RELABELLED, sameBit, type UidMap } from "../model/network/relabel.ts";
import { recordStory } from "../trace/record-story.ts";
import { instancesIn, sizesOf } from "./chunks.ts";
import { isScope, type Part } from "./plan.ts";

const MAX_CONSTANTS = 24;
/** The largest uid for an automaton whose runs or states grow with its uids. */
const MODEST = 2000;
const PROBE = { steps: 500, offset: 1500, growth: 1.5 };

/** These uids are past a million and equal in their low 16 bits, so they collide in a bit mask or a short integer. */
const large: UidMap = (uid) => 2 ** 20 + 2 ** 16 * (uid - 1) + 31;

/** The maps of uids for a part's instances of one size. */
export function extraUids(compiled: CompiledSpec, part: Part, nodes: number): UidMap[] {
  const affordsLarge = !growsWithUids(compiled, part, nodes);
  // Smaller constants and their neighbours are among the uids that are tried anyway.
  const plain = Math.min(sizesOf(part)[1], FULLY_RELABELLED);
  // Consecutive uids from each of these put a constant at every rank between its neighbours, and just below them all.
  const firsts = constantsOf(compiled)
    .filter((constant) => constant >= plain && (affordsLarge || constant <= MODEST))
    .flatMap((constant) => range(nodes + 1).map((rank) => constant + 1 - rank))
    .filter((first) => first === 0 || first > 1);
  const shifts = [...new Set(firsts)].map((first) => (uid: number) => first + uid - 1);
  return [affordsLarge ? large : sameBit, ...shifts];
}

/** The numbers in the automaton's source. If there are too many, those in its handlers win over those in its tables. */
function constantsOf({ spec, host }: CompiledSpec): number[] {
  const all = host.codeOf([spec.automaton.handlers]).numbers.flat();
  return [...new Set(all)].slice(0, MAX_CONSTANTS).sort((a, b) => a - b);
}

/** An automaton that waits `uid` rounds, or indexes an array by uid, is correct but cannot be searched with large ones. */
function growsWithUids(compiled: CompiledSpec, part: Part, nodes: number): boolean {
  if (!isScope(part.networks)) return true;
  const sized = { ...part, networks: { ...part.networks, minNodes: nodes, maxNodes: nodes } };
  const [network] = instancesIn(sized);
  if (network === undefined) return true;
  const shifted = network.with({ uids: network.uids.map((uid) => uid + PROBE.offset) });
  return !(sizeOfRun(compiled, shifted) < PROBE.growth * sizeOfRun(compiled, network));
}

/** The length of one run's text. Each ordinary number counts as one digit, so that longer uids alone add nothing. */
function sizeOfRun(compiled: CompiledSpec, network: Topology): number {
  const text = unlessBroken(() => {
    const driver = new Driver(compiled, network, [], () => true);
    driver.finish(PLAIN, PROBE.steps);
    return JSON.stringify(recordStory(compiled, driver.path).steps);
  });
  return text === undefined || text.includes('"#sparse"')
    ? Infinity
    : text.replace(/\b\d{1,15}\b/g, "0").length;
}
