import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import type { Obligation } from "../../engine/properties/obligation.ts";
import { outputText } from "../../engine/properties/simulation.ts";
import { range } from "../../model/base/arrays.ts";
import type { InductionCheck } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import type { Json } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { compact, networkOf, recordStep } from "../../trace/record-step.ts";
import type { Pending, Premise, Step, Story } from "../../trace/story.ts";
import type { Parse } from "../../usercode/field-order.ts";
import type { Host } from "../../usercode/host.ts";
import { type Advance, Claim, keyOf, type Point } from "./claim.ts";
import type { Side } from "./side.ts";
import { type Limits, Space } from "./space.ts";

const MAX_OF_NODE = 100_000;
const MAX_OF_NETWORK = 2_000_000;
/** A user may raise the limit this far, which is just under the most that V8 lets a Set hold. */
const MAX_STATED = 16_000_000;

/** Of several counterexamples, the first of the highest rank is shown. */
const RANK = { other: 0, reachable: 1, start: 2, recorded: 3 };

/** The limits for random networks. They prove nothing anyway, so a large one is better passed over. */
export const QUICK: Limits = { ofNode: 200, ofNetwork: 20_000 };

/** What came of an induction on one network. It is a proof if it has neither a `story` nor a `gap`. */
interface InductionResult {
  /** States in the domains where the claim is true, and those of them with a step that breaks it. */
  readonly preStates: number;
  readonly counterexamples: number;
  readonly story?: Story;
  /** Why a reachable state lies outside the domains. */
  readonly gap?: string;
  /** Whether the horizon cut the search for such a state. */
  readonly cut: boolean;
}

/**
 * Checks the start, and each step from each state of the domains where the claim is true. A step may leave the
 * domains, but a run may not: together these give the claim in every reachable state. The story is that of
 * `recorded` if it still fails, and otherwise begins in a reachable state if any does.
 */
export function induct(
  compiled: CompiledSpec,
  obligation: Obligation<InductionCheck>,
  network: Topology,
  { limits = fullLimits(compiled), recorded }: { limits?: Limits; recorded?: Story } = {},
): InductionResult {
  const claim = new Claim(compiled, obligation, network);
  const space = new Space(claim, limits);
  const reached = reach(claim, space, compiled.host);
  const wanted = recorded && openingOf(recorded);
  const badStart = claim.advances(undefined).find(({ violation }) => violation);
  let best: { from?: Point; advance: Advance; rank: number } | undefined;
  if (badStart) best = { advance: badStart, rank: RANK.start };
  let [preStates, counterexamples] = [0, 0];
  for (const from of space.points()) {
    compiled.host.checkInterrupt();
    if (!claim.holdsOfWhole(from)) continue;
    preStates++;
    const advance = claim.advances(from).find(({ violation }) => violation);
    if (advance === undefined) continue;
    counterexamples++;
    const isRecorded = wanted !== undefined && openingAt(claim, from) === wanted;
    const rank = isRecorded ? RANK.recorded : reached.keys.has(keyOf(from)) ? RANK.reachable : RANK.other;
    if (rank > (best?.rank ?? -1)) best = { from, advance, rank };
  }
  const story = best && recordViolation(claim, best.from, best.advance, standingOf(best.from, reached));
  return { preStates, counterexamples, story, gap: reached.gap, cut: reached.extent === "horizon" };
}

function fullLimits({ maxStates }: CompiledSpec): Limits {
  return {
    ofNode: MAX_OF_NODE,
    ofNetwork: Number.isFinite(maxStates) ? Math.min(maxStates, MAX_STATED) : MAX_OF_NETWORK,
  };
}

function standingOf(from: Point | undefined, { keys, extent }: Reach): Premise["before"] {
  if (from === undefined || keys.has(keyOf(from))) return "reachable";
  if (extent === "some") return "unknown";
  return extent === "all" ? "unreachable" : "unreachable within the horizon";
}

/** A step that breaks the claim, as a story that opens in the state before it. With no `from`, a start does. */
function recordViolation(
  claim: Claim,
  from: Point | undefined,
  { played, violation }: Advance,
  before: Premise["before"],
): Story {
  const { own, kind, obligation, parse } = claim;
  const step = recordStep(own.system, from?.own ?? new Int32Array(1), played, parse);
  return {
    kind,
    network: networkOf(own.system),
    steps: from ? [opening(own, from.own, parse), step] : [step],
    failure: compact({
      property: obligation.property.name,
      nodes: violation?.nodes ?? [],
      at: from ? "step" : "state",
      detail: violation?.detail,
      induction: { before, ...(from && restOf(claim, from)) },
    }),
  };
}

/** A text that identifies a counterexample's first point, across processes and versions of the code. */
export function openingOf({ steps: [first, second], failure }: Story): string | undefined {
  if (second === undefined) return undefined;
  const own = first.event === "machine" ? [first.state] : first.actions.map(({ state }) => state);
  return textOf(own, failure?.induction ?? {});
}

/** The text that `openingOf` would give for a counterexample from this point. */
function openingAt(claim: Claim, point: Point): string {
  return textOf(statesOf(claim.own, point.own, claim.parse), restOf(claim, point));
}

type Rest = Omit<Premise, "before">;

function textOf(own: readonly unknown[], { other, pending, otherPending }: Rest): string {
  return encode([own, other, pending, otherPending], "state");
}

/** All of a point but the automaton's own states. */
function restOf({ own, other, parse }: Claim, point: Point): Rest {
  return compact({
    other: other && point.other && statesOf(other, point.other, parse),
    pending: pendingOf(own, point.own, parse),
    otherPending: other && point.other && pendingOf(other, point.other, parse),
  });
}

function statesOf(side: Side, state: Int32Array, parse: Parse): Json[] {
  return side.slots.map((slot) => parse(side.system.text(slot, state[slot])));
}

function opening(side: Side, vector: Int32Array, parse: Parse): Step {
  const states = statesOf(side, vector, parse);
  if (!side.system.nodes) return { event: "machine", label: "start", state: states[0] };
  const inFlight = pendingOf(side, vector, parse)?.inFlight ?? [];
  const actions = states.map((state, node) => {
    const output = parse(outputText(side.system, node, vector[node]) as string);
    const sent = side.system.network.outgoing[node].flatMap((channel, port) =>
      (inFlight[channel] ?? []).map((message) => ({ port, message })),
    );
    return { node, ...(sent.length > 0 && { sent }), state, output };
  });
  return { event: "start", actions };
}

/** Only an automaton under schedules has sleeping nodes and messages in flight. */
function pendingOf(
  { system: { sources, nodes, network } }: Side,
  state: Int32Array,
  parse: Parse,
): Pending | undefined {
  if (!sources || !nodes) return undefined;
  return {
    asleep: range(network.n).filter((node) => !nodes.local(state, node).awake),
    inFlight: network.channels.map((_, channel) =>
      nodes.inFlight(state, channel).map((id) => parse(nodes.table.messages.text(id))),
    ),
  };
}

/** Once a run has left the space the proof has failed, and the search goes on only to place a counterexample. */
const MAX_OUTSIDE = 10_000;

/** The points that runs come to. For a simulation, the two automata run side by side. */
interface Reach {
  readonly keys: ReadonlySet<string>;
  /** Why the first of them that lies outside the domains does so. */
  readonly gap?: string;
  readonly extent: "all" | "horizon" | "some";
}

function reach(claim: Claim, space: Space, host: Host): Reach {
  const keys = new Set<string>();
  let gap: string | undefined;
  let left = MAX_OUTSIDE;
  let layer: (Point | undefined)[] = [undefined];
  for (let depth = 0; layer.length > 0; depth++) {
    const next: Point[] = [];
    for (const from of layer) {
      for (const point of claim.advances(from).flatMap(({ points }) => points)) {
        const key = keyOf(point);
        if (keys.has(key)) continue;
        if (depth > claim.horizon) return { keys, gap, extent: "horizon" };
        keys.add(key);
        next.push(point);
        gap ??= space.gapAt(point);
        if (keys.size % 10_000 === 0) host.checkMemory(0);
        if ((gap !== undefined || keys.size > space.size) && --left === 0)
          return { keys, gap, extent: "some" };
      }
    }
    layer = next;
  }
  return { keys, gap, extent: "all" };
}
