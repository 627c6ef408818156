import { type Context, createContext, runInContext } from "node:vm";
import { removeTraps } from "../semantics/traps.ts";
import { forwardSigterm } from "./watchdog/supervisor.ts";

/** Ctrl-C or SIGTERM, for a command that reports what it has covered. A library call leaves the signal alone. */
export class Interrupt {
  private static listener: (() => void) | undefined;
  private readonly controller = new AbortController();
  /** Present if it listens. A new one for each piece of work would take a millisecond. */
  private context: Context | undefined;

  static onCtrlC(): Interrupt {
    const interrupt = new Interrupt();
    interrupt.context = createContext();
    // Not `once`: npm passes on a signal that the terminal has already delivered.
    Interrupt.listener = () => interrupt.controller.abort();
    process.on("SIGINT", Interrupt.listener);
    forwardSigterm();
    return interrupt;
  }

  /** Lets Ctrl-C end the process during work that V8 cannot be asked to break into, such as loading a module. */
  static async suspended<T>(work: () => Promise<T>): Promise<T> {
    const { listener } = Interrupt;
    if (listener) process.off("SIGINT", listener);
    try {
      return await work();
    } finally {
      if (listener) process.on("SIGINT", listener);
    }
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /**
   * Runs synchronous work, and tells whether it finished. The signal's handler would never get its turn, least
   * of all while a user's handler spins, so V8 is asked to break in.
   */
  run(work: () => void): boolean {
    if (this.signal.aborted) return false;
    try {
      if (this.context)
        runInContext("work()", Object.assign(this.context, { work }), { breakOnSigint: true });
      else work();
      return true;
    } catch (error) {
      if (Object(error).code !== "ERR_SCRIPT_EXECUTION_INTERRUPTED") throw error;
      removeTraps();
      this.controller.abort();
      return false;
    }
  }
}
