import { UserError } from "../../model/base/errors.ts";
import type { Signature } from "../../model/signature.ts";
import type { Code } from "../../usercode/code.ts";
import type { Member } from "../../usercode/members.ts";
import type { Call, CallResult, Knowledge } from "../../usercode/program.ts";
import type { Rebinding } from "../../usercode/rebinding.ts";

// What crosses the sandbox's boundary, as JSON text. The guest's side of it is in a student's hands.

export type Request =
  | { readonly load: string }
  | {
      readonly prepare: Pick<Code, "mayEditCopy" | "compares">;
      readonly rebindings: readonly (Rebinding & Pick<Member, "role"> & { readonly handler: string })[];
    }
  | { readonly variables: true }
  | {
      readonly knowledge: Knowledge;
      readonly call: Call;
      readonly hasLargeUids?: true;
    };

export interface Reply {
  /** After `load`: the kind of automaton. */
  readonly kind?: string;
  readonly signatures?: readonly (Signature & { readonly role: string })[];
  readonly members?: readonly Member[];
  readonly outcomes?: readonly CallResult[];
  /** The code broke a rule, or could not be loaded. */
  readonly mistake?: { readonly message: string; readonly stack: string; readonly isLimit?: boolean };
  /** What this call adds to the `IdentityAudit`. */
  readonly shared?: readonly string[];
  readonly reliances?: readonly {
    readonly value: string;
    readonly message: string;
    readonly stack: string;
  }[];
  /** After `variables`: each top-level variable as "file:name", and a text that changes when it does. */
  readonly variables?: Readonly<Record<string, string>>;
  readonly logs: readonly string[];
}

/** One call needed more time or room than any may have. */
export class Exhausted extends UserError {}

/** A student's files are named so in the guest's stack traces. */
export const FILE_PREFIX = "submission:";

export const PACKAGES = ["ringleader", "immer", "ts-pattern"];
