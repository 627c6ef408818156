import { runOnce } from "../library/run.ts";
import { storyLines, storySetting } from "../report/story-text.ts";
import { indented, plain } from "../report/text.ts";
import { Interrupt } from "../workers/interrupt.ts";
import type { ScopeFlags } from "./options.ts";
import { print, report } from "./output.ts";
import { writePage } from "./page.ts";

export async function run(
  spec: string,
  flags: ScopeFlags & { readonly seed?: number; readonly html?: string },
): Promise<void> {
  const { story, draw, ...result } = await runOnce(
    spec,
    { ...flags, properties: flags.property },
    Interrupt.onCtrlC(),
  );
  if (story && !story.failure && !flags.json && !flags.html) {
    print([plain(`A run ${storySetting(story)}.`), "", ...indented(storyLines(story)), ""]);
  }
  await report([result], flags.json);
  if (!story || !flags.html) return;
  const doubt =
    result.message ?? result.properties.find(({ verdict }) => verdict === "inconclusive")?.message;
  const note = doubt && !story.failure ? `Inconclusive: ${doubt}` : undefined;
  await writePage(flags.html, story, { title: result.name, draw, note });
}
