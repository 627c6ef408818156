import { now } from "../../../../usercode/call-limits.ts";
import type { Channel } from "../channel.ts";
import type { Compiler } from "../compiler/main.ts";

export interface Progress {
  readonly text: string;
  /** From 0 to 1, where it is known. */
  readonly share?: number;
}

/** All that the worker can ask of the page. */
export interface Page {
  progress(progress: Progress): void;
  log(line: string): void;
  transform: Compiler["transform"];
}

const MILLISECONDS_BETWEEN = 100;

export const link = { page: undefined as unknown as Channel<Page> };

let lastReport = 0;

/** `describe` is called only now and then. */
export function reportProgress(describe: () => Progress): void {
  if (now() - lastReport < MILLISECONDS_BETWEEN) return;
  lastReport = now();
  link.page.tell("progress", describe());
}
