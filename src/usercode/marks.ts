// What instrumenting adds to code is marked by comments, so that it can be taken out again.

/** The global through which instrumented code reaches `hooks`. */
export const HOOKS = "__ringleader";

const OPENING = "/*<+*/";

export const marked = (text: string) => `${OPENING}${text}/*+>*/`;

/** No comment follows it, since that would be missing from the source of an arrow function that ends here. */
export const CLOSING = "/*+>*/)";

/** It also takes code that is cut off inside a mark, as a line is at the column of a stopped loop. */
export const unmarked = (code: string) => code.replace(/\/\*<\+\*\/.*?(?:\/\*\+>\*\/|$)|\/\*\+>\*\/\)?/g, "");

/** Each function of an instrumented file has a mark. */
export const isInstrumented = (source: string) => source.includes(OPENING);

/** Instrumented code, with the way back to the user's own files. Lines and columns count from 0. */
export interface Mapped {
  readonly code: string;
  /** Takes a place in the code as it was before instrumenting, and gives "file:line:column". */
  original(line: number, column: number): string | undefined;
}

/** Takes a place in the instrumented code, to which no line was added. */
export function placeIn({ code, original }: Mapped, line: number, column: number): string | undefined {
  return original(line, unmarked(code.split("\n", line + 1)[line]?.slice(0, column) ?? "").length);
}

/** Where the function with this source was written. */
export function definitionIn(scripts: readonly Mapped[], source: string): string | undefined {
  const home = source ? scripts.findLast(({ code }) => code.includes(source)) : undefined;
  return home && placeIn(home, ...placeAt(home.code, home.code.indexOf(source)));
}

/** It follows a pattern with a repeated group. Matching cannot tick, and such a match may take for ever. */
export const MAY_BACKTRACK = marked("/*backtracks*/");

/** The line and column of an offset in some code. */
export function placeAt(code: string, offset: number): [line: number, column: number] {
  const lines = code.slice(0, offset).split("\n");
  return [lines.length - 1, lines[lines.length - 1].length];
}
