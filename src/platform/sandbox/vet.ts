import * as z from "zod/mini";
import { UserError } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import { MAX_ACTIONS } from "../../model/define-automaton.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import type { Call, CallResult, Knowledge } from "../../usercode/program.ts";
import { handlerName, onlyReads } from "../../usercode/program.ts";
import { Exhausted } from "./protocol.ts";
import { OUT_OF_MEMORY, STACK_OVERFLOW } from "./quickjs.ts";

const MAX_CHARACTERS = 1_000_000;
const MAX_MESSAGE = 2000;

const text = z.pipe(
  z.string(),
  z.transform((value) => value.slice(0, MAX_MESSAGE)),
);

const outcome = z.object({
  value: z.string(),
  sends: z.array(z.tuple([z.int(), z.string()])),
  choices: z.array(z.object({ by: z.enum(["choose", "flip"]), picked: z.uint32(), text })),
  thrown: z.optional(z.object({ handler: text, message: text, stack: text })),
});

const action = z.object({
  name: z.string(),
  optional: z.boolean(),
  whenIdle: z.boolean(),
  strong: z.boolean(),
  hasItems: z.optional(z.boolean()),
});
const signature = z.object({
  role: z.string(),
  wakes: z.boolean(),
  recovers: z.boolean(),
  mayRefuse: z.boolean(),
  actions: z.array(action).check(z.maxLength(MAX_ACTIONS)),
});
const member = z.object({ role: text, name: text, source: z.string(), isOwnerCaptured: z.boolean() });

const reply = z.object({
  /** After `load`: the kind of automaton, and what its handlers are. */
  kind: z.optional(z.string()),
  signatures: z.optional(z.array(signature).check(z.minLength(1))),
  members: z.optional(z.array(member)),
  /** What this call adds to the `IdentityAudit`. */
  shared: z.optional(z.array(z.string())),
  reliances: z.optional(z.array(z.object({ value: z.string(), message: text, stack: text }))),
  outcomes: z.optional(z.array(outcome).check(z.minLength(1))),
  /** The code broke a rule, or could not be loaded. */
  mistake: z.optional(z.object({ message: text, stack: text, isLimit: z.optional(z.boolean()) })),
  /** After `variables`: each top-level variable as "file:name", and a text that changes when it does. */
  variables: z.optional(z.record(z.string(), z.string())),
  logs: z.array(text),
});

export type Reply = z.output<typeof reply>;

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
/** One outcome with no choice, exception or log. Matching its text is much quicker than the schema. */
const USUAL_REPLY = new RegExp(
  `^\\{"outcomes":\\[\\{"value":${STRING},"sends":\\[(?:\\[\\d{1,9},${STRING}\\],?)*\\],"choices":\\[\\]\\}\\],(?:"shared":\\[(?:${STRING},?)*\\],)?"logs":\\[\\]\\}$`,
);

const TAMPERED = "the code has changed built-in objects that running it depends on";

export function parseReply(json: string): Reply {
  if (json.length > MAX_CHARACTERS) {
    throw new Exhausted(
      `a state or message is too large: one call may give ${grouped(MAX_CHARACTERS)} characters. Does it grow for ever?`,
    );
  }
  try {
    return USUAL_REPLY.test(json) ? JSON.parse(json) : reply.parse(JSON.parse(json));
  } catch {
    throw new UserError(TAMPERED);
  }
}

/** A guest can say what it likes, but only what some honest automaton could have said gets through. */
export function vetOutcomes(
  outcomes: readonly CallResult[] | undefined,
  { outDegree, neighbours }: Knowledge,
  call: Call,
  inRounds: boolean,
): CallResult[] {
  const { handler, keepsOrder } = call;
  const maySend = inRounds ? handler === "msgs" : handler !== "start" && !onlyReads(call);
  const outPorts = outDegree + Number(neighbours !== undefined && !inRounds);
  if (outcomes === undefined || (onlyReads(call) && outcomes.length > 1)) throw new UserError(TAMPERED);
  return outcomes.map(({ value, sends, choices, thrown }) => {
    if (thrown) return { value: "", sends: [], choices, thrown: { ...thrown, handler: handlerName(call) } };
    const ports = sends.map(([port]) => port);
    const repeats = handler === "msgs" && new Set(ports).size < ports.length;
    if (repeats || ports.some((port) => !maySend || port < 0 || port >= outPorts))
      throw new UserError(TAMPERED);
    return {
      value: handler === "msgs" ? "" : canonical(value, keepsOrder),
      sends: sends.map(([port, message]) => [port, canonical(message, keepsOrder)]),
      choices,
    };
  });
}

function canonical(json: string, keepsOrder?: true): string {
  try {
    return encode(decode(json), "value", keepsOrder);
  } catch {
    throw new UserError(TAMPERED);
  }
}

const LARGE_STATE = 100_000;

/** The cause, if these are QuickJS's own words for a limit. */
export function exhaustion(message: string): string | undefined {
  if (message === "InternalError: stack overflow") return STACK_OVERFLOW;
  if (/^InternalError: (out of memory|string too long)$/.test(message)) return OUT_OF_MEMORY;
  const isTooLarge =
    /^RangeError: (too many arguments|BigInt is too large|invalid (array buffer|string) length)/;
  return isTooLarge.test(message) ? `a value is too large (${message})` : undefined;
}

export function growthIn(call: Call): string {
  const size = "state" in call ? call.state.length : 0;
  return size > LARGE_STATE ? `. Its state has ${grouped(size)} characters: does it grow for ever?` : "";
}
