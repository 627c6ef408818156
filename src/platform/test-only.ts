/** What "ringleader" exports to programs and tests, but not to the files that it loads itself. */
export const TEST_ONLY =
  "arbitraryNetwork arbitrarySchedule check costs fuzz minimize replay run grade lowerBound correspond neighbourhood orderEquivalent symmetryOf bitReversalRing symmetricRing".split(
    " ",
  );

export function onlyForTests(what: string): string {
  return `${what} is for test code: a spec or automaton that Ringleader loads cannot use it. Move that code to a test file, and import the spec there`;
}

/** Rewords esbuild's complaint about a missing export, if it is about one of these. */
export function testOnlyImport(complaint: string): string | undefined {
  if (!complaint.includes('"provided:ringleader"')) return undefined;
  const name = /import "(\w+)"/i.exec(complaint)?.[1] ?? "";
  return TEST_ONLY.includes(name) ? onlyForTests(`"${name}" from "ringleader"`) : undefined;
}
