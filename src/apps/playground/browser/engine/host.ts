// Stands in for node/node-host.ts.
import { LimitReached } from "../../../../model/base/errors.ts";
import { counted, grouped } from "../../../../model/base/words.ts";
import { codeReader, type Host } from "../../../../usercode/host.ts";
import { inspector } from "./inspector.ts";
import { locate, trail } from "./locations.ts";
import { reportProgress } from "./page-link.ts";

// A worker cannot measure its memory, and a browser ends a tab that takes too much.
const MAX_STATES = 30_000_000;
const MAX_BYTES_AT_ONCE = 2 ** 30;
const ADVICE = "which is all that the playground allows. The command has no such limit";

/** Called often while the engine works. */
export const heartbeat = { listener: () => {} };

export function nodeHost(): Host {
  return {
    // Stop ends the whole worker, so there is no flag to poll.
    checkInterrupt: () => heartbeat.listener(),
    checkMemory(bytes) {
      if (bytes > MAX_BYTES_AT_ONCE)
        throw new LimitReached(`it needs over 1 GB of memory at once, ${ADVICE}`);
    },
    onStates(states) {
      if (states > MAX_STATES) throw new LimitReached(`it has over ${grouped(MAX_STATES)} states, ${ADVICE}`);
      reportProgress(() => ({ text: `${counted(states, "state")} on this network` }));
    },
    locate,
    trail,
    ...codeReader(inspector),
  };
}
