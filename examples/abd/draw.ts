// A copy reads "v1 new": its version, and then its value.
import type { DrawMessage } from "ringleader";
import { match, P } from "ts-pattern";
import type { Copy, Message } from "./automaton.ts";

export const copyLabel = ({ version, value }: Copy) => `v${version} ${value}`;

export const operationsLabel = (operations: readonly { call: { kind: string }; result?: string }[]) =>
  operations.map(({ call, result = "?" }) => `${call.kind} → ${result}`).join("\n");

export const drawMessage: DrawMessage<Message> = (message) =>
  match(message)
    .with({ kind: P.union("query", "stored") }, ({ kind, id }) => `${kind} #${id}`)
    .with({ kind: P.union("store", "copy") }, ({ kind, id, copy }) => `${kind}(${copyLabel(copy)}) #${id}`)
    .exhaustive();
