import { resultLines } from "../../report/result-text.ts";
import { nodeNamed, storyLines, storySetting } from "../../report/story-text.ts";
import { indented, plain } from "../../report/text.ts";
import { judgementOf } from "../../report/viewer/headline.ts";
import { runOnce } from "../commands/fuzz.ts";
import type { ScopeFlags } from "./options.ts";
import { print, report } from "./output.ts";
import { writePage } from "./page.ts";

export async function run(
  spec: string,
  flags: ScopeFlags & { readonly seed?: number; readonly html?: string; readonly node?: string },
): Promise<void> {
  const { story, draw, unchecked, ended, ...result } = await runOnce(spec, {
    ...flags,
    properties: flags.property,
  });
  const only = story && flags.node !== undefined ? nodeNamed(story, flags.node) : undefined;
  if (story && !story.failure && !flags.json && !flags.html) {
    const cut = ended ? "" : " It had not ended there.";
    print([plain(`A run ${storySetting(story)}.${cut}`), "", ...indented(storyLines(story, only)), ""]);
  }
  await report([result], flags.json, (each, coloured) => resultLines(each, coloured, only));
  if (!flags.html) return;
  if (!story) return console.error(plain(`There is no run to show, so ${flags.html} was not written.`));
  const judgement = judgementOf({ ...result, unchecked, ended }, story);
  await writePage(flags.html, story, { title: result.name, draw, ...judgement });
}
