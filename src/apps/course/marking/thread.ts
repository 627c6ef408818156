// The entry point of the threads in which students' code runs.
import { parentPort } from "node:worker_threads";
import { supplyBuiltIns } from "../../../usercode/built-ins.ts";
import run, { type Task, type TaskResult } from "./tasks.ts";

supplyBuiltIns();

export default function runInThread(task: Task): Promise<TaskResult> {
  return run(task, (failure, id) => parentPort?.postMessage({ failure, id }));
}
