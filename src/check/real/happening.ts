// What can be seen of one node's step from outside. A log and an implementation are both compared with the model in these terms.
import { type BaseSystem, type Nodes, nodesOf } from "../../engine/systems/automaton-system.ts";
import type { LocalState, LocalStep } from "../../engine/systems/local-state.ts";
import type { Played } from "../../engine/systems/moves.ts";
import { listed } from "../../model/base/words.ts";
import { decode } from "../../model/value/decode.ts";
import { equal } from "../../model/value/equal.ts";
import { show } from "../../model/value/show.ts";

/** Values are canonical texts. A field that is absent may be anything. */
export interface Happening {
  readonly event: "start" | "wake" | "receive" | "action" | "recover" | "round" | "step";
  readonly sender?: number;
  readonly port?: number;
  readonly message?: string;
  readonly name?: string;
  readonly label?: string;
  readonly inbox?: string;
  /** A machine's is its state. */
  readonly output?: string;
  readonly sent?: readonly Sent[];
}

export interface Sent {
  readonly to: number;
  readonly port?: number;
  readonly message: string;
}

const EVENTS: Record<string, Happening["event"]> = { run: "action", trans: "round" };

/** The step must not have thrown. */
export function happeningOf(system: BaseSystem, node: number, step: LocalStep): Happening {
  const { table, wires } = nodesOf(system);
  const event = EVENTS[step.handler] ?? step.handler;
  const arrived = (port: number) => step.received.find((each) => each.port === port);
  const textOf = (envelope?: { message: number }) =>
    envelope ? table.messages.text(envelope.message) : "null";
  const [first] = event === "receive" ? step.received : [];
  return {
    event,
    sender: first && wires.uids[wires.channels[wires.incoming[node][first.port]].from],
    port: first?.port,
    message: first && textOf(first),
    name: step.action,
    inbox:
      event === "round" ? `[${wires.incoming[node].map((_, port) => textOf(arrived(port)))}]` : undefined,
    output: table.outputText((step.after as LocalState).output),
    sent: step.sent.map((each) => ({
      to: wires.uids[wires.neighbour(node, each.port)],
      port: each.port,
      message: textOf(each),
    })),
  };
}

/** The same for a machine, which was in `state`. */
export function happeningOfMachine(
  system: BaseSystem,
  state: Int32Array,
  { move, effect }: Played,
): Happening {
  const { action } = system.decode(state, move);
  const output = system.memory?.wholeText(effect.state) ?? system.text(0, effect.state[0]);
  return action.kind === "machine"
    ? { event: "step", label: action.label, output, sent: [] }
    : { event: "start", output };
}

/** The step as its handler made it, before any crash inside it kept messages from going out. */
export function uncut({ table }: Nodes, step: LocalStep): LocalStep {
  if (!step.after?.crashed) return step;
  const outcomes = table.outcomesLike(step, step.before as LocalState, step.received[0]);
  return outcomes.find(({ choices }) => equal(choices, step.choices)) as LocalStep;
}

/** Equal values have different texts only if their keys or members are in another order. */
export function sameValue(seen: string | undefined, text: string | undefined): boolean {
  return (
    seen === undefined || seen === text || (seen.length === text?.length && equal(decode(seen), decode(text)))
  );
}

/** Whether all that was seen is as in the model. */
export function fits(seen: Happening, model: Happening, { network }: BaseSystem): boolean {
  const { unordered, unreliable } = network.wiring.environment ?? {};
  return (
    seen.event === model.event &&
    (seen.sender ?? model.sender) === model.sender &&
    (seen.name ?? model.name) === model.name &&
    (seen.label ?? model.label) === model.label &&
    sameValue(seen.message, model.message) &&
    sameValue(seen.inbox, model.inbox) &&
    sameValue(seen.output, model.output) &&
    (seen.sent === undefined || sameSends(seen.sent, model.sent ?? [], !unordered && !unreliable))
  );
}

/** Only the order of messages to one node matters, and only on a FIFO channel. */
function sameSends(seen: readonly Sent[], sent: readonly Sent[], isFifo: boolean): boolean {
  const left = [...sent];
  const takeOut = ({ to, port, message }: Sent) => {
    const at = left.findIndex(
      (each) =>
        each.to === to && (port ?? each.port) === each.port && (isFifo || sameValue(message, each.message)),
    );
    return at >= 0 && sameValue(message, left.splice(at, 1)[0].message);
  };
  return seen.length === sent.length && seen.every(takeOut);
}

const shown = (text: string | undefined) => (text === undefined ? "something" : show(decode(text)));

export function describeEvent({ event, sender, message, name, label, inbox }: Happening): string {
  if (event === "receive")
    return `receives ${shown(message)}${sender === undefined ? "" : ` from node ${sender}`}`;
  if (event === "round") return `has a round in which it receives ${shown(inbox)}`;
  if (event === "action" || event === "step") return `takes the ${event} ${show(name ?? label ?? "…")}`;
  return `${event}s`;
}

export function describeOutcome({ event, output, sent }: Happening): string {
  const sends = sent?.map(({ to, message }) => `${shown(message)} to node ${to}`);
  const parts = [
    output && `shows ${shown(output)}`,
    sends && event !== "step" && `sends ${listed(sends) || "nothing"}`,
  ];
  return parts.filter(Boolean).join(" and ");
}
