import type { InductionSize } from "../check/results.ts";
import { counted, grouped, nodeRange } from "../model/base/words.ts";
import type { Pending, Premise, Story } from "../trace/story.ts";
import { nodeNames, showJson } from "./step-text.ts";

const STANDING: Record<Premise["before"], [origin: string, moral: string]> = {
  reachable: ["a reachable state", "A run reaches that state, so this step really happens."],
  unreachable: ["an unreachable state", "No run reaches that state: the claim may be true, but too weak."],
  "unreachable within the horizon": [
    "a state not reached by the horizon",
    "No run reaches that state by the horizon: the claim may be true, but too weak.",
  ],
  unknown: ["a state that may be unreachable", "The search could not tell whether a run reaches that state."],
};

/** Of a counterexample to induction that takes a step. One that fails at the start is an ordinary run. */
export function premiseOf({ failure }: Story): Premise | undefined {
  return failure?.at === "step" ? failure.induction : undefined;
}

/** "an unreachable state". */
export function originOf({ before }: Premise): string {
  return STANDING[before][0];
}

/** What a reader must know before taking the story for a run. */
export function premiseLines(story: Story): string[] {
  const premise = premiseOf(story);
  if (premise === undefined) return [];
  const place = (node: number) => (story.kind === "machine" ? "" : ` at ${nodeNames(story, [node])}`);
  const other = premise.other?.map((state, node) => showJson(state) + place(node)).join(", ");
  return [
    "This is a counterexample to induction: it starts in a state of the domain where the claim is true.",
    STANDING[premise.before][1],
    ...pendingLines(story, premise.pending, "At first"),
    ...(other ? [`The other automaton starts with ${other}.`] : []),
    ...pendingLines(story, premise.otherPending, "There"),
  ];
}

function pendingLines(story: Story, pending: Pending | undefined, lead: string): string[] {
  if (pending === undefined) return [];
  const { asleep, inFlight } = pending;
  const sleepers =
    asleep.length === 0
      ? "every node is awake"
      : `${nodeNames(story, asleep)} ${asleep.length === 1 ? "is" : "are"} asleep`;
  const held = story.network.channels.flatMap(({ from, to }, channel) =>
    inFlight[channel]?.length > 0
      ? [
          `${inFlight[channel].map(showJson).join(" then ")} from ${nodeNames(story, [from])} to ${nodeNames(story, [to])}`,
        ]
      : [],
  );
  return [
    `${lead} ${sleepers}, and ${held.length === 0 ? "nothing is in flight" : `in flight is ${held.join("; ")}`}.`,
  ];
}

export function inductionNote(sizes: readonly InductionSize[]): string {
  const sum = (field: keyof InductionSize) => sizes.reduce((total, size) => total + size[field], 0);
  const where = `${counted(sum("instances"), "instance")} of ${nodeRange(sizes[0].nodes, sizes[sizes.length - 1].nodes)}`;
  const broken = sum("counterexamples") === 0 ? "none" : grouped(sum("counterexamples"));
  return `true in ${counted(sum("preStates"), "state")} of the domain on ${where}; a step breaks it from ${broken}`;
}
