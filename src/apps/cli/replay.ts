import { match } from "ts-pattern";
import type { Rerun } from "../../check/rerun.ts";
import { itfText } from "../../report/itf.ts";
import type { Headline } from "../../report/viewer/headline.ts";
import { type ReplayResult, replay as replayFile, replayLines, replaySummary } from "../commands/replay.ts";
import { print } from "./output.ts";
import { writePage } from "./page.ts";

const EXIT_CODES: Record<ReplayResult["status"], number> = {
  fixed: 0,
  passes: 0,
  fails: 1,
  error: 2,
  diverges: 3,
  inconclusive: 3,
};

interface Flags {
  readonly spec?: string;
  readonly automaton?: string;
  readonly html?: string;
  readonly node?: string;
  readonly format?: "text" | "itf";
  readonly json?: boolean;
}

export async function replay(file: string, flags: Flags): Promise<void> {
  const result = await replayFile(file, flags);
  process.exitCode = EXIT_CODES[result.status];
  const leftOut = ["spec", "story", "recorded"];
  if (flags.json)
    print([JSON.stringify(result, (key, value) => (leftOut.includes(key) ? undefined : value), 2)]);
  else if (!("story" in result) || flags.format === "itf") console.error(replaySummary(result).join("\n"));
  else print(replayLines(result, flags.node));
  if (!("story" in result)) return;
  const { name, draw } = result.spec;
  const summary = replaySummary(result);
  // Once it no longer fails, the recorded run is the one worth seeing.
  const [story, notes] =
    result.status === "fails" || result.status === "passes"
      ? [result.story, summary.slice(1)]
      : [result.recorded, [`This is the run as it was recorded. ${summary.join(" ")}`]];
  if (flags.format === "itf") print([itfText(story, name, notes).trimEnd()]);
  if (flags.html)
    await writePage(flags.html, story, { title: name, draw, headline: headlineOf(result), notes });
}

function headlineOf({ status, property, otherRuns }: Rerun): Headline | undefined {
  return match<Rerun["status"], Headline | undefined>(status)
    .with("fails", () => undefined)
    .with("passes", () => ({ tone: "passes", text: "No property is broken so far" }))
    .with("fixed", () => ({ tone: "passes", text: `Fixed: this run no longer breaks "${property}"` }))
    .with("diverges", () =>
      otherRuns === "fail"
        ? { tone: "fails", text: `The code now diverges from this run, and another breaks "${property}"` }
        : {
            tone: "undecided",
            text: `The code now diverges from this run${property && `, which broke "${property}"`}`,
          },
    )
    .exhaustive();
}
