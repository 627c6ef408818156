// Why a verdict may not be about what the user takes it to be about.
import { listed } from "../../../../model/base/words.ts";
import { reachedFrom } from "../../placing.ts";
import { isCode, type Project } from "../../project.ts";
import type { Settings } from "../../work-link.ts";
import { diskProblem, gallery, project, type ShownReport, settings, work } from "./state.ts";

/** Editing and then undoing is no change. */
function isSame(a: Project["files"], b: Project["files"]): boolean {
  return [a, b].flatMap(Object.keys).every((path) => a[path] === b[path]);
}

const textOf = ({ network = "", maxNodes, environment = {}, keepGoing = false }: Settings) =>
  JSON.stringify([network.trim(), maxNodes, Object.entries(environment).sort(), keepGoing]);

export function whyOutOfDate(report: ShownReport): string | undefined {
  if (work.value.isLive && diskProblem.value) return "The files on your disk may have changed since.";
  if (!isSame(report.files, project.value.files)) return "The code has changed since.";
  if (report.title !== "Grade" && textOf(report.settings) !== textOf(settings.value))
    return "The network or the faults have changed since.";
  return undefined;
}

export function caveatsOf({ title, files }: ShownReport): string[] {
  const { spec, automaton, graded } = project.value;
  const ofSpec = reachedFrom(spec, files);
  const used = [...ofSpec, ...(automaton ? reachedFrom(automaton, files) : [])];
  const unused = Object.keys(files).filter((path) => isCode(path) && !used.includes(path));
  const issued = gallery.value.find((entry) => entry.graded && entry.spec === spec)?.files ?? files;
  const edited = title === "Grade" ? ofSpec.filter((path) => files[path] !== issued[path]) : [];
  return [
    automaton && !graded && `This is about ${automaton}, in place of the spec's own automaton.`,
    unused.length > 0 && `Nothing imports ${listed(unused)}, so that code was not run.`,
    edited.length > 0 &&
      `The assignment has been edited, in ${listed(edited)}, so your real grade may differ.`,
  ].filter((line) => typeof line === "string");
}
