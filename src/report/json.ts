/** The stories are left to the counterexample files. */
export function jsonWithoutStories(result: object): string {
  return JSON.stringify(result, (key, value) => (key === "story" ? undefined : value), 2);
}
