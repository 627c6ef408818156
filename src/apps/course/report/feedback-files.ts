import { realpathSync } from "node:fs";
import { basename, isAbsolute, join, posix, relative, sep } from "node:path";
import { LimitReached } from "../../../model/base/errors.ts";
import type { LoadedAssignment } from "../../../platform/load-assignment.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { provenanceOf, slug } from "../../../platform/save.ts";
import { viewerAssets } from "../../../platform/viewer-assets.ts";
import { viewerPage } from "../../../report/viewer/page.ts";
import { fileText, type SavedStory } from "../../../trace/file.ts";
import type { Submission } from "../marking/grade.ts";
import { feedbackLines, studentView } from "./feedback.ts";
import type { OutFolder } from "./out-folder.ts";
import type { GradedSubmission, ReportedProperty } from "./results.ts";
import { OVERVIEW, studentPage } from "./student-page.ts";

/** Writes `feedback/ID`, which is the student's to keep, and `hidden/ID`, which is not. */
export function writeFeedback(
  out: OutFolder,
  { assignment: { spec }, source }: LoadedAssignment,
  grade: GradedSubmission,
  { sources, file }: Submission,
): GradedSubmission {
  const [folder, hiddenFolder] = [`feedback/${grade.id}`, `hidden/${grade.id}`];
  // The student's own file is best, since a replay then shows a fix. But `replay` runs nothing from elsewhere.
  const isLive = file !== undefined && isInside(file, ".") && !isInside(file, join(out.root, "feedback"));
  // The copies of its code go now. The earlier feedback stays until the new is written, in case that fails.
  out.clear(folder, (path) => posix.dirname(path) === folder);
  const automaton = isLive ? file : sources && copyCode(out, out.free(`${folder}/code`), sources);
  const provenance = { ...provenanceOf(spec.name, { spec: source, automaton }), sandboxed: true } as const;

  const runs = new Map<string, string>();
  const properties = grade.properties.map((property): ReportedProperty => {
    const { counterexample, hidden, name } = property;
    if (counterexample === undefined) return property;
    const { story } = counterexample;
    const saved = fileOrReason({ ...provenance, story });
    if (typeof saved === "string") return { ...property, message: `${property.message}\n${saved}` };
    const { text, checksum } = saved;
    const stem = `${hidden ? hiddenFolder : folder}/${slug(name) || "property"}-${checksum}`;
    const options = { title: `${spec.name}: ${grade.id}`, draw: spec.draw };
    const page = viewerPage(story, options, viewerAssets(), hidden ? OVERVIEW : undefined);
    if (!hidden) runs.set(name, page);
    return {
      ...property,
      counterexample: { ...counterexample, file: out.write(`${stem}.json`, text) },
      page: out.write(`${stem}.html`, page),
    };
  });
  const view = studentView({ ...grade, properties });
  const lines = feedbackLines(view, basename);
  const feedback = out.write(`${folder}/feedback.txt`, `${lines.join("\n")}\n`);
  const parts = { assignment: spec.name, sources, runs, assets: runs.size > 0 ? viewerAssets() : undefined };
  const page = out.write(`${folder}/feedback.html`, studentPage(view, parts));
  const written = [
    feedback,
    page,
    ...properties.flatMap(({ counterexample, page }) => [counterexample?.file, page]),
  ];
  for (const each of [folder, hiddenFolder])
    out.clear(each, (path) => posix.dirname(path) !== each || written.includes(join(out.root, path)));
  return { ...grade, properties, feedback, page };
}

/** A run that is too large costs its file and its page, never the grade. */
function fileOrReason(saved: SavedStory): ReturnType<typeof fileText> | string {
  try {
    return fileText(saved);
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return `The counterexample could not be saved: ${error.message}.`;
  }
}

/** Returns the file to replay with. */
function copyCode(out: OutFolder, folder: string, { entry, files }: Sources): string {
  for (const [path, text] of Object.entries(files)) out.write(`${folder}/${path}`, text);
  if (!entry.includes("/")) return join(out.root, folder, entry);
  // A replay reads nothing above its automaton's folder, and this entry imports from there.
  const name = ["entry", "entry-point"].find((stem) => !Object.hasOwn(files, `${stem}.ts`));
  return out.write(`${folder}/${name}.ts`, `export { default } from ${JSON.stringify(`./${entry}`)};\n`);
}

function isInside(file: string, folder: string): boolean {
  const path = relative(folder, realpathSync(file));
  return !isAbsolute(path) && path.split(sep)[0] !== "..";
}
