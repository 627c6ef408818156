// The part of a handout that follows from the assignment: its points, faults and networks, in a student's words.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chunksOf, instancesOf, sizesOf } from "../../check/chunks.ts";
import { plan } from "../../check/plan.ts";
import { type Assignment, JOB_SHARES, MAX_UID } from "../../model/assignment.ts";
import { UserError } from "../../model/base/errors.ts";
import { counted, grouped, listed } from "../../model/base/words.ts";
import type { Topology } from "../../model/network/network.ts";
import { describeScope, type Scope } from "../../model/scope.ts";
import { signaturesOf } from "../../model/signature.ts";
import type { Grant, Spec } from "../../model/spec.ts";
import { boundOn } from "../../model/validate.ts";
import { show } from "../../model/value/show.ts";
import { SPECS } from "../../platform/load-spec.ts";
import { percent } from "../course/marking/grade.ts";

/** How the student's commands begin, and what they name. */
interface Usage {
  readonly command: string;
  readonly assignment: string;
  readonly starter: string;
}

const KNOWLEDGE: Record<Grant, string> = {
  n: "`node.n`: the number of nodes.",
  diam: "`node.diam`: the network's diameter.",
  isRoot: "`node.isRoot`: true at exactly one node, which may be any of them.",
  weights: "`node.weights`: the weight of the link on each port.",
  input: "`node.input`: its own input.",
  neighbours: "`node.neighbours` and `node.senders`: the uid behind each out-port and each in-port.",
};

export function handoutText(written: string, assignment: Assignment, usage: Usage): string {
  const inRounds = assignment.spec.automaton.kind === "synchronous";
  const stock = (name: string) => readFileSync(join(SPECS, name), "utf8");
  const model = () => [
    stock(inRounds ? "rounds.md" : "schedules.md"),
    featuresOf(assignment),
    section("What a node knows", knowledgeOf(assignment)),
    section("Faults", faultsOf(assignment.spec)),
    section("What is tried", bullets([...networksOf(assignment), ...horizonLines(assignment)])),
  ];
  const sections = [
    written,
    pointsOf(assignment),
    ...(assignment.spec.automaton.kind === "machine" ? [] : model()),
    stock("handing-in.md"),
    commandsOf(assignment, usage),
  ];
  return `${sections.flatMap((text) => text.trimEnd() || []).join("\n\n")}\n`;
}

const section = (title: string, ...paragraphs: string[]) =>
  [`## ${title}`, ...paragraphs.filter(Boolean)].join("\n\n");
/** A list of those lines that apply. A line that does not is given as the false value of its condition. */
const bullets = (lines: readonly unknown[]) => lines.flatMap((line) => (line ? `- ${line}` : [])).join("\n");

function pointsOf({ points, hidden, requires, needsJob, partial, job }: Assignment): string {
  const cell = (text: string) => text.replaceAll("|", "\\|");
  const [needs, mosts] = [new Map(Object.entries(requires)), new Map(Object.entries(partial))];
  const shown = Object.entries(points).filter(([name]) => !hidden.includes(name));
  const isPlain = shown.every(([name]) => !needs.has(name) && !mosts.has(name) && !needsJob.includes(name));
  const rows = shown.map(([name, worth]) => {
    const others = (needs.get(name) ?? []).map((other) => `"${other}"`);
    const needed = listed([...(needsJob.includes(name) ? ["the job"] : []), ...others]);
    return [name, String(worth), percent(mosts.get(name) ?? 0), needed];
  });
  const header = ["Property", "Points", "At most, if broken", "Needs"];
  const line = (row: string[]) => `| ${row.map(cell).join(" | ")} |`;
  const table = [header, header.map(() => "---"), ...rows].map((row) => line(row.slice(0, isPlain ? 2 : 4)));
  const rules = [
    "A broken property earns its percentage times the share of some sample networks on which it is right.",
    job && `The job is that ${job.name}. Nothing is right on a network where the job is not done.`,
    job &&
      `What needs the job counts in full if the job is done on ${percent(JOB_SHARES.full)} of the sample, and not at all up to ${percent(JOB_SHARES.none)}.`,
  ];
  const more = hidden.length > 0 ? "There are hidden properties too." : "";
  return section("Points", table.join("\n"), isPlain ? "" : bullets(rules), more);
}

function featuresOf({ spec, scope }: Assignment): string {
  const actions = signaturesOf(spec.automaton).flatMap((signature) => signature.actions);
  const roles = [...new Set(scope.cluster?.roles)].map((role) => `\`${role}\``);
  return bullets([
    actions.length > 0 &&
      "`actions: { NAME: { when, run } }` are steps that a node takes of its own accord. `run(state, node)` edits the state and may send. It can happen whenever `when(state, node)` is true, and does in the end, unless it has `optional: true`.",
    actions.some(({ whenIdle }) => whenIdle) &&
      "An action with `whenIdle: true` waits until nothing else is left to do anywhere.",
    signaturesOf(spec.automaton).some(({ mayRefuse }) => mayRefuse) &&
      "While `accepts(state, message, node)` is false, a message waits in its channel. It may only read.",
    actions.some(({ strong, whenIdle }) => strong && !whenIdle) &&
      'An action with `fair: "strong"` happens in the end even if `when` is only true again and again.',
    spec.environment?.restarts &&
      "`recover(state, node)` gets the state that a node crashed with, and erases what does not survive a crash.",
    roles.length > 0 &&
      `Nodes have the roles ${listed(roles)}. Export \`roles({ … })\`, with an automaton under each name, or read \`node.role\`.`,
  ]);
}

function knowledgeOf({ spec, scope }: Assignment): string {
  const { knows, inputs, environment, automaton } = spec;
  const isAddressed = knows.includes("neighbours") && automaton.kind === "asynchronous";
  return bullets([
    environment?.uids === "anonymous"
      ? "Nodes are anonymous, so there is no `node.uid`."
      : `\`node.uid\`. ${uidsOf(scope)}`,
    environment?.uids === "repeated" && "Several nodes may have the same uid.",
    "`node.inDegree` and `node.outDegree`: its numbers of ports, which count from 0.",
    environment?.unoriented && "Nodes do not agree on which way round the ring port 0 faces.",
    ...knows.map(
      (grant) => KNOWLEDGE[grant] + (grant === "input" ? ` That is one of \`${show(inputs)}\`.` : ""),
    ),
    isAddressed &&
      "`node.sender`, in `receive`: the uid that the message came from. `node.sendTo(uid, message)` sends by uid.",
    scope.cluster?.roles && "`node.role`, and `node.members(role)`: the uids of the nodes that have a role.",
    "Reading anything else of `node` is an error.",
  ]);
}

function uidsOf({ uids, given, cluster }: Scope): string {
  const { from, to } = uids ?? { from: 0, to: MAX_UID };
  if (cluster) return "Uids are 1 to n.";
  return `Uids are ${given ? "those of the given networks" : `whole numbers from ${grouped(from)} to ${grouped(to)}`}.`;
}

function networksOf({ scope, randomNodes, stressNodes }: Assignment): string[] {
  const searched = `Every run on ${describeScope(scope)}`;
  if (scope.given) return [`${searched}.`];
  return [
    `${searched}, also with other uids and port numbers.`,
    `Single runs on up to ${grouped(Math.max(scope.maxNodes, randomNodes, ...stressNodes))} nodes, and more where a bound is at stake.`,
    "The numbers in your code, as uids and as sizes. So assume no limit that is not stated here.",
  ];
}

function commandsOf(assignment: Assignment, { command, assignment: name, starter }: Usage): string {
  const { flags, node } = exampleNetwork(assignment);
  const own = `${name} --automaton ${starter} ${flags}`.trimEnd();
  const block = (...lines: string[]) =>
    ["```sh", ...lines.map((line) => `${command} ${line}`), "```"].join("\n");
  return section(
    "Checking your work",
    block(`grade ${name} ${starter}`, `grade ${name} ${starter} --watch`),
    "This is the command that grades you, and with `--watch` it does so whenever you save. It shows your marks and the smallest\nfailure, and links to the rest. An exception points at your line, and what you print with `console.log` is kept.",
    ...(assignment.spec.automaton.kind === "machine"
      ? []
      : [
          "One network is quicker. These search all its runs, print one run, print one node's part in that, and draw it:",
          block(`check ${own}`, `run ${own}`, `run ${own} --node ${node}`, `run ${own} --html run.html`),
        ]),
  );
}

const EXAMPLE_NODES = 3;

function faultsOf({ environment = {}, automaton }: Spec): string {
  const { unordered, unreliable, anyInitiators, loss, duplication, crashes, restarts, byzantine } =
    environment;
  const inRounds = automaton.kind === "synchronous";
  const faults = bullets([
    unreliable
      ? "A message may arrive at any time, any number of times, or never. One that is sent again and again does arrive."
      : unordered && "A channel may deliver its messages in any order.",
    anyInitiators &&
      "Only some nodes wake, and at least one. A message rouses any other, whose `wake` then never runs.",
    loss && `Up to ${counted(loss, "message")} in a run may be lost.`,
    duplication && `Up to ${counted(duplication, "message")} in a run may arrive twice.`,
    crashes &&
      `Up to ${counted(crashes, "node")} in a run may crash, also with only some of a ${inRounds ? "round" : "step"}'s messages sent. A message that arrives while its node is down is dropped.`,
    crashes &&
      restarts &&
      `Up to ${counted(restarts, "time")} in a run, a node that has crashed may come back.${inRounds ? "" : " Messages that are still on their way then reach it."}`,
    byzantine &&
      `Up to ${counted(byzantine, "node")} may be Byzantine, and send lies in place of running your code.`,
  ]);
  return faults || `- No node fails, and every message arrives once${inRounds ? "" : ", in the order sent"}.`;
}

function horizonLines(assignment: Assignment): string[] {
  const { horizon, within } = assignment.spec;
  const cut = within ? ["Runs that could go on for ever are followed up to a bound."] : [];
  if (horizon === undefined) return cut;
  if (typeof horizon === "number")
    return [...cut, `A run is followed to round ${horizon}, its horizon, and is judged there.`];
  const examples = [EXAMPLE_NODES, Infinity].map((nodes) => networkNear(assignment, nodes));
  const rounds = examples.map(
    (network) => `round ${boundOn(horizon, network, "the horizon")} on \`${flagsFor(network)}\``,
  );
  return [
    ...cut,
    `A run is followed to its horizon, and is judged there. That depends on the network: ${listed([...new Set(rounds)])}.`,
  ];
}

/** The options that name one small network of the scope, and one of its nodes. */
function exampleNetwork(assignment: Assignment): { flags: string; node: number } {
  const network = networkNear(assignment, EXAMPLE_NODES);
  const isSized = assignment.scope.cluster || network.n === 1;
  return { flags: isSized ? `--nodes ${network.n}` : flagsFor(network), node: network.uids[0] };
}

function networkNear({ spec, scope }: Assignment, wanted: number): Topology {
  const [part] = plan({ ...spec, scope, properties: [], proof: [] }, {});
  const [min, max] = sizesOf(part);
  const from = { ...part, networks: { ...scope, minNodes: Math.max(min, Math.min(wanted, max)) } };
  for (const chunk of chunksOf(from, "none"))
    for (const { network } of instancesOf(from, chunk, "none")) return network;
  throw new UserError("the assignment's scope has no networks");
}

function flagsFor({ uids, channels, wiring }: Topology): string {
  if (wiring.shape === "ring") return `--ring ${uids.join(",")}`;
  const links = channels
    .filter(({ from, to }) => wiring.directed || from < to)
    .map(({ from, to }) => `${uids[from]}${wiring.directed ? ">" : "-"}${uids[to]}`);
  return `--graph "${links.join(" ")}"`;
}
