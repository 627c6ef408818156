// The boundary around a user's code. Only canonical texts cross it, so nothing is shared with a handler.

export interface Knowledge {
  readonly uid: number;
  /** The uid then only names the node in messages to the user. */
  readonly anonymous?: true;
  readonly inDegree: number;
  readonly outDegree: number;
  readonly n?: number;
  readonly diam?: number;
  readonly isRoot?: boolean;
  readonly weights?: readonly number[];
  /** As canonical text. */
  readonly input?: string;
}

export type Call = Invocation & {
  /** Whether the texts that it gives keep the order of objects' keys. */
  readonly keepsOrder?: true;
};

type Invocation =
  | { readonly handler: "start" }
  | { readonly handler: "wake" | "msgs" | "output"; readonly state: string }
  | { readonly handler: "receive"; readonly state: string; readonly port: number; readonly message: string }
  | { readonly handler: "trans"; readonly state: string; readonly inbox: readonly (string | null)[] };

export interface Thrown {
  readonly handler: string;
  readonly message: string;
  readonly stack: string;
}

/** What one sequence of choices came to. */
export interface CallResult {
  /** The new state, or for `output` the output. */
  readonly value: string;
  readonly sends: readonly (readonly [port: number, message: string])[];
  /** The chosen options, as they are printed. */
  readonly choices: readonly string[];
  readonly thrown?: Thrown;
}

export interface Program {
  run(knowledge: Knowledge, call: Call): CallResult[];
  /** For the audit, where `run` would hide what calls share. */
  repeat?(knowledge: Knowledge, call: Call): CallResult[];
}
