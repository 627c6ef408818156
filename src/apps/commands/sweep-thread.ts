// The entry point of a thread that checks whole specs.
import "../../platform/thread-streams.ts";
import type { SpecResult } from "../../check/results.ts";
import { supplyBuiltIns } from "../../usercode/built-ins.ts";
import { type CheckOptions, sweep } from "./check.ts";

supplyBuiltIns();

export default (task: { name: string; options: CheckOptions }): Promise<SpecResult> =>
  sweep(task.name, { ...task.options, workers: 1 });
