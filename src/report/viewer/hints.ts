import { describeThrown, UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import {
  type DrawMessage,
  type DrawnMachineNode,
  type DrawnNode,
  drawsOf,
  type Hints,
  LINK_HINTS,
  NODE_SHAPES,
} from "../../model/drawing.ts";
import type { DrawingHints } from "../../model/spec.ts";
import { refuseUnknownKeys } from "../../model/validate.ts";
import { fromJson, type Json } from "../../model/value/decode.ts";
import { showKind } from "../../model/value/show.ts";
import { Snapshot } from "../../trace/snapshot.ts";
import { nodeStepsOf } from "../../trace/steps.ts";
import { lengthOf, type Step, type Story } from "../../trace/story.ts";
import { guarded } from "../../usercode/guard.ts";
import { type LabelOf, NO_LABELS, namesIn, showJson } from "../step-text.ts";
import { tidy } from "../text.ts";
import { MAX_LABEL } from "./wording.ts";

export interface Hinted {
  /** By step, then by node, for the nodes that changed. */
  readonly steps: readonly ReadonlyMap<number, Hints>[];
  readonly labelOf: LabelOf;
  /** Why there are no hints. All are dropped after a mistake, since half a run of them would mislead. */
  readonly problem?: string;
}

/** Asks a spec's `draw` about each change of a node, and its `drawMessage` about each message. */
export function hintsFor(story: Story, { draw: drawing, drawMessage }: DrawingHints): Hinted {
  const draws = drawsOf(drawing);
  if (draws.length === 0 && !drawMessage) return { steps: [], labelOf: NO_LABELS };
  const snapshot = new Snapshot(story);
  const steps: Map<number, Hints>[] = [];
  const dropped = (place: string, name: string, thrown: unknown): Hinted => {
    const cause = thrown instanceof UserError ? thrown.message : `${name} threw ${describeThrown(thrown)}`;
    const problem = `Drawn without hints: ${place} in step ${steps.length}, ${cause}`;
    return { steps: [], labelOf: NO_LABELS, problem };
  };
  for (const step of story.steps) {
    const [before] = snapshot.states;
    for (const { kind, of } of snapshot.play(step)) {
      if (kind !== "sent" || of.message === undefined) continue;
      try {
        labelFrom(drawMessage, of.message);
      } catch (thrown) {
        return dropped(`for the message ${tidy(showJson(of.message), MAX_LABEL)}`, "drawMessage", thrown);
      }
    }
    const hints = new Map<number, Hints>();
    for (const node of draws.length > 0 ? changedIn(story, step) : []) {
      const seen = () =>
        story.kind === "machine"
          ? machineNode(story, snapshot, node, before, steps.length)
          : processNode(story, snapshot, node);
      const hasPort = (port: number) => snapshot.network.outgoing[node][port] !== undefined;
      try {
        const drawn = draws.map((draw) => hintsFrom(() => draw(seen()), hasPort));
        hints.set(node, Object.assign({}, ...drawn));
      } catch (thrown) {
        return dropped(`at node ${namesIn(story.network)[node]}`, "draw", thrown);
      }
    }
    steps.push(hints);
  }
  const labelOf = (message: Json) => {
    try {
      return labelFrom(drawMessage, message);
    } catch {
      // The run does not have this message yet. Once it does, the page names the mistake.
      return undefined;
    }
  };
  return { steps, labelOf };
}

function labelFrom(drawMessage: DrawMessage | undefined, message: Json): string | undefined {
  const label = (drawMessage && guarded(drawMessage, fromJson(message))) ?? "";
  if (typeof label === "string") return tidy(label, MAX_LABEL) || undefined;
  throw new UserError(`drawMessage must return a string, not ${showKind(label)}`);
}

/** A machine's step may change any node. */
function changedIn({ network }: Story, step: Step): number[] {
  if (step.event === "machine") return step.state === undefined ? [] : [...network.uids.keys()];
  return nodeStepsOf(step)
    .filter(({ state, output }) => state !== undefined || output !== undefined)
    .map(({ node }) => node);
}

function processNode({ network }: Story, { states, outputs }: Snapshot, node: number): DrawnNode {
  return {
    uid: network.uids[node],
    state: fromJson(states[node]),
    output: fromJson(outputs[node]),
    role: network.roles?.[node] ?? "",
  };
}

function machineNode(
  story: Story,
  { network, states }: Snapshot,
  index: number,
  before: Json | undefined,
  step: number,
): DrawnMachineNode {
  return {
    uid: network.uids[index],
    index,
    neighbours: network.neighbours(index).map((other) => network.uids[other]),
    state: fromJson(states[0]),
    before: before === undefined ? undefined : fromJson(before),
    broken: step === lengthOf(story) ? story.failure?.property : undefined,
  };
}

/** Calls `draw`, and gives a copy of its hints without the undefined fields, which would hide an earlier function's. */
function hintsFrom(draw: () => Hints | undefined, hasPort: (port: number) => boolean): Hints {
  const hints = guarded(draw);
  if (hints === undefined || hints === null) return {};
  if (hints instanceof Promise) throw new UserError("draw cannot be async");
  refuseUnknownKeys(hints, ["shape", "legend", "label", "links", "guilty"], "draw's result");
  const { shape, legend, label, links, guilty } = hints;
  requireOneOf(guilty, [true, false], "guilty");
  requireOneOf(shape, NODE_SHAPES, "a shape");
  for (const [name, text] of Object.entries({ legend, label })) {
    if (text === undefined || typeof text === "string") continue;
    throw new UserError(`a ${name} must be a string, not ${showKind(text)}`);
  }
  if (links !== undefined) {
    if (!Array.isArray(links)) throw new UserError(`links must be a list, not ${showKind(links)}`);
    if (links.length > 0 && !hasPort(links.length - 1))
      throw new UserError("links is longer than the node has ports");
    for (const link of links) requireOneOf(link, LINK_HINTS, "a link");
  }
  const copy = { shape, legend, label, guilty, links: links && [...links] };
  return Object.fromEntries(Object.entries(copy).filter(([, value]) => value !== undefined));
}

function requireOneOf(value: unknown, options: readonly unknown[], what: string): void {
  if (value === undefined || options.includes(value)) return;
  throw new UserError(`${what} must be one of ${listed(options.map(showKind))}, not ${showKind(value)}`);
}
