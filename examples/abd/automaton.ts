// The register of Attiya, Bar-Noy and Dolev, with one writer. A write stores a new version at a majority of replicas.
// A read asks a majority for theirs, and stores the newest at a majority before it returns that: the write-back.
import { asynchronous, type Operation, roles, type SendingNode } from "ringleader";
import { match, P } from "ts-pattern";

type Call = { kind: "read" } | { kind: "write"; value: string };
export type Copy = { version: number; value: string };

/** `id` numbers a client's requests, so that it can tell a late answer. */
export type Message = { id: number } & (
  | { kind: "query" }
  | { kind: "store"; copy: Copy }
  | { kind: "copy"; copy: Copy }
  | { kind: "stored" }
);
type Client = { operations: { call: Call; result?: string }[]; id: number; answers: number; newest: Copy };

export const FIRST: Copy = { version: 0, value: "old" };

const newer = (a: Copy, b: Copy) => (b.version > a.version ? b : a);

const replica = asynchronous<{ copy: Copy }, Message, readonly Operation<Call, string>[]>({
  start: () => ({ copy: FIRST }),
  receive(state, message, _, { sender, sendTo }) {
    match(message)
      .with({ kind: "query" }, ({ id }) => sendTo(sender, { kind: "copy", id, copy: state.copy }))
      .with({ kind: "store" }, ({ id, copy }) => {
        state.copy = newer(state.copy, copy);
        sendTo(sender, { kind: "stored", id });
      })
      .with({ kind: P.union("copy", "stored") }, () => {})
      .exhaustive();
  },
  output: () => [],
});

const client = (calls: readonly Call[], writesBack: boolean) =>
  asynchronous<Client, Message, readonly Operation<Call, string>[], "call">({
    start: () => ({ operations: [], id: 0, answers: 0, newest: FIRST }),
    actions: {
      call: {
        when: ({ operations }) =>
          operations.length < calls.length && operations.every(({ result }) => result),
        run(state, node) {
          const call = calls[state.operations.length];
          state.operations.push({ call });
          state.newest =
            call.kind === "read" ? FIRST : { version: state.newest.version + 1, value: call.value };
          request(state, call.kind === "read" ? "query" : "store", node);
        },
      },
    },
    receive(state, message, _, node) {
      if (message.id !== state.id) return;
      const isMajority = ++state.answers > node.members("replica").length / 2;
      match(message)
        .with({ kind: "copy" }, ({ copy }) => {
          state.newest = newer(state.newest, copy);
          if (isMajority && writesBack) request(state, "store", node);
          else if (isMajority) finish(state);
        })
        .with({ kind: "stored" }, () => {
          if (isMajority) finish(state);
        })
        .with({ kind: P.union("query", "store") }, () => {})
        .exhaustive();
    },
    output: ({ operations }) => operations,
  });

function request(state: Client, kind: "query" | "store", { members, sendTo }: SendingNode<Message>): void {
  const id = ++state.id;
  state.answers = 0;
  for (const uid of members("replica"))
    sendTo(uid, kind === "query" ? { kind, id } : { kind, id, copy: state.newest });
}

function finish(state: Client): void {
  const last = state.operations[state.operations.length - 1];
  last.result = last.call.kind === "read" ? state.newest.value : "ok";
  state.id++;
}

export const abd = ({ writesBack }: { writesBack: boolean }) =>
  roles({
    replica,
    writer: client([{ kind: "write", value: "new" }], writesBack),
    reader: client([{ kind: "read" }, { kind: "read" }], writesBack),
  });
