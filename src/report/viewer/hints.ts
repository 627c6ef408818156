import { describeThrown, UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import {
  type Drawing,
  type DrawnMachineNode,
  type DrawnNode,
  drawsOf,
  type Hints,
  LINK_HINTS,
  NODE_SHAPES,
} from "../../model/drawing.ts";
import { refuseUnknownKeys } from "../../model/validate.ts";
import { fromJson, type Json } from "../../model/value/decode.ts";
import { showKind } from "../../model/value/show.ts";
import { Snapshot } from "../../trace/snapshot.ts";
import { nodeStepsOf } from "../../trace/steps.ts";
import { lengthOf, type Step, type Story } from "../../trace/story.ts";
import { guarded } from "../../usercode/guard.ts";
import { namesIn } from "../step-text.ts";

export interface Hinted {
  /** By step, then by node, for the nodes that changed. */
  readonly steps: readonly ReadonlyMap<number, Hints>[];
  /** Why there are no hints. All are dropped after a mistake, since half a run of them would mislead. */
  readonly problem?: string;
}

/** Asks a spec's `draw` about each change of a node. */
export function hintsFor(story: Story, drawing: Drawing | undefined): Hinted {
  const draws = drawsOf(drawing);
  if (draws.length === 0) return { steps: [] };
  const snapshot = new Snapshot(story);
  const steps: Map<number, Hints>[] = [];
  for (const step of story.steps) {
    const [before] = snapshot.states;
    snapshot.play(step);
    const hints = new Map<number, Hints>();
    for (const node of changedIn(story, step)) {
      const seen = () =>
        story.kind === "machine"
          ? machineNode(story, snapshot, node, before, steps.length)
          : processNode(story, snapshot, node);
      const hasPort = (port: number) => snapshot.network.outgoing[node][port] !== undefined;
      try {
        const drawn = draws.map((draw) => hintsFrom(() => draw(seen()), hasPort));
        hints.set(node, Object.assign({}, ...drawn));
      } catch (thrown) {
        const cause = thrown instanceof UserError ? thrown.message : `draw threw ${describeThrown(thrown)}`;
        return {
          steps: [],
          problem: `Drawn without hints: at node ${namesIn(story.network)[node]} in step ${steps.length}, ${cause}`,
        };
      }
    }
    steps.push(hints);
  }
  return { steps };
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
  if (hints instanceof Promise) {
    // Left alone, its rejection would end the process.
    hints.catch(() => {});
    throw new UserError("draw cannot be async");
  }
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
