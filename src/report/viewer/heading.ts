import { counted } from "../../model/base/words.ts";
import { describeEnvironment } from "../../model/network/environment.ts";
import { describeNetwork } from "../../model/network/notation.ts";
import { lengthOf, type Story } from "../../trace/story.ts";
import { premiseLines } from "../induction-text.ts";
import { stepNoun } from "../step-text.ts";
import { hasNetwork, partNote } from "../story-text.ts";
import { tidy } from "../text.ts";
import type { Headline, Judgement } from "./headline.ts";
import type { Heading } from "./view-model.ts";

const MARKS = { passes: "✓", fails: "✗", undecided: "?" };

export function headingOf(story: Story, title: string, { headline, notes = [] }: Judgement): Heading {
  return {
    title: tidy(title),
    setting: tidy(setting(story)),
    ...verdict(story, headline),
    notes: [...notes, premiseLines(story).join(" ")].filter(Boolean).map((note) => tidy(note)),
  };
}

function setting(story: Story): string {
  const { shape, directed, uids, channels } = story.network;
  const length = counted(lengthOf(story), stepNoun(story));
  if (!hasNetwork(story)) return length;
  const full = describeNetwork(story.network);
  const links = counted(directed ? channels.length : channels.length / 2, directed ? "arc" : "link");
  const network = full.length <= 70 ? full : `${shape} of ${counted(uids.length, "node")} and ${links}`;
  return [network, ...describeEnvironment(story.network.environment), length].join(" · ");
}

function verdict({ failure }: Story, headline?: Headline): Pick<Heading, "tone" | "verdict" | "broken"> {
  if (headline || !failure) {
    const { tone, text } = headline ?? { tone: "undecided", text: "No property was checked" };
    return { tone, verdict: `${MARKS[tone]} ${tidy(text)}` };
  }
  return { tone: "fails", verdict: "✗ Broken: ", broken: [tidy(failure.property), tidy(partNote(failure))] };
}
