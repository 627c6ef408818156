// As in the paper's figures, an entry of a log is shown by its term. "T2" is the sender's term, and "@1" an index.
import type { Draw, DrawMessage } from "ringleader";
import { match } from "ts-pattern";
import type { Entry, Message, Output } from "./automaton.ts";

const termsOf = (log: readonly Entry[]) => `[${log.map(({ term }) => term).join(" ")}]`;

export const draw: Draw<unknown, Output> = ({ output: { role, term, log, commit } }) => ({
  label: `${role} T${term}\nlog ${termsOf(log)}${commit.index > 0 ? `\ncommitted @${commit.index}` : ""}`,
});

export const drawMessage: DrawMessage<Message> = (message) =>
  match(message)
    .with({ kind: "requestVote" }, ({ term }) => `RequestVote(T${term})`)
    .with({ kind: "vote" }, ({ term }) => `Vote(T${term})`)
    .with({ kind: "append" }, ({ term, entries, prevIndex }) =>
      entries.length === 0
        ? `Heartbeat(T${term})`
        : `Append(T${term}, ${termsOf(entries)} @${prevIndex + 1})`,
    )
    .with({ kind: "appended" }, ({ term, index }) => `Appended(T${term}, @${index})`)
    .with({ kind: "mismatch" }, ({ term, index }) => `Mismatch(T${term}, @${index})`)
    .exhaustive();
