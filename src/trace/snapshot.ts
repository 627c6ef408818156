import { match, P } from "ts-pattern";
import type { Effect } from "../engine/systems/action.ts";
import { effectsOf } from "../engine/systems/event-kinds.ts";
import type { Topology } from "../model/network/network.ts";
import type { Json } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";
import { messageIn, nodeStepsOf, replayStepOf, sendsIn, wiresOf } from "./steps.ts";
import { type Step, type Story, startsAwake } from "./story.ts";

/** One message on its way. Equal messages are different objects, so that each can be followed. */
export interface InFlight {
  readonly channel: number;
  /** It is unknown if a node sent it as it crashed and it was lost, since then neither end has recorded it. */
  readonly message: Json | undefined;
}

export type Fate =
  | { readonly kind: "sent" | "received" | "lost"; readonly of: InFlight }
  /** On an unreliable network a message is "repeated" when it arrives once more than it was sent. */
  | { readonly kind: "copied" | "repeated"; readonly of: InFlight; readonly copy: InFlight };

/** The whole network at one point of a story, which itself records only changes. */
export class Snapshot {
  readonly network: Topology;
  /** By node. A machine has one state and no outputs. */
  readonly states: Json[] = [];
  readonly outputs: Json[] = [];
  /** By channel, oldest first. */
  readonly inFlight: InFlight[][];
  /** On an unreliable network, by channel: all that can still be received, by its text, as it was last sent. */
  readonly everSent: Map<string, InFlight>[] | undefined;
  readonly awake: Set<number>;
  readonly crashed = new Set<number>();
  readonly byzantine = new Set<number>();
  history: Json | undefined;
  private readonly recovering: ReadonlySet<number>;
  private restartsLeft: number;

  constructor(story: Story) {
    this.network = wiresOf(story);
    this.inFlight = this.network.channels.map(() => []);
    this.everSent = story.network.environment?.unreliable ? this.inFlight.map(() => new Map()) : undefined;
    this.awake = new Set([...this.network.uids.keys()].filter((node) => startsAwake(story, node)));
    this.recovering = new Set(story.network.recovering);
    this.restartsLeft = story.network.environment?.restarts ?? 0;
  }

  /** Moves on by one step, and returns what became of each message in it. */
  play(step: Step): Fate[] {
    if (step.event === "machine" && step.state !== undefined) this.states[0] = step.state;
    if (step.event !== "machine" && step.history !== undefined) this.history = step.history;
    for (const { node, state, output } of nodeStepsOf(step)) {
      if (state !== undefined) this.states[node] = state;
      if (output !== undefined) this.outputs[node] = output;
    }
    // Sending comes first, since a round delivers what it sends. For an event, which takes an older message, either
    // order would do.
    const { action } = replayStepOf(step, this.network);
    // What `recover` sends to its own node arrives.
    if (action.kind === "restart") this.crashed.delete(action.node);
    // But a receipt from a set takes the latest copy, which must not be one that the same step sends.
    const taken =
      this.everSent && action.kind === "receive" ? this.takeLatest(action.channel, step) : undefined;
    const sent = sendsIn(step, this.network).flatMap((each) => this.send(each));
    const effects = effectsOf(action).filter(({ kind }) => !taken || kind !== "deliver");
    return [...(taken ?? []), ...sent, ...effects.flatMap((effect) => this.apply(effect, step))];
  }

  /** Whether the step's receipt is of a message that has already arrived as often as it was sent. */
  isRepeat(channel: number, step: Step): boolean {
    return this.everSent !== undefined && this.placeOf(channel, step) < 0;
  }

  private takeLatest(channel: number, step: Step): Fate[] {
    const place = this.placeOf(channel, step);
    if (place >= 0) return [{ kind: "received", of: this.inFlight[channel].splice(place, 1)[0] }];
    const of = this.everSent?.[channel].get(textOf(messageIn(step)));
    if (of === undefined) return [];
    const copy = { ...of };
    return [
      { kind: "repeated", of, copy },
      { kind: "received", of: copy },
    ];
  }

  private isDownForGood(node: number): boolean {
    return this.crashed.has(node) && !(this.restartsLeft > 0 && this.recovering.has(node));
  }

  private send(of: InFlight): Fate[] {
    const sent: Fate = { kind: "sent", of };
    const { to } = this.network.channels[of.channel];
    if (this.isDownForGood(to)) return [sent, { kind: "lost", of }];
    if (this.byzantine.has(to)) return [sent, { kind: "received", of }];
    this.inFlight[of.channel].push(of);
    this.everSent?.[of.channel].set(textOf(of), of);
    return [sent];
  }

  private apply(effect: Effect, step: Step): Fate[] {
    const fates = (kind: "received" | "lost", removed: readonly InFlight[]) =>
      removed.map((of) => ({ kind, of }));
    const dropAllFor = (nodes: readonly number[]) =>
      nodes
        .flatMap((node) => (this.isDownForGood(node) ? this.network.incoming[node] : []))
        .flatMap((channel) => {
          this.everSent?.[channel].clear();
          return fates("lost", this.inFlight[channel].splice(0));
        });
    return match(effect)
      .returnType<Fate[]>()
      .with({ kind: P.union("run", "stop", "corrupt") }, ({ kind, node }) => {
        ({ run: this.awake, stop: this.crashed, corrupt: this.byzantine })[kind].add(node);
        return dropAllFor([node]);
      })
      .with({ kind: "recover" }, ({ node }) => {
        this.crashed.delete(node);
        this.restartsLeft--;
        return dropAllFor([...this.crashed]);
      })
      .with({ kind: "forge" }, ({ channel, message }) => {
        const of = { channel, message: JSON.parse(message) };
        return [
          { kind: "sent", of },
          { kind: "received", of },
        ];
      })
      .with({ kind: P.union("deliver", "drop") }, ({ kind, channel }) =>
        fates(
          kind === "drop" ? "lost" : "received",
          this.inFlight[channel].splice(this.placeOf(channel, step), 1),
        ),
      )
      .with({ kind: "copy" }, ({ channel }) => {
        const place = this.placeOf(channel, step);
        const of = this.inFlight[channel][place];
        if (of === undefined) return [];
        const copy = { ...of };
        this.inFlight[channel].splice(place + 1, 0, copy);
        return [{ kind: "copied", of, copy }];
      })
      .with({ kind: "dropAll" }, ({ channel }) => fates("lost", this.inFlight[channel].splice(0)))
      .with({ kind: "deliverAll" }, () =>
        this.inFlight.flatMap((queue) => fates("received", queue.splice(0))),
      )
      .exhaustive();
  }

  /** Where the step's message is in its channel. Of equal ones, a bag gives the oldest and a set the latest. */
  private placeOf(channel: number, step: Step): number {
    if (!this.network.wiring.environment?.unordered && !this.everSent) return 0;
    const text = textOf(messageIn(step));
    return this.inFlight[channel][this.everSent ? "findLastIndex" : "findIndex"](
      (each) => textOf(each) === text,
    );
  }
}

function textOf(carrier: { readonly message: Json | undefined } | undefined): string {
  return encode(carrier?.message ?? null, "message");
}
