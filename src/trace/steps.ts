// Reading a recorded step: its action, and the messages in it. record-step.ts writes one.

import { match, P } from "ts-pattern";
import { type Action, MESSAGE_ACTIONS, NODE_ACTIONS, type ReplayStep } from "../engine/systems/action.ts";
import { NO_NODE } from "../engine/systems/system.ts";
import { withSelfChannels } from "../model/network/build.ts";
import { Topology } from "../model/network/network.ts";
import { decodeFrozen, type Json } from "../model/value/decode.ts";
import { sameJson } from "./json.ts";
import type { Carried, NodeStep, Step, Story } from "./story.ts";

export function topologyOf({ network }: Story): Topology {
  const { inputs, selfChannels: _, awake: __, recovering: ___, ...wiring } = network;
  const given = inputs && { inputs: decodeFrozen(JSON.stringify(inputs)) as unknown[] };
  return new Topology({ ...wiring, uids: [...wiring.uids], ...given });
}

/** The network with the nodes' channels to themselves. A step's channels and ports refer to this one. */
export function wiresOf(story: Story): Topology {
  return story.network.selfChannels ? withSelfChannels(topologyOf(story)) : topologyOf(story);
}

/** What is needed to take a recorded step again: its action and its choices. */
export function replayStepOf(step: Step, network: Topology): ReplayStep {
  const chosen = step.event === "machine" ? [{ node: NO_NODE, outcome: step.outcome }] : step.actions;
  const outcomes = new Map(chosen.flatMap(({ node, outcome }) => (outcome ? [[node, outcome]] : [])));
  return { action: actionIn(step, network), outcomes };
}

/** The steps to take again. A machine's start is recorded like any other step, so only its place tells it apart. */
export function replayStepsOf({ steps }: Story, network: Topology): ReplayStep[] {
  return steps.map((step, number) => ({
    ...replayStepOf(step, network),
    ...(number === 0 && step.event === "machine" && { action: { kind: "start" } }),
  }));
}

/**
 * The first recorded step that a replay did not repeat, or -1. Drops are passed over, since no handler runs in one, and
 * a file of version 1 has none.
 */
export function firstDifference(recorded: Story, replayed: Story): number {
  const steps = replayed.steps.filter(({ event }) => event !== "drop");
  // What an action reads is known only for some code, and is no part of the run.
  const bare = (step?: Step) => (step?.event === "machine" ? { ...step, read: [], wrote: [] } : step);
  let next = 0;
  return recorded.steps.findIndex(
    (step) => step.event !== "drop" && !sameJson(bare(step), bare(steps[next++])),
  );
}

function actionIn(step: Step, { incoming, wiring }: Topology): Action {
  return match(step)
    .returnType<Action>()
    .with({ event: "start" }, ({ faults }) => ({ kind: "start", faults }))
    .with({ event: "round" }, ({ faults, lies }) => ({
      kind: "round",
      faults,
      lies: lies?.map(({ channel, message }) => ({ channel, message: JSON.stringify(message) })),
    }))
    .with({ event: "machine" }, ({ label, state }) => ({
      kind: "machine",
      ...((state !== undefined || label !== "") && { label }),
    }))
    .with({ event: P.union(...NODE_ACTIONS) }, ({ event, actions: [{ node }], faults }) => ({
      kind: event,
      node,
      faults,
    }))
    .with({ event: "action" }, ({ name = "", actions: [{ node }], faults }) => ({
      kind: "action",
      name,
      node,
      faults,
    }))
    .with(
      { event: P.union(...MESSAGE_ACTIONS, "lie") },
      ({ event, actions: [{ node }], place = 0, faults }) => {
        const { port, message } = messageIn(step) as Carried;
        const where = { node, channel: incoming[node][port], faults };
        if (event === "lie") return { ...where, kind: event, message: JSON.stringify(message) };
        return {
          ...where,
          kind: event,
          place,
          ...(wiring.environment?.unreliable && { text: JSON.stringify(message) }),
        };
      },
    )
    .exhaustive();
}

export function nodeStepsOf(step: Step): readonly NodeStep[] {
  return step.event === "machine" ? [] : step.actions;
}

/** The message that an event under schedules concerns. */
export function messageIn(step: Step): Carried | undefined {
  return step.event === "machine" ? undefined : (step.struck ?? step.actions[0]?.received?.[0]);
}

/** What the handlers of a step put on the channels. */
export function sendsIn(step: Step, network: Topology): { channel: number; message: Json | undefined }[] {
  const along = (ports: readonly number[], messages: readonly Carried[] = []) =>
    messages.map(({ port, message }) => ({ channel: ports[port], message }));
  const sentBy = ({ node, sent }: NodeStep) => along(network.outgoing[node], sent);
  if (step.event !== "round") return nodeStepsOf(step).flatMap(sentBy);
  // A round records no node that crashed, and only one if it threw, so a message may be known from either end.
  const known = step.actions.flatMap((each) => [
    ...sentBy(each),
    ...along(network.incoming[each.node], each.received),
  ]);
  const byChannel = new Map<number, Json | undefined>(
    known.map(({ channel, message }) => [channel, message]),
  );
  for (const channel of step.faults?.lost ?? []) byChannel.set(channel, byChannel.get(channel));
  for (const { channel } of step.lies ?? []) byChannel.delete(channel);
  return [...byChannel].map(([channel, message]) => ({ channel, message }));
}
