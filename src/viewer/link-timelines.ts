import { match, P } from "ts-pattern";
import type { LinkHint } from "../model/drawing.ts";
import type { Fate, InFlight, Snapshot } from "../trace/snapshot.ts";
import type { Story } from "../trace/story.ts";
import { fromJson } from "../value/decode.ts";
import { show } from "../value/show.ts";
import type { Link, LinkLook, Message, Text } from "./view-model.ts";
import { brief } from "./wording.ts";

/** A view model's links and messages, gathered step by step. */
export class LinkTimelines {
  readonly links: Link[] = [];
  readonly messages: Message[] = [];
  private readonly drawn = new WeakMap<InFlight, Message>();
  /** These two are by channel. */
  private readonly routes: Pick<Message, "link" | "back">[] = [];
  private readonly lastHints: (LinkHint | undefined)[] = [];

  constructor(
    private readonly story: Story,
    private readonly snapshot: Snapshot,
    private readonly text: (text: string) => Text,
  ) {
    const { channels, directed } = snapshot.network.wiring;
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

  carry(step: number, fates: readonly Fate[]): void {
    for (const fate of fates) {
      const message = this.drawn.get(fate.of) ?? this.add(fate.of, step);
      match(fate)
        .with({ kind: "sent" }, () => {})
        .with({ kind: P.union("received", "lost") }, ({ kind }) => {
          message[kind] = step;
        })
        .with({ kind: "copied" }, ({ copy }) => {
          const twin = { ...message, copied: step };
          this.drawn.set(copy, twin);
          this.messages.splice(this.messages.lastIndexOf(message) + 1, 0, twin);
        })
        .exhaustive();
    }
  }

  hint(step: number, node: number, hints: readonly (LinkHint | undefined)[] = []): void {
    for (let port = 0; this.snapshot.network.outgoing[node][port] !== undefined; port++) {
      const channel = this.snapshot.network.outgoing[node][port];
      if (hints[port] === this.lastHints[channel]) continue;
      this.lastHints[channel] = hints[port];
      const { link, back } = this.routes[channel];
      this.links[link].look.push([step, lookOf(hints[port], back === true)]);
    }
  }

  private add(inFlight: InFlight, step: number): Message {
    const { channel, message: json } = inFlight;
    const [full, short] = json === undefined ? ["?", "?"] : [show, brief].map((say) => say(fromJson(json)));
    const message = {
      ...this.routes[channel],
      text: this.text(full),
      brief: this.text(short),
      sent: this.story.kind === "synchronous" ? step - 1 : step,
    };
    this.messages.push(message);
    this.drawn.set(inFlight, message);
    return message;
  }
}

function lookOf(hint: LinkHint | undefined, fromFarEnd: boolean): LinkLook {
  if (hint === undefined) return { points: 0 };
  if (hint === "pruned") return { points: 0, mark: "pruned" };
  const points = hint.endsWith("out") === fromFarEnd ? -1 : 1;
  return hint.startsWith("flipped") ? { points, mark: "flipped" } : { points };
}
