import { UserError } from "../../model/base/errors.ts";
import type { Code } from "../../usercode/code.ts";
import type { Member } from "../../usercode/members.ts";
import type { Call, Knowledge } from "../../usercode/program.ts";
import type { Rebinding } from "../../usercode/rebinding.ts";

// What crosses the sandbox's boundary, as JSON text. The guest's side of it is in a student's hands,
// so `vet.ts` describes and checks each reply.

export type Request =
  | { readonly load: string }
  | {
      readonly prepare: Pick<Code, "isOrdinary" | "usesImmer" | "compares">;
      readonly rebindings: readonly (Rebinding & Pick<Member, "role"> & { readonly handler: string })[];
    }
  | { readonly variables: true }
  | {
      readonly knowledge: Knowledge;
      readonly call: Call;
      readonly hasLargeUids?: true;
    };

/** One call needed more time or room than any may have. */
export class Exhausted extends UserError {}

/** A student's files are named so in the guest's stack traces. */
export const FILE_PREFIX = "submission:";

export const PACKAGES = ["ringleader", "immer", "ts-pattern"];
