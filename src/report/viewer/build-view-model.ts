import type { Automaton } from "../../model/automaton.ts";
import { counted } from "../../model/base/words.ts";
import { describeEnvironment } from "../../model/network/environment.ts";
import { describeNetwork } from "../../model/network/notation.ts";
import type { DrawingHints } from "../../model/spec.ts";
import { fromJson } from "../../model/value/decode.ts";
import { Snapshot } from "../../trace/snapshot.ts";
import { type Ending, type Interval, lengthOf, type Step, type Story } from "../../trace/story.ts";
import { describeStep, processesIn, showJson, stepNoun } from "../step-text.ts";
import { conclusion, hasNetwork, partNote, premiseLines } from "../story-text.ts";
import { tidy } from "../text.ts";
import { valueText } from "../value-text.ts";
import { causesOf } from "./causes.ts";
import type { Headline, Judgement } from "./headline.ts";
import { type Hinted, hintsFor } from "./hints.ts";
import { isRound, layOut } from "./layout.ts";
import { FieldTimelines, ignoringIn, LinkTimelines, NodeTimelines } from "./timelines.ts";
import type { Actor, Frame, Global, Heading, History, Operation, Text, ViewModel } from "./view-model.ts";
import { brief, MAX_LABEL, Pool } from "./wording.ts";

export interface ViewerOptions extends Judgement, DrawingHints {
  readonly title: string;
  /** The one that made the run. Without it, fewer events can be told not to have led to the failure. */
  readonly automaton?: Automaton;
}

/** Plays the story once. Like the story, the view model records only changes. */
export function buildViewModel(
  story: Story,
  { title, headline, notes = [], automaton, ...drawing }: ViewerOptions,
): ViewModel {
  const { kind, network, loopsTo, failure } = story;
  const hinted = hintsFor(story, drawing);
  const texts = new Pool<string>();
  const text = (raw: string) => texts.indexOf(tidy(raw));
  const snapshot = new Snapshot(story);
  const nodes = new NodeTimelines(story, snapshot, text);
  const links = new LinkTimelines(story, snapshot, text, hinted.labelOf);
  const fields = new FieldTimelines(text);
  const history: History<Text> = [];
  // Operations belong to processes, so they need those as the lanes.
  const isNetwork = kind !== "machine" || (hinted.steps.some(hasHints) && !failure?.operations);
  const lanes = isNetwork ? [] : lanesOf(story);
  const frames = story.steps.map((step, number): Frame => {
    const sentences = sentencesOf(story, snapshot, number, hinted).map((parts) => parts.map(text));
    links.carry(number, snapshot.play(step));
    const hints = hinted.steps.at(number);
    for (const [node, hint] of hints ?? []) links.hint(number, node, hint.links);
    if (step.event === "machine") {
      const changed = fields.record(number, step.state);
      if (lanes.length > 0) {
        const { process = SHARED, read = [], wrote = [] } = step;
        const accesses = { read: read.map(text), wrote: wrote.map(text) };
        return { actors: number === 0 ? [] : [lanes.indexOf(process)], accesses, sentences };
      }
      return { actors: isNetwork ? nodes.recordHints(number, hints) : changed, sentences };
    }
    if (step.history !== undefined) history.push([number, text(showJson(step.history))]);
    const action = step.name === undefined ? undefined : text(step.name);
    return { actors: nodes.record(number, hints), action, sentences };
  });
  const globals: Global[] = history.length > 0 ? [{ name: "history", value: history }] : [];
  const { actors, looks } = isNetwork ? nodes : fields;
  const drawn = {
    actors: lanes.length > 0 ? lanes.map(processNamed) : actors,
    links: isNetwork ? links.links : [],
    messages: links.messages,
    frames,
  };
  return {
    ...drawn,
    heading: headingOf(story, title, { headline, notes: [...notes, hinted.problem ?? ""] }),
    kind,
    noun: stepNoun(story),
    round: isRound(network),
    directed: network.directed,
    places: isNetwork ? layOut(network) : [],
    globals: kind === "machine" ? fields.globals : globals,
    looks: looks.values,
    legend: nodes.legend.values,
    loopsTo,
    failure: failure && {
      ...failureOf(story, failure, hinted, isNetwork),
      causes: causesOf(story, failure, drawn, automaton),
    },
    operations: failure?.operations && {
      all: failure.operations.map((interval) => ({
        ...operationOf(interval, text),
        ...(lanes.length > 0 && { actor: lanes.indexOf(String(interval.node)) }),
      })),
      why: tidy(failure.detail ?? ""),
    },
    texts: texts.values,
  };
}

/** The lane of a machine's steps that are no process's. No item is worded like this. */
const SHARED = "(others)";

function lanesOf(story: Story): string[] {
  const processes = processesIn(story);
  const isShared = (step: Step) => step.event === "machine" && step.process === undefined;
  return processes.length > 0 && story.steps.slice(1).some(isShared) ? [...processes, SHARED] : processes;
}

function processNamed(name: string): Actor {
  const role = name === SHARED ? undefined : "process";
  return { name: tidy(name), role, givens: [], state: [], output: [], look: [], wakes: 0, down: [] };
}

function hasHints(byNode: Hinted["steps"][number]): boolean {
  return [...byNode.values()].some((hints) => Object.keys(hints).length > 0);
}

/** Each list is a sentence and then its details. `snapshot` is the one before the step. */
function sentencesOf(story: Story, snapshot: Snapshot, number: number, { labelOf }: Hinted): string[][] {
  const ignoring = ignoringIn(story, number);
  const remark =
    story.kind === "synchronous" ? "ignores what it receives" : "ignores it: no change, no reply";
  return describeStep(story, snapshot, story.steps[number], labelOf).map(({ text, details, node = -1 }) => [
    text,
    ...(ignoring.includes(node) ? [remark] : []),
    ...details,
  ]);
}

function failureOf(story: Story, ending: Ending, { steps }: Hinted, hasNodes: boolean) {
  const latest = new Map(steps.flatMap((hints) => [...hints]));
  const marked = [...latest.keys()].filter((node) => latest.get(node)?.guilty);
  const nodes = [...new Set([...ending.nodes, ...marked])];
  // The reason why no order fits stands with the operations.
  const detail = ending.operations ? undefined : ending.detail;
  const values = (ending.values ?? []).map((value) => ({
    owner: value.node ?? tidy(String(value.path[story.kind === "machine" ? 1 : 0]), MAX_LABEL),
    text: tidy(valueText(story, value)),
  }));
  return {
    text: tidy(conclusion(story, { ...ending, nodes, detail })),
    guilty: hasNodes ? nodes : [],
    values,
  };
}

function operationOf({ node, call, from, result, to }: Interval, text: (raw: string) => Text): Operation {
  const said = (say: typeof showJson) =>
    text(result === undefined ? `${say(call)}, pending` : `${say(call)} → ${say(result)}`);
  return { actor: node, from, to, text: said(showJson), brief: said((json) => brief(fromJson(json))) };
}

const MARKS = { passes: "✓", fails: "✗", undecided: "?" };

function headingOf(story: Story, title: string, { headline, notes = [] }: Judgement): Heading {
  return {
    title: tidy(title),
    setting: tidy(setting(story)),
    ...verdict(story, headline),
    notes: [...notes, premiseLines(story).join(" ")].filter(Boolean).map((note) => tidy(note)),
  };
}

function setting(story: Story): string {
  const { shape, directed, uids, channels, roles } = story.network;
  const length = counted(lengthOf(story), stepNoun(story));
  if (!hasNetwork(story)) return length;
  const full = describeNetwork(story.network);
  const links = counted(directed ? channels.length : channels.length / 2, directed ? "arc" : "link");
  const network =
    full.length <= 70
      ? full
      : `${roles ? "a cluster" : shape} of ${counted(uids.length, "node")} and ${links}`;
  return [network, ...describeEnvironment(story.network.environment), length].join(" · ");
}

function verdict({ failure }: Story, headline?: Headline): Pick<Heading, "tone" | "verdict" | "broken"> {
  if (headline || !failure) {
    const { tone, text } = headline ?? { tone: "undecided", text: "No property was checked" };
    return { tone, verdict: `${MARKS[tone]} ${tidy(text)}` };
  }
  return { tone: "fails", verdict: "✗ Broken: ", broken: [tidy(failure.property), tidy(partNote(failure))] };
}
