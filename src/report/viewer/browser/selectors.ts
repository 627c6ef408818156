// The view model, read at any step without playing the steps before it.
import type { History, Look, Message, ViewModel } from "../view-model.ts";
import { byId } from "./dom.ts";

/** The run that the page shows, and its last step. Nothing may keep what it derives from them past `setModel`. */
export let model: ViewModel;
export let LAST: number;

export function setModel(next: ViewModel): void {
  model = next;
  LAST = next.frames.length - 1;
}

/** What the reader is looking at. */
export interface Moment {
  readonly step: number;
  readonly selected: number | undefined;
  /** Counts the times round the loop of a run that never ends, from 1. */
  readonly lap: number;
}

/** The index of the last change up to the step, or -1. */
function changeAt<Value>(history: History<Value>, step: number): number {
  let [low, high] = [0, history.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (history[middle][0] <= step) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function valueAt<Value>(history: History<Value>, step: number): Value | undefined {
  return history[changeAt(history, step)]?.[1];
}

export function changesAt<Value>(history: History<Value>, step: number): boolean {
  return step > 0 && history[changeAt(history, step)]?.[0] === step;
}

export function textAt(history: History<number>, step: number): string {
  return model.texts[valueAt(history, step) ?? -1] ?? "";
}

export function lookAt(actor: number, step: number): Look {
  return model.looks[valueAt(model.actors[actor].look, step) ?? -1] ?? { shape: "circle", caption: [] };
}

/** The lines of an actor's caption that a step adds or changes. */
export function newInCaption(actor: number, step: number): string[] {
  const before = lookAt(actor, step - 1).caption;
  return lookAt(actor, step).caption.filter((line) => !before.includes(line));
}

/** All that is written beside a node. */
export function captionAt(node: number, step: number): string[] {
  const { givens, role = "" } = model.actors[node];
  const lines = [role, isDown(node, step) ? "crashed" : "", ...lookAt(node, step).caption, givens.join(", ")];
  return [...new Set(lines)].filter(Boolean);
}

/** Those in flight after the step, and those that it delivered or lost. Oldest first. */
export function messagesAt(step: number): Message[] {
  const sentBy = model.kind === "synchronous" ? step - 1 : step;
  return model.messages.filter(
    (message) => (message.copied ?? message.sent) <= sentBy && step <= (endOf(message) ?? Infinity),
  );
}

/** The step at which a message leaves its channel. */
export function endOf({ received, lost }: Message): number | undefined {
  return received ?? lost;
}

export function briefOf({ brief, lie }: Message): string {
  return `${lie ? "lie: " : ""}${model.texts[brief]}`;
}

export function isDown(actor: number, step: number): boolean {
  return model.actors[actor].down.some(([crash, restart = Infinity]) => crash <= step && step < restart);
}

/** The actor that takes a step, if there is just one. */
export function actorOf(step: number): number | undefined {
  const { actors } = model.frames[step];
  return actors.length === 1 ? actors[0] : undefined;
}

/** "node 1", or "acceptor 1". */
export function titleOf(actor: number): string {
  const { role = "node", name } = model.actors[actor];
  return `${role} ${name}`;
}

export function endsOf({ link, back }: Message): [sender: number, receiver: number] {
  const { from, to } = model.links[link];
  return back ? [to, from] : [from, to];
}

export function isGuilty(actor: number, step: number): boolean {
  return step === LAST && model.failure?.guilty.includes(actor) === true;
}

/** While the reader asks for causes: whether what an actor does in a step did not lead to the failure. */
export function isAside(actor: number, step: number): boolean {
  const causes = shownCauses();
  return causes !== undefined && step > causes.upTo[actor];
}

export function isMessageAside(message: Message): boolean {
  const [[sender, receiver], end] = [endsOf(message), endOf(message)];
  if (end !== undefined) return isAside(receiver, end);
  return shownCauses()?.inFlight === false || isAside(sender, message.sent);
}

function shownCauses() {
  const causes = model.failure?.causes;
  return typeof causes === "object" && byId("causes").ariaPressed === "true" ? causes : undefined;
}

export function stepName(step: number): string {
  return step === 0 ? "Start" : `${model.noun[0].toUpperCase()}${model.noun.slice(1)} ${step}`;
}
