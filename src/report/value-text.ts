// The values that matter to a failure, in words.
import { groupBy } from "../model/base/arrays.ts";
import { listed } from "../model/base/words.ts";
import { fromJson } from "../model/value/decode.ts";
import { show } from "../model/value/show.ts";
import { wiresOf } from "../trace/steps.ts";
import type { Story, Value } from "../trace/story.ts";
import { nodeNames, showJson } from "./step-text.ts";
import { tidy } from "./text.ts";

/** The failure's sentence has room for so many different values, each of this length. The file has them all. */
const [MAX_VALUES, MAX_LENGTH] = [6, 80];

/** `output.term = 2`. A machine's fields go without "state.", as they do in its steps. */
export function valueText({ kind }: Story, { path, value }: Value): string {
  const keys = path.map((key) => (/^[a-z_$][\w$]*$/i.test(String(key)) ? `.${key}` : `[${show(key)}]`));
  const name = keys.join("").replace(kind === "machine" ? /^\.(state\.)?/ : /^\./, "");
  return `${name} = ${showJson(value)}`;
}

/** `output.role = "leader" and output.term = 1 at nodes 1 and 2`. What is the same in several places is said once. */
export function valuesText(story: Story, values: readonly Value[]): string {
  const alike = [...groupBy(values, (value) => tidy(valueText(story, value), MAX_LENGTH))];
  const places = groupBy(alike.slice(0, MAX_VALUES), ([, same]) => placeOf(story, same));
  const phrases = [...places].map(([place, texts]) => listed(texts.map(([text]) => text)) + place);
  if (alike.length > MAX_VALUES) phrases.push(`and ${alike.length - MAX_VALUES} more`);
  return phrases.join(", ");
}

function placeOf(story: Story, same: readonly Value[]): string {
  const nodes = same.flatMap(({ node }) => node ?? []);
  if (nodes.length > 0) return ` at ${nodeNames(story, nodes)}`;
  const channels = same.flatMap(({ channel }) =>
    channel === undefined ? [] : wiresOf(story).channels[channel],
  );
  const ways = [...groupBy(channels, ({ from }) => from)].map(([from, own]) => {
    const receivers = own.map(({ to }) => to);
    return `from ${nodeNames(story, [from])} to ${nodeNames(story, receivers)}`;
  });
  if (ways.length > 0) return ` ${listed(ways)}`;
  const step = story.steps[changesOf(story, same[0]).at(-1) ?? 0];
  return step.event === "machine" && step.process ? ` (last changed by process ${step.process})` : "";
}

/** The steps that changed a part of a machine's state. */
export function changesOf({ steps }: Story, { path }: Value): number[] {
  const texts = steps.map((step) => {
    const view: unknown = step.event === "machine" && { state: fromJson(step.state ?? null) };
    return show(path.reduce((whole, key) => Object(whole)[key], view));
  });
  return [...texts.keys()].filter((step) => step > 0 && texts[step] !== texts[step - 1]);
}
