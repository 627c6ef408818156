import { describeThrown, UserError } from "../base/errors.ts";
import { listed } from "../base/words.ts";
import { type Drawing, drawsOf, type Hints, LINK_HINTS, NODE_SHAPES } from "../model/drawing.ts";
import { refuseUnknownKeys } from "../model/validate.ts";
import { namesIn } from "../report/step-text.ts";
import { guarded, supervision } from "../semantics/guard.ts";
import { Snapshot } from "../trace/snapshot.ts";
import { nodeStepsOf } from "../trace/steps.ts";
import type { Story } from "../trace/story.ts";
import { fromJson } from "../value/decode.ts";
import { showKind } from "../value/show.ts";

export interface Hinted {
  /** By step, then by node, for the nodes that changed. */
  readonly steps: readonly ReadonlyMap<number, Hints>[];
  /** Why there are none. Half a run of hints would mislead. */
  readonly problem?: string;
}

/** Asks a spec's `draw` about each change of a node. */
export function hintsFor(story: Story, drawing: Drawing | undefined): Hinted {
  const draws = drawsOf(drawing);
  if (draws.length === 0) return { steps: [] };
  const snapshot = new Snapshot(story);
  const steps: Map<number, Hints>[] = [];
  for (const step of story.steps) {
    snapshot.play(step);
    const hints = new Map<number, Hints>();
    for (const { node, state, output } of nodeStepsOf(step)) {
      if (state === undefined && output === undefined) continue;
      const uid = story.network.uids[node];
      const seen = () => ({
        uid,
        state: fromJson(snapshot.states[node]),
        output: fromJson(snapshot.outputs[node]),
      });
      const hasPort = (port: number) => snapshot.network.outgoing[node][port] !== undefined;
      try {
        const drawn = supervision.run(() =>
          draws.map((draw) =>
            checked(
              guarded(() => draw(seen())),
              hasPort,
            ),
          ),
        );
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

/** A copy, without the undefined fields, which would hide an earlier function's. */
function checked(hints: Hints | undefined, hasPort: (port: number) => boolean): Hints {
  if (hints === undefined || hints === null) return {};
  if (hints instanceof Promise) {
    // Left alone, its rejection would end the process.
    hints.catch(() => {});
    throw new UserError("draw cannot be async");
  }
  refuseUnknownKeys(hints, ["shape", "legend", "label", "links"], "draw's result");
  const { shape, legend, label, links } = hints;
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
  const copy = { shape, legend, label, links: links && [...links] };
  return Object.fromEntries(Object.entries(copy).filter(([, value]) => value !== undefined));
}

function requireOneOf(value: unknown, options: readonly unknown[], what: string): void {
  if (value === undefined || options.includes(value)) return;
  throw new UserError(`${what} must be one of ${listed(options.map(showKind))}, not ${showKind(value)}`);
}
