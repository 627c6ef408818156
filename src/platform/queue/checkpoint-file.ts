import { lstatSync, readFileSync, rmSync } from "node:fs";
import { Journal } from "../../check/journal.ts";
import { UserError } from "../../model/base/errors.ts";
import { fileSize } from "../file-size.ts";
import { writeAtomically } from "../write-atomically.ts";
import { checkpointText, parseCheckpoint } from "./checkpoint.ts";
import type { Identity } from "./identity.ts";

const MILLISECONDS_A_SAVE = 5000;
const MAX_BYTES = 200e6;

/** Keeps a sweep's journal in a file. One that holds anything else is refused, and left as it is. */
export class CheckpointFile {
  readonly journal: Journal;
  private savedAt = performance.now();
  private failing = false;

  constructor(
    private readonly file: string,
    private readonly identity: Identity,
    private readonly say: (line: string) => void,
  ) {
    try {
      this.journal = this.read();
      // A path that cannot be written is better found now than after a day's work.
      this.write();
    } catch (error) {
      const advice =
        error instanceof UserError ? ". It is left as it is: name another file, or remove it" : "";
      throw new UserError(`cannot use ${file} as the checkpoint: ${(error as Error).message}${advice}`);
    }
    // Not on a timer, which gets no turn while this thread searches.
    this.journal.onChange = () => {
      if (performance.now() - this.savedAt >= MILLISECONDS_A_SAVE) this.attempt(() => this.write());
    };
  }

  close(finished: boolean): void {
    this.attempt(() => (finished ? rmSync(this.file, { force: true }) : this.write()));
  }

  private read(): Journal {
    if (lstatSync(this.file, { throwIfNoEntry: false }) === undefined) return new Journal();
    if ((fileSize(this.file) ?? Infinity) > MAX_BYTES) throw new UserError("it is not a checkpoint");
    return parseCheckpoint(readFileSync(this.file, "utf8"), this.identity);
  }

  private write(): void {
    writeAtomically(this.file, checkpointText(this.identity, this.journal), { flush: true });
  }

  /** A full disk costs the checkpoint, never the sweep. */
  private attempt(change: () => void): void {
    try {
      change();
      this.failing = false;
    } catch (error) {
      if (!this.failing) this.say(`the checkpoint could not be updated: ${(error as Error).message}`);
      this.failing = true;
    }
    this.savedAt = performance.now();
  }
}
