import type { Hints } from "../model/drawing.ts";
import { namesIn, showJson } from "../report/step-text.ts";
import { tidy } from "../report/text.ts";
import { effectsOf } from "../semantics/action.ts";
import type { Snapshot } from "../trace/snapshot.ts";
import { replayStepOf } from "../trace/steps.ts";
import { type Step, type Story, startsAwake } from "../trace/story.ts";
import { fromJson, type Json } from "../value/decode.ts";
import { isRecord, show } from "../value/show.ts";
import type { Actor, History, Look, Text, ViewModel } from "./view-model.ts";
import { brief, caption, Pool } from "./wording.ts";

const MAX_LABEL = 60;

/** A view model's actors and their looks, gathered step by step. */
export class NodeTimelines {
  readonly actors: Actor[] = [];
  readonly looks = new Pool<Look>();
  readonly legend = new Pool<ViewModel["legend"][number]>();
  /** A machine's actors, by the name of the field. */
  private readonly fields = new Map<string, number>();

  constructor(
    story: Story,
    private readonly snapshot: Snapshot,
    private readonly text: (text: string) => Text,
  ) {
    if (story.kind === "machine") return;
    const { root, inputs } = story.network;
    namesIn(story.network).forEach((name, node) => {
      const input = inputs ? [tidy(`input ${showJson(inputs[node])}`, MAX_LABEL)] : [];
      const wakes = startsAwake(story, node) ? 0 : story.steps.length;
      this.add(name, node === root ? ["root", ...input] : input, wakes);
    });
  }

  /** Call it once the snapshot has played the step. Returns the actors that took part. */
  record(number: number, step: Step, hints: ReadonlyMap<number, Hints> | undefined): number[] {
    if (step.event === "machine")
      return step.state === undefined ? [] : this.recordFields(number, step.state);
    for (const node of this.snapshot.crashed) this.actors[node].crashes ??= number;
    const { network } = this.snapshot;
    const { action } = replayStepOf(step, network);
    // A fault names a node, but runs no handler there.
    if ("node" in action && !effectsOf(action, network).some(({ kind }) => kind === "run")) return [];
    return step.actions.map(({ node, state, output }) => {
      const actor = this.actors[node];
      const hint = hints?.get(node);
      if (number > 0) actor.wakes = Math.min(actor.wakes, number);
      if (state !== undefined) actor.state.push([number, this.text(showJson(state))]);
      if (output !== undefined) actor.output.push([number, this.text(showJson(output))]);
      if (output !== undefined || hint) note(actor.look, number, this.lookOf(node, hint ?? {}));
      return node;
    });
  }

  private lookOf(node: number, { shape = "circle", label, legend }: Hints): number {
    const output = fromJson(this.snapshot.outputs[node]);
    const status = isRecord(output) ? output.status : undefined;
    if (legend) this.legend.indexOf([shape, tidy(legend, MAX_LABEL)]);
    return this.looks.indexOf({
      shape,
      caption: label === undefined ? caption(output) : [tidy(label, MAX_LABEL)].filter(Boolean),
      status: status === "leader" || status === "not-leader" ? status : undefined,
    });
  }

  private recordFields(number: number, json: Json): number[] {
    const state = fromJson(json);
    const values = new Map(Object.entries(isRecord(state) && show(state) !== "{}" ? state : { state }));
    for (const name of values.keys()) {
      if (!this.fields.has(name)) this.fields.set(name, this.add(tidy(name, MAX_LABEL), [], 0));
    }
    return [...this.fields].flatMap(([name, index]) => {
      const { output, look } = this.actors[index];
      const [full, short] = values.has(name) ? [show(values.get(name)), brief(values.get(name))] : ["", ""];
      if (!note(output, number, this.text(full))) return [];
      look.push([number, this.looks.indexOf({ shape: "circle", caption: [short] })]);
      return [index];
    });
  }

  private add(name: string, givens: readonly string[], wakes: number): number {
    return this.actors.push({ name, givens, state: [], output: [], look: [], wakes }) - 1;
  }
}

/** Adds the value if it is a change. */
function note(history: History<number>, step: number, value: number): boolean {
  if (history.at(-1)?.[1] === value) return false;
  history.push([step, value]);
  return true;
}
