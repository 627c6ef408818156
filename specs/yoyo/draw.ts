// Yo-Yo as the lecture draws it: sources, internal nodes and sinks, and links that point, flip and are pruned.
import type { Draw, DrawMessage, MachineDraw, NodeShape } from "ringleader";
import type { Message, Role, State } from "./automaton.ts";
import { noInternalSource, sourcesFall, sourcesNeverRise } from "./claims.ts";
import { roleIn, type State as Whole } from "./iterations.ts";
import type { Output } from "./rules.ts";

const SHAPES: Record<Role, NodeShape> = { source: "square", internal: "hexagon", sink: "diamond" };

/** It reads only the output, so it serves a student's automaton too. */
export const drawRole: Draw<unknown, Output> = ({ output: { status, roles } }) => {
  if (status !== "unknown") return { label: status };
  const role = roles.at(-1);
  return role ? { shape: SHAPES[role], legend: role, label: `${role} #${roles.length}` } : { label: "" };
};

export const drawLinks: Draw<State> = ({ state: { iterations, phase } }) => ({
  links: iterations.at(-1)?.map((link, port) => {
    if (phase === "done" || link === "pruned") return "pruned";
    const before = iterations.at(-2)?.[port] ?? link;
    return before === link ? link : (`flipped-${link}` as const);
  }),
});

/** A value that flows down is a bare uid, and a vote may ask for its link to be pruned. */
export const drawMessage: DrawMessage<Message> = (message) => {
  if (message.kind === "vote") return `${message.yes ? "YES" : "NO"}${message.prune ? "+PRUNE" : ""}`;
  return message.kind === "hello" ? `hello(${message.uid})` : `${message.uid}`;
};

/** The claims that fail only because some node becomes a source. */
const NO_NEW_SOURCES = [noInternalSource, sourcesFall, sourcesNeverRise].map(({ name }) => name);

/** The same picture for the machine whose step is a whole iteration. */
export const drawIteration: MachineDraw<Whole> = ({ uid, neighbours, state, before = state, broken }) => {
  const way = ({ links }: Whole, other: number) =>
    links.find((link) => link.includes(uid) && link.includes(other))?.[0];
  const links = neighbours.map((other) => {
    const from = way(state, other);
    if (from === undefined) return "pruned";
    const link = from === uid ? "out" : "in";
    return from === way(before, other) ? link : (`flipped-${link}` as const);
  });
  const [was, role] = [roleIn(before, uid), roleIn(state, uid)];
  if (!role) return { links, label: state.retired.includes(uid) ? "retired" : "leader" };
  return {
    links,
    shape: SHAPES[role],
    legend: role,
    label: was === role ? role : `${was} → ${role}`,
    guilty: role === "source" && was !== "source" && NO_NEW_SOURCES.includes(broken ?? ""),
  };
};
