// The places in the code that a report names.
import { computed } from "@preact/signals";
import { file, pane, place, project, report } from "./state.ts";

export interface Mistake {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

/** From a text such as "spec.ts:3:7: cause". */
export function mistakeIn(text: string): Mistake | undefined {
  const paths = Object.keys(project.value.files).sort((a, b) => b.length - a.length);
  for (const path of paths) {
    const [, line, column, message] = /^(\d+):(\d+):? ?(.*)/s.exec(text.split(`${path}:`)[1] ?? "") ?? [];
    if (line) return { path, line: Number(line), column: Number(column), message: message || text };
  }
  return undefined;
}

/** Only in files that have not been edited since, where the lines are still right. */
export const mistakes = computed(() => {
  const { summary = [], rows = [], files = {} } = report.value ?? {};
  const thrown = rows
    .map(({ run }) => run?.story.failure)
    .map((failure) => failure?.where && `${failure.where}: ${failure.detail}`);
  const texts = new Set([...summary, ...rows.map(({ message }) => message), ...thrown]);
  return [...texts]
    .flatMap((text) => (text && mistakeIn(text)) || [])
    .filter(({ path }) => files[path] === project.value.files[path]);
});

export function goTo({ path, line, column }: Mistake): void {
  [file.value, pane.value] = [path, "code"];
  place.value = { line, column };
}
