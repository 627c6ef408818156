// Primary-backup with a view server, which says who is primary and who is backup in each numbered view. The primary
// answers a call only once the backup of its view has done it too. Each client makes one call, and retries for ever.
import { asynchronous, type Operation, roles, type SendingNode } from "ringleader";

export type View = { number: number; primary: number; backup: number | null };
export type Call = { kind: "read" } | { kind: "append"; text: string };
type Request = { client: number; call: Call };
/** Each client's result is kept, so that a repeated request is not done twice. */
type Store = { text: string; results: Record<number, string> };
export type Message =
  | { kind: "ping"; ready: number }
  | { kind: "view"; view: View }
  | { kind: "transfer"; view: View; store: Store }
  | { kind: "transferred"; number: number }
  | { kind: "request"; call: Call }
  | { kind: "forward"; number: number; request: Request }
  | { kind: "forwarded"; number: number; client: number }
  | { kind: "reply"; result: string };

/** Four views let a server be dropped, come back as the backup, and take over. */
export const LAST_VIEW = 4;

const firstView = ([primary, backup]: readonly number[]): View => ({ number: 1, primary, backup });

// A view ends only after its primary has acknowledged it, by which time its backup has the store.
const viewServer = asynchronous<{ view: View; acked: boolean }, Message, View, "announce" | "suspect">({
  start: ({ members }) => ({ view: firstView(members("server")), acked: true }),
  actions: {
    announce: { run: ({ view }, node) => tellServers(node, { kind: "view", view }) },
    // Either server may seem to be dead, rightly or not.
    suspect: {
      optional: true,
      when: ({ view, acked }) => acked && view.backup !== null && view.number < LAST_VIEW,
      run({ view }, { choose, members }) {
        const primary = choose(members("server"), "survivor");
        return { view: { number: view.number + 1, primary, backup: null }, acked: false };
      },
    },
  },
  receive(state, message, _, { sender }) {
    if (message.kind !== "ping") return;
    const { number, primary, backup } = state.view;
    if (sender === primary && message.ready === number) state.acked = true;
    if (sender !== primary && backup === null && state.acked && number < LAST_VIEW)
      [state.view, state.acked] = [{ number: number + 1, primary, backup: sender }, false];
  },
  output: ({ view }) => view,
});

/** `ready` is the last view in which this server could serve. The primary forwards one request at a time. */
export type Server = { view: View; ready: number; store: Store; pending: Request | null };

function execute(store: Store, { client, call }: Request): string {
  if (client in store.results) return store.results[client];
  if (call.kind === "append") store.text += call.text;
  store.results[client] = call.kind === "read" ? store.text : "ok";
  return store.results[client];
}

const server = (forwardsReads: boolean) =>
  asynchronous<Server, Message, string, "ping">({
    start({ members }) {
      return {
        view: firstView(members("server")),
        ready: 1,
        store: { text: "", results: {} },
        pending: null,
      };
    },
    actions: {
      ping: {
        run({ view, ready, store }, { uid, members, sendTo }) {
          sendTo(members("viewServer")[0], { kind: "ping", ready });
          if (view.primary === uid && view.backup !== null && ready < view.number)
            sendTo(view.backup, { kind: "transfer", view, store });
        },
      },
    },
    receive(state, message, _, { uid, sender, sendTo }) {
      if ("view" in message && message.view.number > state.view.number)
        [state.view, state.pending] = [message.view, null];
      const { number, primary, backup } = state.view;

      // A view with a new backup begins with a transfer of the store.
      if (primary === uid && backup === null) state.ready = number;
      if (message.kind === "transfer" && message.view.number === number) {
        if (state.ready < number) [state.store, state.ready] = [message.store, number];
        sendTo(sender, { kind: "transferred", number });
      }
      if (message.kind === "transferred" && message.number === number) state.ready = number;
      if (state.ready < number) return;

      const answer = (request: Request) =>
        sendTo(request.client, { kind: "reply", result: execute(state.store, request) });
      if (message.kind === "request" && primary === uid) {
        const request = { client: sender, call: message.call };
        if (backup === null || (message.call.kind === "read" && !forwardsReads)) return answer(request);
        state.pending ??= request;
        sendTo(backup, { kind: "forward", number, request: state.pending });
      }
      if (message.kind === "forward" && message.number === number) {
        execute(state.store, message.request);
        sendTo(sender, { kind: "forwarded", number, client: message.request.client });
      }
      if (
        message.kind === "forwarded" &&
        message.number === number &&
        message.client === state.pending?.client
      ) {
        answer(state.pending);
        state.pending = null;
      }
    },
    output: ({ store }) => store.text,
  });

// A client may take any server for the primary, so it asks them all.
const client = (call: Call) =>
  asynchronous<{ called: boolean; result: string | null }, Message, Operation<Call, string>[], "call">({
    start: () => ({ called: false, result: null }),
    actions: {
      call: {
        when: ({ result }) => result === null,
        run(state, node) {
          state.called = true;
          tellServers(node, { kind: "request", call });
        },
      },
    },
    receive(state, message) {
      if (message.kind === "reply") state.result ??= message.result;
    },
    output: ({ called, result }) => (called ? [result === null ? { call } : { call, result }] : []),
  });

function tellServers({ members, sendTo }: SendingNode<Message>, message: Message): void {
  for (const uid of members("server")) sendTo(uid, message);
}

export const primaryBackup = ({ forwardsReads }: { forwardsReads: boolean }) =>
  roles({
    viewServer,
    server: server(forwardsReads),
    writer: client({ kind: "append", text: "a" }),
    reader: client({ kind: "read" }),
  });
