import { describeStep } from "../report/step-text.ts";
import { conclusion, stepNoun } from "../report/story-text.ts";
import { tidy } from "../report/text.ts";
import { Snapshot } from "../trace/snapshot.ts";
import type { Story } from "../trace/story.ts";
import { Cast } from "./cast.ts";
import type { Film, Frame } from "./film.ts";
import type { Hinted } from "./hints.ts";
import { layOut } from "./layout.ts";
import { Wires } from "./wires.ts";
import { Pool } from "./wording.ts";

/** Plays the story once. Like the story, the film records only changes. */
export function filmOf(story: Story, hinted: Hinted): Film {
  const { kind, network, loopsTo, failure } = story;
  const texts = new Pool<string>();
  const text = (raw: string) => texts.indexOf(tidy(raw));
  const snapshot = new Snapshot(story);
  const cast = new Cast(story, snapshot, text);
  const wires = new Wires(story, snapshot, text);
  const frames = story.steps.map((step, number): Frame => {
    const sentences = describeStep(story, snapshot, step).map((said) =>
      [said.text, ...said.details].map(text),
    );
    wires.carry(number, snapshot.play(step));
    const hints = hinted.steps.at(number);
    for (const [node, { links }] of hints ?? []) wires.hint(number, node, links);
    return { actors: cast.record(number, step, hints), sentences };
  });
  const drawn = kind !== "machine";
  return {
    kind,
    noun: stepNoun(story),
    ring: network.shape === "ring",
    directed: network.directed,
    actors: cast.actors,
    places: drawn ? layOut(network) : [],
    links: drawn ? wires.links : [],
    messages: wires.messages,
    frames,
    looks: cast.looks.values,
    legend: cast.legend.values,
    texts: texts.values,
    loopsTo,
    failure: failure && { text: tidy(conclusion(story, failure)), guilty: drawn ? failure.nodes : [] },
  };
}
