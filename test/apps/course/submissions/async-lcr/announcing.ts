// Its state is a bare string, and it announces the result with an empty one.
import { asynchronous } from "ringleader";

export default asynchronous({
  start: () => "unknown",
  wake: (_, { uid, send }) => send(0, uid),
  receive(status, seen, _, { uid, send }) {
    if (status === "leader" || (seen !== "" && seen < uid)) return status;
    send(0, seen === uid ? "" : seen);
    return seen === uid ? "leader" : "not-leader";
  },
  output: (status) => ({ status }),
});
