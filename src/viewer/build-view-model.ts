import { describeStep, stepNoun } from "../report/step-text.ts";
import { conclusion } from "../report/story-text.ts";
import { tidy } from "../report/text.ts";
import { Snapshot } from "../trace/snapshot.ts";
import type { Story } from "../trace/story.ts";
import type { Hinted } from "./hints.ts";
import { layOut } from "./layout.ts";
import { LinkTimelines } from "./link-timelines.ts";
import { NodeTimelines } from "./node-timelines.ts";
import type { Frame, ViewModel } from "./view-model.ts";
import { Pool } from "./wording.ts";

/** Plays the story once. Like the story, the view model records only changes. */
export function buildViewModel(story: Story, hinted: Hinted): ViewModel {
  const { kind, network, loopsTo, failure } = story;
  const texts = new Pool<string>();
  const text = (raw: string) => texts.indexOf(tidy(raw));
  const snapshot = new Snapshot(story);
  const nodeTimelines = new NodeTimelines(story, snapshot, text);
  const linkTimelines = new LinkTimelines(story, snapshot, text);
  const frames = story.steps.map((step, number): Frame => {
    const sentences = describeStep(story, snapshot, step).map((said) =>
      [said.text, ...said.details].map(text),
    );
    linkTimelines.carry(number, snapshot.play(step));
    const hints = hinted.steps.at(number);
    for (const [node, { links }] of hints ?? []) linkTimelines.hint(number, node, links);
    return { actors: nodeTimelines.record(number, step, hints), sentences };
  });
  const drawn = kind !== "machine";
  return {
    kind,
    noun: stepNoun(story),
    ring: network.shape === "ring",
    directed: network.directed,
    actors: nodeTimelines.actors,
    places: drawn ? layOut(network) : [],
    links: drawn ? linkTimelines.links : [],
    messages: linkTimelines.messages,
    frames,
    looks: nodeTimelines.looks.values,
    legend: nodeTimelines.legend.values,
    texts: texts.values,
    loopsTo,
    failure: failure && { text: tidy(conclusion(story, failure)), guilty: drawn ? failure.nodes : [] },
  };
}
