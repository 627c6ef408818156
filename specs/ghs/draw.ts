// A component is named by its leader, and a link by its weight.
import type { Draw, DrawMessage } from "ringleader";
import { match, P } from "ts-pattern";
import { toParent } from "../drawing.ts";
import type { Message, State } from "./automaton.ts";

export const draw: Draw<State> = ({ state: { leader, parent } }) => ({
  label: `component ${leader}`,
  links: toParent(parent),
});

export const drawMessage: DrawMessage<Message> = (message) =>
  match(message)
    .with({ kind: P.union("test", "rename") }, ({ kind, leader }) => `${kind}(${leader})`)
    .with(
      { kind: P.union("report", "choice") },
      ({ kind, link }) => `${kind}(${link ? `weight ${link[0]}` : "none"})`,
    )
    .with({ kind: "connect" }, () => "connect")
    .exhaustive();
