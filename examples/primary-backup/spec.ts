import { cluster, everyNode, linearizable, reachable, spec } from "ringleader";
import { LAST_VIEW, primaryBackup } from "./automaton.ts";
import { clientLabel, drawMessage, serverLabel, viewLabel } from "./draw.ts";

export const primaryBackupSpec = (name: string, automaton: ReturnType<typeof primaryBackup>) =>
  spec({
    name,
    automaton,
    scope: cluster({ viewServer: 1, server: 2, writer: 1, reader: 1 }),
    environment: { unreliable: true },
    properties: [
      linearizable("it acts as one copy", {
        start: "",
        operations: ({ role, output }) => (role === "writer" || role === "reader" ? output : []),
        apply: (text, call) => (call.kind === "read" ? [text, text] : [text + call.text, "ok"]),
      }),
      everyNode("no append is done twice", ({ role, output }) => role !== "server" || output.length <= 1),
      reachable("the append is read", ({ nodes }) =>
        nodes.some(({ role, state }) => role === "reader" && state.result === "a"),
      ),
      reachable("the append lasts to the last view", ({ nodes }) =>
        nodes.some(
          ({ role, state }) => role === "server" && state.ready === LAST_VIEW && state.store.text === "a",
        ),
      ),
    ],
    draw: ({ role, uid, state, output }) => {
      if (role === "server") return { label: serverLabel(uid, state) };
      return { label: role === "viewServer" ? viewLabel(output) : clientLabel(output) };
    },
    drawMessage,
  });

export default primaryBackupSpec("primary-backup", primaryBackup({ forwardsReads: true }));
