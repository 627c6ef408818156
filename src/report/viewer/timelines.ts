// How each node, link and field of a run changes from step to step, gathered for the view model.
import { match, P } from "ts-pattern";
import { effectsOf } from "../../engine/systems/event-kinds.ts";
import { type Hints, type LinkHint, NODE_SHAPES } from "../../model/drawing.ts";
import { fromJson, type Json } from "../../model/value/decode.ts";
import { isRecord, show } from "../../model/value/show.ts";
import type { Fate, InFlight, Snapshot } from "../../trace/snapshot.ts";
import { nodeStepsOf, replayStepOf } from "../../trace/steps.ts";
import { lengthOf, type Story, startsAwake } from "../../trace/story.ts";
import { waitsAfter } from "../../trace/waiting.ts";
import { type LabelOf, namesIn, showJson } from "../step-text.ts";
import { tidy } from "../text.ts";
import type { Actor, Global, Link, LinkLook, Look, Message, Text, ViewModel } from "./view-model.ts";
import { brief, caption, fitted, MAX_LABEL, note, Pool } from "./wording.ts";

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
      note(output, number, this.text(label.replaceAll("\n", ", ")));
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
      caption: label === undefined ? caption(output) : fitted(label.split("\n")),
      status: status === "leader" || status === "not-leader" ? status : undefined,
    });
  }
}

/** The fields of a machine's state, gathered step by step. They are the actors, unless it draws a network. */
export class FieldTimelines {
  readonly actors: Actor[] = [];
  readonly looks = new Pool<Look>();
  private readonly byName = new Map<string, number>();

  constructor(private readonly text: (text: string) => Text) {}

  get globals(): Global[] {
    return this.actors.map(({ name, output }) => ({ name, value: output }));
  }

  /** Returns the fields that changed. Where a handler threw, there is no state. */
  record(step: number, json: Json | undefined): number[] {
    if (json === undefined) return [];
    const state = fromJson(json);
    const values = new Map(Object.entries(isRecord(state) && show(state) !== "{}" ? state : { state }));
    for (const key of values.keys()) {
      if (this.byName.has(key)) continue;
      this.byName.set(key, this.actors.length);
      const name = tidy(key, MAX_LABEL);
      this.actors.push({ name, givens: [], state: [], output: [], look: [], wakes: 0, down: [] });
    }
    return [...this.byName].flatMap(([name, index]) => {
      const { output, look } = this.actors[index];
      const [full, short] = values.has(name) ? [show(values.get(name)), brief(values.get(name))] : ["", ""];
      if (!note(output, step, this.text(full))) return [];
      look.push([step, this.looks.indexOf({ shape: "circle", caption: [short] })]);
      return [index];
    });
  }
}

/** A view model's links and messages, gathered step by step. */
export class LinkTimelines {
  readonly links: Link[] = [];
  readonly messages: Message[] = [];
  private readonly drawn = new WeakMap<InFlight, Message>();
  /** `routes` and `lastHints` are indexed by channel. */
  private readonly routes: Pick<Message, "link" | "back">[] = [];
  private readonly lastHints: (LinkHint | undefined)[] = [];

  constructor(
    private readonly story: Story,
    private readonly snapshot: Snapshot,
    private readonly text: (text: string) => Text,
    private readonly labelOf: LabelOf,
  ) {
    const { channels, directed } = story.network;
    const counts = new Map<string, number>();
    for (const { from, to } of channels) counts.set(`${from} ${to}`, (counts.get(`${from} ${to}`) ?? 0) + 1);
    channels.forEach(({ from, to, outPort, inPort, weight }, channel) => {
      if (this.routes[channel]) return;
      const link = this.links.length;
      const bent = (counts.get(`${to} ${from}`) ?? 0) > (directed ? 0 : 1);
      this.links.push({ from, to, ports: [outPort, inPort], weight, bent, look: [] });
      this.routes[channel] = { link };
      if (!directed) this.routes[snapshot.network.outgoing[to][inPort]] = { link, back: true };
    });
  }

  /** Call it once the snapshot has played the step. */
  carry(step: number, fates: readonly Fate[]): void {
    const played = this.story.steps[step];
    const ignoring = ignoringIn(this.story, step);
    for (const fate of fates) {
      const message = this.drawn.get(fate.of) ?? this.add(fate.of, step);
      const { to } = this.snapshot.network.channels[fate.of.channel];
      match(fate)
        .with({ kind: "sent" }, () => {})
        .with({ kind: P.union("received", "lost") }, ({ kind }) => {
          message[kind] = step;
          if (kind === "received" && ignoring.includes(to)) message.ignored = true;
        })
        .with({ kind: P.union("copied", "repeated") }, ({ kind, copy }) => {
          // A repeat is drawn as a second arrow from the same send.
          const { ignored: _, ...original } = message;
          const twin = kind === "copied" ? { ...original, copied: step } : original;
          this.drawn.set(copy, twin);
          this.messages.splice(this.messages.lastIndexOf(message) + 1, 0, twin);
        })
        .exhaustive();
    }
    if (step === lengthOf(this.story))
      for (const each of this.snapshot.inFlight.flat().filter(waitsAfter(this.story)))
        (this.drawn.get(each) as Message).waits = true;
    // A story does not record the messages that a crash kept from being sent.
    const text = () => this.text("not sent");
    for (const channel of new Set(played.event === "machine" ? [] : played.faults?.unsent)) {
      const [route, sent] = [this.routeOf(channel), this.startOf(step)];
      this.messages.push({ ...route, text: text(), brief: text(), sent, lost: step, unsent: true });
    }
  }

  hint(step: number, node: number, hints: readonly (LinkHint | undefined)[] = []): void {
    for (let port = 0; this.snapshot.network.outgoing[node][port] !== undefined; port++) {
      const channel = this.snapshot.network.outgoing[node][port];
      if (hints[port] === this.lastHints[channel] || channel >= this.story.network.channels.length) continue;
      this.lastHints[channel] = hints[port];
      const { link, back } = this.routes[channel];
      this.links[link].look.push([step, lookOf(hints[port], back === true)]);
    }
  }

  private add(inFlight: InFlight, step: number): Message {
    const { channel, message: json } = inFlight;
    const [full, short] =
      json === undefined ? ["?", "?"] : [showJson(json), this.labelOf(json) ?? brief(fromJson(json))];
    const isLie = this.snapshot.byzantine.has(this.snapshot.network.channels[channel].from);
    const message: Message = {
      ...this.routeOf(channel),
      text: this.text(full),
      brief: this.text(short),
      sent: this.startOf(step),
      ...(isLie && { lie: true }),
    };
    this.messages.push(message);
    this.drawn.set(inFlight, message);
    return message;
  }

  private startOf(step: number): number {
    return this.story.kind === "synchronous" ? step - 1 : step;
  }

  /** A node's channel to itself gets its link when it is first used. */
  private routeOf(channel: number): Pick<Message, "link" | "back"> {
    const { from, to, outPort, inPort } = this.snapshot.network.channels[channel];
    this.routes[channel] ??= {
      link: this.links.push({ from, to, ports: [outPort, inPort], bent: false, own: true, look: [] }) - 1,
    };
    return this.routes[channel];
  }
}

function lookOf(hint: LinkHint | undefined, fromFarEnd: boolean): LinkLook {
  if (hint === undefined) return { points: 0 };
  if (hint === "pruned") return { points: 0, mark: "pruned" };
  const points = hint.endsWith("out") === fromFarEnd ? -1 : 1;
  return hint.startsWith("flipped") ? { points, mark: "flipped" } : { points };
}

/** The nodes that receive something in a step, and neither change nor answer. */
export function ignoringIn(story: Story, number: number): number[] {
  const step = story.steps[number];
  const threw = story.failure?.at === "exception" && number === lengthOf(story);
  if (step.event === "machine" || threw) return [];
  // What a node sends in a round was settled before it received.
  const isRound = step.event === "round";
  return step.actions
    .filter(({ node }) => !step.faults?.crashed?.includes(node))
    .filter(({ received, state, sent }) => received && state === undefined && (isRound || !sent))
    .map(({ node }) => node);
}
