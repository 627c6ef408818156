import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";
import type { Progress } from "../check/chunk-queue.ts";
import { counted, grouped } from "../model/base/words.ts";
import { plain } from "../report/text.ts";

const QUIET_SECONDS = 2;
const SECONDS_A_LINE = 10;
const HOUR = 3600;
/** No candidate is checked faster than this, so it gives a first estimate before anything has run. */
const LEAST_SECONDS = { synchronous: 5e-6, asynchronous: 1e-5, machine: 5e-6 };
/** While the code is cold and the memo empty, the pace says little. It is trusted after either of these. */
const SETTLED = { share: 0.05, seconds: 30 };

/** Standard error. It is not named by Node's type, which users of our declarations may not have. */
export interface Screen {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

/** A bar on a terminal, and otherwise a line now and then. A short check shows neither. */
export class ProgressDisplay {
  private readonly startedAt = performance.now();
  private lastLineAt = -Infinity;
  private bar: SingleBar | undefined;
  private warned = false;
  /** The share of the work that is done. It is unknown where there is only one search. */
  private share: number | undefined;
  /** What the pass over the networks is for, and what the search of one is for. Each starts its count from zero. */
  private passPurpose: string | undefined;
  private searchPurpose: string | undefined;

  constructor(
    private readonly stream: Screen,
    private readonly name: string,
    private readonly kind: keyof typeof LEAST_SECONDS,
  ) {}

  /** A queue's threads come and go. While it has none, there is nothing to estimate. */
  readonly onProgress = (progress: Progress, threads = 1): void => {
    if (threads === 0) return;
    const { nodes, done, total, spent, left, purpose } = progress;
    this.startPass(purpose);
    this.share = total > 1 ? done / total : undefined;
    const least = ((total - done) * LEAST_SECONDS[this.kind]) / threads;
    const isSettled = done >= SETTLED.share * total || spent >= SETTLED.seconds;
    const seconds = Math.max(least, isSettled && spent >= QUIET_SECONDS ? left / threads : 0);
    if (seconds > HOUR && !this.warned)
      this.warn(total, threads, least > HOUR ? `at least ${duration(least)}` : `about ${duration(seconds)}`);
    if (total <= 1 || spent < QUIET_SECONDS) return;
    const estimate = seconds < Infinity ? `about ${duration(seconds)} left` : "no end in sight";
    this.show(`at ${counted(nodes, "node")}${isSettled ? `, ${estimate}` : ""}`);
  };

  /** Shows the size of one long search, whose end cannot be estimated. */
  readonly onStates = (states: number): void =>
    this.show(
      `${counted(states, "state")} in this instance${this.searchPurpose ? `, searched ${this.searchPurpose}` : ""}`,
    );

  readonly onSearch = (purpose: string | undefined): void => {
    this.searchPurpose = purpose;
  };

  readonly onGrowth = (characters: number): void =>
    this.show(`a node's state has grown to ${counted(characters, "character")}`);

  /** Random runs differ too much in length for an estimate. */
  onRun(done: number, share: number, nodes: number, purpose?: string): void {
    this.startPass(purpose);
    this.share = share;
    this.show(`run ${grouped(done + 1)}, on ${counted(nodes, "node")}`);
  }

  /** A line of its own, above the bar. */
  say(line: string): void {
    this.bar?.stop();
    this.bar = undefined;
    this.stream.write(`${plain(`${this.name}: ${line}`)}\n`);
  }

  close(): void {
    this.bar?.stop();
  }

  private startPass(purpose: string | undefined): void {
    const hasShown = this.bar !== undefined || this.lastLineAt > -Infinity;
    if (purpose && purpose !== this.passPurpose && hasShown) this.say(`starting ${purpose}`);
    this.passPurpose = purpose;
  }

  private warn(total: number, threads: number, estimate: string): void {
    this.warned = true;
    const size =
      total < Infinity
        ? `up to ${total < 1e15 ? grouped(total) : total.toPrecision(1)} instances`
        : "too many instances to count";
    const time = `${estimate} on ${counted(threads, "thread")}`;
    const warning = `this scope has ${size}, and would take ${time}. Ctrl-C reports the sizes finished; fuzz samples large ones.`;
    this.stream.write(`${plain(`${this.name}: ${warning}`)}\n`);
  }

  private show(detail: string): void {
    const elapsed = (performance.now() - this.startedAt) / 1000;
    if (elapsed < QUIET_SECONDS) return;
    const { share } = this;
    const label = plain(this.name);
    if (this.stream.isTTY) {
      this.bar ??= this.startBar();
      this.bar.update(share ?? 0, { label, detail });
    } else if (elapsed - this.lastLineAt >= SECONDS_A_LINE) {
      this.lastLineAt = elapsed;
      const percent = share === undefined ? "" : `${Math.floor(100 * share)}%, `;
      this.stream.write(`${label}: ${percent}${detail}\n`);
    }
  }

  private startBar(): SingleBar {
    const { SingleBar: Bar }: typeof import("cli-progress") = createRequire(import.meta.url)("cli-progress");
    const bar = new Bar({
      stream: this.stream as NodeJS.WriteStream,
      format: this.share === undefined ? "{label}: {detail}" : "{label} [{bar}] {percentage}%, {detail}",
      barsize: 24,
      clearOnComplete: true,
    });
    bar.start(1, 0, { label: "", detail: "" });
    return bar;
  }
}

const UNITS = [
  ["year", 365 * 24 * HOUR],
  ["day", 24 * HOUR],
  ["hour", HOUR],
  ["minute", 60],
  ["second", 1],
] as const;

function duration(seconds: number): string {
  if (seconds > 1000 * UNITS[0][1]) return "thousands of years";
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? UNITS[4];
  return counted(Math.max(1, Math.round(seconds / length)), unit);
}
