import * as api from "../../model/api.ts";
import type { Assignment } from "../../model/assignment.ts";
import { type Compiled, defaultExportOf } from "../../platform/load-module.ts";
import { withProvided } from "../../platform/provided.ts";

/** How one of our own functions made a value. `field` marks a part of its result. */
export interface Origin {
  readonly maker: string;
  readonly args: readonly unknown[];
  readonly field?: string;
}

export interface RecordedAssignment {
  readonly assignment: Assignment;
  readonly origins: ReadonlyMap<unknown, Origin>;
  /** The functions of "ringleader" as the file saw them, with their names. */
  readonly makers: ReadonlyMap<unknown, string>;
}

/** The parts that hold our own closures, and that survive a spread such as `{ ...scope, minNodes: 2 }`. */
const OPAQUE_FIELDS = ["given", "checks", "witness"];

/** Runs an assignment's file again, and notes which call made each property and scope. */
export async function recordAssignment(code: Compiled): Promise<RecordedAssignment> {
  const origins = new Map<unknown, Origin>();
  const recording = Object.entries(api).map(([maker, make]) => {
    const record = (...args: unknown[]) => {
      const made = Reflect.apply(make, undefined, args);
      origins.set(made, { maker, args });
      for (const field of OPAQUE_FIELDS)
        if (made[field] && !origins.has(made[field])) origins.set(made[field], { maker, args, field });
      return made;
    };
    return [maker, record] as const;
  });
  const assignment = await withProvided("ringleader", Object.fromEntries(recording), () =>
    defaultExportOf(code),
  );
  return {
    assignment: assignment as Assignment,
    origins,
    makers: new Map(recording.map(([name, record]) => [record, name])),
  };
}
