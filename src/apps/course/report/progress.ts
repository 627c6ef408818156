import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";
import type { GradedSubmission } from "../ledger/results.ts";

/** A bar on a terminal, and otherwise a line for each grade. A single submission shows neither. */
export class GradeProgress {
  private bar: SingleBar | undefined;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  readonly onGrade = ({ id, status }: GradedSubmission, done: number, total: number): void => {
    if (total === 1) return;
    if (!this.stream.isTTY) return void this.stream.write(`${done}/${total} ${id}: ${status}\n`);
    if (this.bar === undefined) {
      const { SingleBar: Bar }: typeof import("cli-progress") = createRequire(import.meta.url)(
        "cli-progress",
      );
      const format = "Grading [{bar}] {value}/{total}";
      this.bar = new Bar({ stream: this.stream, format, barsize: 24, clearOnComplete: true });
      this.bar.start(total, done);
    }
    this.bar.update(done);
  };

  close(): void {
    this.bar?.stop();
  }
}
