import { match, P } from "ts-pattern";
import type { LinkHint } from "../../model/drawing.ts";
import { fromJson } from "../../model/value/decode.ts";
import { show } from "../../model/value/show.ts";
import type { Fate, InFlight, Snapshot } from "../../trace/snapshot.ts";
import type { Story } from "../../trace/story.ts";
import { ignoringIn } from "./ignoring.ts";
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
        .with({ kind: "copied" }, ({ copy }) => {
          const twin = { ...message, copied: step };
          this.drawn.set(copy, twin);
          this.messages.splice(this.messages.lastIndexOf(message) + 1, 0, twin);
        })
        .exhaustive();
    }
    // A story does not record what they would have said.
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
    const [full, short] = json === undefined ? ["?", "?"] : [show, brief].map((say) => say(fromJson(json)));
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
