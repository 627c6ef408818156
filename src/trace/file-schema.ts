import * as z from "zod/mini";
import { FAULTS, MESSAGE_ACTIONS, NODE_ACTIONS, strikesNode } from "../engine/systems/action.ts";
import { UserError } from "../model/base/errors.ts";
import { withSelfChannels } from "../model/network/build.ts";
import { FIELDS } from "../model/network/environment.ts";
import { Topology } from "../model/network/network.ts";
import { MAX_NODES } from "../model/network/notation.ts";
import { checksumOf, FORMAT, type SavedStory, VERSION } from "./file.ts";
import { messageIn } from "./steps.ts";
import { STANDINGS, type Story } from "./story.ts";

z.config(z.locales.en());

const count = z.int().check(z.nonnegative());
const value = z.optional(z.unknown());
const envelope = z.strictObject({ port: count, message: z.unknown() });
const envelopes = z.optional(z.array(envelope).check(z.minLength(1)));

const pending = z.optional(
  z.strictObject({ asleep: z.array(count), inFlight: z.array(z.array(z.unknown())) }),
);

const action = z.strictObject({
  node: count,
  received: envelopes,
  outcome: z.optional(count),
  chose: z.optional(z.array(z.string())),
  flipped: z.optional(z.array(count)),
  sent: envelopes,
  state: value,
  output: value,
});

const common = { faults: z.optional(z.partialRecord(z.enum(FAULTS), z.array(count))), history: value };

const step = z.discriminatedUnion("event", [
  z.strictObject({
    event: z.enum(["start", "round"]),
    actions: z.array(action),
    lies: z.optional(z.array(z.strictObject({ channel: count, message: z.unknown() }))),
    ...common,
  }),
  z.strictObject({ event: z.enum(NODE_ACTIONS), actions: z.tuple([action]), ...common }),
  z.strictObject({ event: z.literal("action"), name: z.string(), actions: z.tuple([action]), ...common }),
  z.strictObject({
    event: z.enum([...MESSAGE_ACTIONS, "lie"]),
    actions: z.tuple([action]),
    struck: z.optional(envelope),
    place: z.optional(count),
    ...common,
  }),
  z.strictObject({
    event: z.literal("machine"),
    label: z.string(),
    outcome: z.optional(count),
    state: value,
    process: z.optional(z.string()),
    chose: z.optional(z.array(z.string())),
    flipped: z.optional(z.array(count)),
    read: z.optional(z.array(z.string())),
    wrote: z.optional(z.array(z.string())),
  }),
]);

const environment = Object.fromEntries(
  FIELDS.map(([key, field]) => [
    key,
    field.type === "choice" ? z.enum(field.words.slice(1)) : { count, switch: z.boolean() }[field.type],
  ]),
);

const schema = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal([1, 2, 3, VERSION]),
  spec: z.strictObject({
    name: z.string(),
    file: z.optional(z.string()),
    inCode: z.optional(z.literal(true)),
  }),
  automaton: z.optional(z.string()),
  sandboxed: z.optional(z.literal(true)),
  failure: z.optional(
    z.strictObject({
      property: z.string(),
      part: z.optional(z.string()),
      within: z.optional(z.array(z.string())),
      nodes: z.array(count),
      values: z.optional(
        z.array(
          z.strictObject({
            node: z.optional(count),
            channel: z.optional(count),
            path: z.array(z.union([z.string(), count])),
            value: z.unknown(),
          }),
        ),
      ),
      at: z.enum(["state", "step", "end", "horizon", "loop", "exception"]),
      detail: z.optional(z.string()),
      where: z.optional(z.string()),
      operations: z.optional(
        z.array(
          z.strictObject({
            node: count,
            call: z.unknown(),
            from: count,
            result: value,
            to: z.optional(count),
          }),
        ),
      ),
      induction: z.optional(
        z.strictObject({
          before: z.enum(STANDINGS),
          other: z.optional(z.array(z.unknown())),
          pending,
          otherPending: pending,
        }),
      ),
    }),
  ),
  kind: z.enum(["synchronous", "asynchronous", "machine"]),
  network: z.strictObject({
    shape: z.enum(["ring", "graph"]),
    directed: z.boolean(),
    uids: z.array(z.int()).check(z.minLength(1), z.maxLength(MAX_NODES)),
    channels: z.array(
      z.strictObject({
        from: count,
        to: count,
        outPort: count,
        inPort: count,
        weight: z.optional(z.number()),
      }),
    ),
    root: z.optional(count),
    cluster: z.optional(z.literal(true)),
    roles: z.optional(z.array(z.string())),
    names: z.optional(z.array(z.string())),
    selfChannels: z.optional(z.literal(true)),
    awake: z.optional(z.array(count)),
    recovering: z.optional(z.array(count)),
    inputs: z.optional(z.array(z.unknown())),
    environment: z.optional(z.partial(z.strictObject(environment))),
  }),
  steps: z.array(step).check(z.minLength(1)),
  loopsTo: z.optional(count),
  waiting: z.optional(z.array(z.strictObject({ channel: count, message: z.unknown() }))),
  checksum: z.string(),
});

/** Reads a counterexample file. Throws a `UserError` that names the cause if it cannot be used. */
export function parseFile(text: string): SavedStory {
  const json = parseJson(text);
  const { format, version } = Object(json);
  if (format !== FORMAT)
    throw new UserError(`it is JSON, but not a counterexample: it has no "format": "${FORMAT}"`);
  if (typeof version === "number" && version > VERSION) {
    throw new UserError(
      `it has format version ${version}, from a newer Ringleader. This one reads up to version ${VERSION}: upgrade it`,
    );
  }
  const parsed = schema.safeParse(json);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    throw new UserError(`it has been edited or damaged, at ${path.join(".") || "the top level"}: ${message}`);
  }
  const { checksum, ...body } = json as z.infer<typeof schema>;
  const { format: _, version: __, spec, automaton, sandboxed, ...rest } = body;
  const story = rest as Story;
  const flaw =
    flawIn(story) ?? (checksumOf(body) === checksum ? undefined : "its content does not match its checksum");
  if (flaw) throw new UserError(`it has been edited or damaged: ${flaw}`);
  return { spec, automaton, sandboxed, story };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (text.trim() === "") throw new UserError("it is empty");
    const cutShort = text.includes(FORMAT) && !/"checksum":[\s\S]*}/.test(text);
    throw new UserError(
      `${cutShort ? "it is truncated, so " : ""}it is not valid JSON (${(error as Error).message})`,
    );
  }
}

const EVENTS = {
  synchronous: ["round"],
  asynchronous: [...NODE_ACTIONS, "action", ...MESSAGE_ACTIONS, "lie"],
  machine: ["machine"],
};

/** Checks what a schema cannot: that the nodes, ports and channels that a story names are in its network. */
function flawIn({ kind, network, steps, loopsTo, failure }: Story): string | undefined {
  const { uids, channels, root = 0, inputs = uids, roles = uids, names = uids } = network;
  const named = [
    root,
    ...(network.recovering ?? []),
    ...(failure?.nodes ?? []),
    ...(failure?.values ?? []).map(({ node = 0 }) => node),
    ...((kind !== "machine" && failure?.operations) || []).map(({ node }) => node),
    ...channels.flatMap(({ from, to }) => [from, to]),
  ];
  if (named.some((node) => node >= uids.length)) return "it names a node that the network does not have";
  if (
    inputs.length !== uids.length ||
    roles.length !== uids.length ||
    names.length !== uids.length ||
    (new Set(uids).size !== uids.length && network.environment?.uids !== "repeated")
  )
    return "the uids or inputs do not fit the nodes";
  if (channels.some(({ inPort, outPort }) => Math.max(inPort, outPort) >= channels.length))
    return "a port is out of range";
  const topology = new Topology({ ...network, uids: [...uids] });
  const isNumbered = (lists: Topology["incoming"]) =>
    lists.flat().length === channels.length && lists.every((ports) => ports.flat().length === ports.length);
  if (!isNumbered(topology.incoming) || !isNumbered(topology.outgoing))
    return "the ports are not numbered from 0";
  if (topology.unreachablePair()) return "the network is not connected";
  if ((loopsTo ?? -1) >= steps.length - 1) return "the loop starts after the last step";
  const { incoming, outgoing, channelCount } = network.selfChannels ? withSelfChannels(topology) : topology;
  if (failure?.values?.some(({ channel = -1 }) => channel >= channelCount))
    return "it names a channel that the network does not have";
  const odd = steps.findIndex((step, number) => {
    if (!(number === 0 && kind !== "machine" ? ["start"] : EVENTS[kind]).includes(step.event)) return true;
    if (step.event === "machine") return false;
    const isStray = ([fault, indices]: [string, readonly number[]]) =>
      indices.some((index) => index >= (strikesNode(fault) ? uids.length : channelCount));
    if (
      Object.entries(step.faults ?? {}).some(isStray) ||
      step.lies?.some(({ channel }) => channel >= channelCount)
    )
      return true;
    if ([...MESSAGE_ACTIONS, "lie"].includes(step.event) && messageIn(step) === undefined) return true;
    return step.actions.some(
      ({ node, received = [], sent = [] }) =>
        node >= uids.length ||
        (kind === "asynchronous" && received.length > 1) ||
        [...received, ...(step.struck ? [step.struck] : [])].some(
          ({ port }) => port >= incoming[node].length,
        ) ||
        sent.some(({ port }) => port >= outgoing[node].length),
    );
  });
  return odd < 0 ? undefined : `step ${odd} does not fit the network or the kind of automaton`;
}
