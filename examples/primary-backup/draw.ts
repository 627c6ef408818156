// How views, servers and messages read in a picture. A view's number is written "v2".
import type { DrawMessage, Operation } from "ringleader";
import { match } from "ts-pattern";
import type { Call, Message, Server, View } from "./automaton.ts";

const callLabel = (call: Call) => (call.kind === "read" ? "read" : `append ${call.text}`);

export const viewLabel = ({ number, primary, backup }: View) =>
  `view v${number}\nprimary ${primary}\nbackup ${backup ?? "none"}`;

export function serverLabel(uid: number, { view, store }: Server): string {
  const duty = uid === view.primary ? "primary" : uid === view.backup ? "backup" : "idle";
  return `${duty} in v${view.number}\nhas "${store.text}"`;
}

export const clientLabel = (operations: readonly Operation<Call, string>[]) =>
  operations.map(({ call, result }) => `${callLabel(call)} → ${JSON.stringify(result) ?? "?"}`).join("\n");

export const drawMessage: DrawMessage<Message> = (message) =>
  match(message)
    .with({ kind: "ping" }, ({ ready }) => `ping(v${ready})`)
    .with({ kind: "view" }, ({ view }) => `view(v${view.number}, ${view.primary}, ${view.backup ?? "none"})`)
    .with({ kind: "transfer" }, ({ view, store }) => `transfer(v${view.number}, "${store.text}")`)
    .with({ kind: "transferred" }, ({ number }) => `transferred(v${number})`)
    .with({ kind: "request" }, ({ call }) => callLabel(call))
    .with({ kind: "forward" }, ({ number, request }) => `forward(v${number}, ${callLabel(request.call)})`)
    .with({ kind: "forwarded" }, ({ number, client }) => `forwarded(v${number}, for ${client})`)
    .with({ kind: "reply" }, ({ result }) => `reply("${result}")`)
    .exhaustive();
