import { effectsOf } from "../../engine/systems/action.ts";
import { type Hints, NODE_SHAPES } from "../../model/drawing.ts";
import { fromJson } from "../../model/value/decode.ts";
import { isRecord } from "../../model/value/show.ts";
import type { Snapshot } from "../../trace/snapshot.ts";
import { nodeStepsOf, replayStepOf } from "../../trace/steps.ts";
import { type Story, startsAwake } from "../../trace/story.ts";
import { namesIn, showJson } from "../step-text.ts";
import { tidy } from "../text.ts";
import type { Actor, Look, Text, ViewModel } from "./view-model.ts";
import { caption, MAX_LABEL, note, Pool } from "./wording.ts";

type HintsByNode = ReadonlyMap<number, Hints> | undefined;

/** A view model's nodes and their looks, gathered step by step. */
export class NodeTimelines {
  readonly actors: Actor[];
  readonly looks = new Pool<Look>();
  readonly legend = new Pool<ViewModel["legend"][number]>();
  private readonly roles: (string | undefined)[];

  constructor(
    private readonly story: Story,
    private readonly snapshot: Snapshot,
    private readonly text: (text: string) => Text,
  ) {
    const { root, inputs, roles, names } = story.network;
    this.actors = namesIn(story.network).map((name, node) => {
      const input = inputs ? [tidy(`input ${showJson(inputs[node])}`, MAX_LABEL)] : [];
      const called = names?.[node] ? [tidy(names[node], MAX_LABEL)] : [];
      return {
        name,
        role: roles && tidy(roles[node], MAX_LABEL),
        givens: node === root ? ["root", ...called, ...input] : [...called, ...input],
        wakes: startsAwake(story, node) ? 0 : story.steps.length,
        state: [],
        output: [],
        look: [],
        down: [],
      };
    });
    this.roles = [...new Set(this.actors.map(({ role }) => role))];
  }

  /** Call it once the snapshot has played the step. Returns the nodes that took part. */
  record(number: number, hints: HintsByNode): number[] {
    const step = this.story.steps[number];
    const { network, awake } = this.snapshot;
    const { action } = replayStepOf(step, network);
    const effects = effectsOf(action);
    for (const effect of effects) {
      if (effect.kind === "stop") this.actors[effect.node].down.push([number]);
      if (effect.kind === "recover") this.actors[effect.node].down.at(-1)?.push(number);
      if (effect.kind === "corrupt") this.actors[effect.node].byzantine = true;
    }
    // A fault names a node, but runs no handler there.
    if ("node" in action && !effects.some(({ kind }) => kind === "run" || kind === "recover")) return [];
    return nodeStepsOf(step).map(({ node, state, output }) => {
      const actor = this.actors[node];
      const hint = hints?.get(node);
      if (awake.has(node) || actor.byzantine) actor.wakes = Math.min(actor.wakes, number);
      if (state !== undefined) actor.state.push([number, this.text(showJson(state))]);
      if (output !== undefined) actor.output.push([number, this.text(showJson(output))]);
      if (output !== undefined || hint) {
        note(actor.look, number, this.lookOf(node, hint ?? {}, fromJson(this.snapshot.outputs[node])));
      }
      return node;
    });
  }

  /** A machine's nodes have nothing but their hints. Returns those whose look changed. */
  recordHints(number: number, hints: HintsByNode): number[] {
    return [...(hints ?? [])].flatMap(([node, { label = "", ...hint }]) => {
      const { output, look } = this.actors[node];
      note(output, number, this.text(label));
      return note(look, number, this.lookOf(node, { ...hint, label }, undefined)) ? [node] : [];
    });
  }

  /** Without a hint, each role has a shape of its own, as far as they go. */
  private lookOf(node: number, { label, legend, shape: hinted }: Hints, output: unknown): number {
    const { role, byzantine } = this.actors[node];
    const shape = hinted ?? NODE_SHAPES[this.roles.indexOf(role) % NODE_SHAPES.length];
    const meaning = legend ?? (hinted ? undefined : role);
    if (meaning) this.legend.indexOf([shape, tidy(meaning, MAX_LABEL)]);
    // A Byzantine node's start state says nothing of what it does.
    if (byzantine) return this.looks.indexOf({ shape, caption: ["Byzantine"] });
    const status = isRecord(output) ? output.status : undefined;
    return this.looks.indexOf({
      shape,
      caption: label === undefined ? caption(output) : [tidy(label, MAX_LABEL)].filter(Boolean),
      status: status === "leader" || status === "not-leader" ? status : undefined,
    });
  }
}
