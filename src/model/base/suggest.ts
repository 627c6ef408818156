import leven from "leven";

/** ` Did you mean "lcr"?` if one of `names` is close to what was typed, and otherwise nothing. */
export function suggestion(typed: string, names: readonly string[]): string {
  const [nearest] = names
    .map((name) => ({ name, distance: leven(typed.toLowerCase(), name.toLowerCase()) }))
    // Swapping two letters counts as two edits.
    .filter(({ name, distance }) => distance < name.length && distance <= Math.max(2, name.length / 4))
    .sort((a, b) => a.distance - b.distance);
  return nearest ? ` Did you mean "${nearest.name}"?` : "";
}
