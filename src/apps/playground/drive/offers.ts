// The moves that can be made next, in words.
import { match, P } from "ts-pattern";
import type { Action } from "../../../engine/systems/action.ts";
import type { BaseSystem } from "../../../engine/systems/automaton-system.ts";
import type { PickedFault } from "../../../engine/systems/fault-picks.ts";
import { type Move, movesFrom, type Played, play } from "../../../engine/systems/moves.ts";
import type { Pick } from "../../../engine/systems/system.ts";
import { times } from "../../../model/base/arrays.ts";
import type { Json } from "../../../model/value/decode.ts";
import { describeStep, type LabelOf, namesIn, showJson } from "../../../report/step-text.ts";
import { recordStep } from "../../../trace/record-step.ts";
import { Snapshot } from "../../../trace/snapshot.ts";
import { messageIn, nodeStepsOf } from "../../../trace/steps.ts";
import type { Story } from "../../../trace/story.ts";
import type { Parse } from "../../../usercode/field-order.ts";

const VERBS: Record<Action["kind"], string> = {
  start: "Start",
  round: "Play",
  machine: "Take",
  wake: "Wake",
  receive: "Deliver",
  action: "Fire",
  lose: "Lose",
  duplicate: "Duplicate",
  drop: "Drop",
  crash: "Crash",
  restart: "Restart",
  lie: "Forge",
};

export const MAX_OFFERS = 300;
const MAX_OPTIONS = 64;

/** Something to decide inside a move: what a handler chooses, or whether a fault strikes. */
export interface Choice {
  readonly key: number;
  readonly label: string;
  readonly options: readonly string[];
  readonly picked: number;
  readonly isFault: boolean;
}

/** A move as JSON. */
export interface OfferedMove {
  readonly event: number;
  readonly picks: readonly (readonly [key: number, option: number])[];
}

export interface Offer {
  readonly move: OfferedMove;
  readonly kind: Action["kind"];
  /** "Deliver", and then "3 from node 1 to node 2". */
  readonly verb: string;
  readonly label: string;
  readonly details: readonly string[];
  readonly choices: readonly Choice[];
  /** What to click in the picture: a node by its index, or a channel by the names at its ends. */
  readonly node?: number;
  readonly way?: string;
}

/** By event, the options that the user has picked so far. */
export type Picks = ReadonlyMap<number, ReadonlyMap<number, number>>;

/** A round's faults and choices have too many combinations to list, so each event is one offer, with choices in it. */
export class Offers {
  private readonly snapshot: Snapshot;
  private readonly names: string[];

  /** `state` is the one after the story's last step. */
  constructor(
    private readonly system: BaseSystem,
    private readonly state: Int32Array,
    private readonly story: Story,
    private readonly labelOf: LabelOf,
    private readonly parse: Parse,
  ) {
    this.snapshot = new Snapshot(story);
    for (const step of story.steps) this.snapshot.play(step);
    this.names = namesIn(story.network);
  }

  of(events: readonly number[], picks: Picks): Offer[] {
    if (this.system.nodes)
      return events.slice(0, MAX_OFFERS).map((event) => this.withChoices(event, picks.get(event)));
    const offers: Offer[] = [];
    for (const played of movesFrom(this.system, this.state, events))
      if (offers.push(this.offer(played, [])) === MAX_OFFERS) break;
    return offers;
  }

  /** By name, why a node can receive nothing now, where it cannot. */
  obstacles(): Record<string, string | false> {
    const { awake, crashed } = this.snapshot;
    const isAsleep = (node: number) => !awake.has(node) && !this.story.network.environment?.anyInitiators;
    const why = (node: number) => (crashed.has(node) ? "has crashed" : isAsleep(node) && "is asleep");
    return Object.fromEntries(this.names.map((name, node) => [name, why(node)]));
  }

  private withChoices(event: number, wanted: ReadonlyMap<number, number> = new Map()): Offer {
    const { played, asked } = this.play(event, wanted);
    const choices = [...asked].map(([key, count]): Choice => {
      const fault = this.system.faultOfPick?.(key);
      const shown = Math.min(count, MAX_OPTIONS);
      const words = fault ? this.fault(fault, event, key, shown) : this.choice(played.move, key, shown);
      return { key, ...words, picked: played.move.picks?.get(key) ?? 0, isFault: fault !== undefined };
    });
    return this.offer(played, choices);
  }

  private play(event: number, wanted: ReadonlyMap<number, number>) {
    const asked = new Map<number, number>();
    const pick: Pick = (key, count) => {
      asked.set(key, count);
      return Math.min(wanted.get(key) ?? 0, count - 1);
    };
    pick.isBlind = false;
    return { played: play(this.system, this.state.slice(), event, pick), asked };
  }

  private choice({ event, picks }: Move, node: number, count: number) {
    let verb = "flips";
    const options = times(count, (option) => {
      const { played } = this.play(event, new Map(picks).set(node, option));
      const taken = nodeStepsOf(recordStep(this.system, this.state, played, this.parse)).find(
        (each) => each.node === node,
      );
      if (taken?.flipped?.length !== (taken?.chose?.length ?? 0)) verb = "chooses";
      return taken?.chose?.join(", ") ?? `option ${option + 1}`;
    });
    return { label: `node ${this.names[node]} ${verb}`, options };
  }

  private fault(fault: PickedFault, event: number, key: number, count: number) {
    const actionAt = (option: number) =>
      this.system.decode(this.state, { event, picks: new Map([[key, option]]) }).action;
    const lieAt = (option: number) => {
      const action = actionAt(option);
      return action.kind === "round" ? action.lies?.[0] : undefined;
    };
    const index = (fault === "lie" ? lieAt(1)?.channel : actionAt(1).faults?.[fault]?.[0]) ?? 0;
    const way = () => `from ${this.endsOf(index).join(" to ")}`;
    const whether = (label: string) => ({ label, options: ["no", "yes"] });
    return match(fault)
      .with("crashed", () => whether(`node ${this.names[index]} crashes`))
      .with("restarted", () => whether(`node ${this.names[index]} restarts`))
      .with("byzantine", () => whether(`node ${this.names[index]} is Byzantine`))
      .with("lost", () => whether(`the message ${way()} is lost`))
      .with("unsent", () => ({ label: `messages not sent ${way()}`, options: times(count, String) }))
      .with("lie", () => ({
        label: `the lie ${way()}`,
        options: times(count, (option) =>
          option === 0 ? "none" : this.named(this.parse(lieAt(option)?.message ?? "null")),
        ),
      }))
      .exhaustive();
  }

  private offer(played: Played, choices: readonly Choice[]): Offer {
    const { move, effect } = played;
    const { action } = this.system.decode(this.state, move);
    const step = recordStep(this.system, this.state, played, this.parse);
    const [first] = describeStep(this.story, this.snapshot, step, this.labelOf);
    const thrown = effect.failure ? [`throws ${effect.failure.thrown.message}`] : [];
    const isWhole = step.event === "start" || step.event === "round";
    const message = messageIn(step)?.message ?? null;
    // A labelled message's value would come first, and push what the move does out of view.
    const effects = first?.details.filter((detail) => !detail.endsWith(` is ${showJson(message)}`)) ?? [];
    const details = [...(isWhole ? [] : effects), ...thrown];
    const node = "node" in action ? `node ${this.names[action.node]}` : "";
    const label = match(action)
      .with({ kind: "start" }, () => (step.event === "start" ? "with these choices" : `from ${first.text}`))
      .with({ kind: "round" }, () => `round ${this.story.steps.length}`)
      .with({ kind: "machine" }, () => first.text)
      .with({ kind: "action" }, ({ name }) => `${name} at ${node}`)
      .with(
        { channel: P.number },
        ({ channel }) => `${this.named(message)} from node ${this.endsOf(channel)[0]} to ${node}`,
      )
      .otherwise(() => node);
    const place =
      "channel" in action
        ? { way: this.endsOf(action.channel).join(" ") }
        : "node" in action && { node: action.node };
    const offered = { event: move.event, picks: [...(move.picks ?? [])] };
    return { move: offered, kind: action.kind, verb: VERBS[action.kind], label, details, choices, ...place };
  }

  private named(message: Json): string {
    return this.labelOf(message) ?? showJson(message);
  }

  private endsOf(channel: number): string[] {
    const { from, to } = this.snapshot.network.channels[channel];
    return [this.names[from], this.names[to]];
  }
}
