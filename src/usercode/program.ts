// The boundary around a user's code. Only canonical texts cross it, so nothing is shared with a handler.
import type { IdentityAudit } from "./identity.ts";

export interface Knowledge {
  readonly uid: number;
  /** The uid then only names the node in messages to the user. */
  readonly anonymous?: true;
  /** The node stands for a whole machine, in the sandbox. */
  readonly isMachine?: true;
  readonly inDegree: number;
  readonly outDegree: number;
  readonly n?: number;
  readonly diam?: number;
  readonly isRoot?: boolean;
  readonly weights?: readonly number[];
  /** As canonical text. */
  readonly input?: string;
  readonly neighbours?: readonly number[];
  readonly senders?: readonly number[];
  readonly role?: string;
  /** The role of each node in the cluster, whose uids are 1..n. */
  readonly roles?: readonly string[];
  /** In place of `roles`, for a real cluster, whose uids may be any. */
  readonly members?: (role: string) => readonly number[];
}

/** Which outcomes of a call are wanted: all, the first so many, or one whose choices are drawn from a seed. */
export interface Which {
  readonly most?: number;
  readonly seed?: number;
}

export type Call = Invocation &
  Which & {
    /** Whether the texts that it gives keep the order of objects' keys. */
    readonly keepsOrder?: true;
  };

type Invocation =
  | { readonly handler: "start" }
  | { readonly handler: "wake" | "recover" | "msgs" | "output"; readonly state: string }
  | { readonly handler: "when" | "run"; readonly state: string; readonly action: string }
  | {
      readonly handler: "receive" | "accepts";
      readonly state: string;
      readonly port: number;
      readonly message: string;
    }
  | { readonly handler: "trans"; readonly state: string; readonly inbox: readonly (string | null)[] };

/** As in "receive" or "timeout.run". */
export function handlerName(call: Call): string {
  return "action" in call ? `${call.action}.${call.handler}` : call.handler;
}

export function placeOf({ uid, role = "node", isMachine }: Knowledge, call: Call): string {
  if (isMachine) return `in ${call.handler === "output" ? "each or when" : handlerName(call)}`;
  return `in ${handlerName(call)} at ${role} ${uid}`;
}

/** Whether the handler may only read the state. It then has one outcome. */
export function onlyReads({ handler }: Call): boolean {
  return handler === "msgs" || handler === "output" || handler === "when" || handler === "accepts";
}

export interface Thrown {
  readonly handler: string;
  readonly message: string;
  readonly stack: string;
}

/** One call of `choose` or `flip`. */
export interface Choice {
  readonly by: "choose" | "flip";
  /** The option's place in its list, and the option as it is printed. */
  readonly picked: number;
  readonly text: string;
}

/** What one sequence of choices came to. */
export interface CallResult {
  /** The new state, or what `output`, `when` or `accepts` gave. */
  readonly value: string;
  readonly sends: readonly (readonly [port: number, message: string])[];
  readonly choices: readonly Choice[];
  readonly thrown?: Thrown;
}

export interface Caller {
  run(knowledge: Knowledge, call: Call): CallResult[];
}

export interface Program extends Caller {
  readonly identity: IdentityAudit;
  /** For the audit, where `run` would hide what calls share. */
  repeat?(knowledge: Knowledge, call: Call): CallResult[];
}
