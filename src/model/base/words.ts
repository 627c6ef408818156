import leven from "leven";

export function grouped(value: number): string {
  // `toLocaleString` is avoided, because its first call loads locale data for some 20 ms.
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A role may have any name, and may be a plural already. */
export function plural(noun: string): string {
  if (/(ss|x|ch|sh)$/.test(noun)) return `${noun}es`;
  return /[^aeiou]y$/.test(noun) ? `${noun.slice(0, -1)}ies` : noun.replace(/s?$/, "s");
}

/** "1 node", "2 nodes". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${count === 1 ? noun : plural(noun)}`;
}

/** "a", "a and b", "a, b and c". */
export function listed(items: readonly (string | number)[]): string {
  return items.length <= 1 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

export function nodeRange(min: number, max: number): string {
  return min === max ? counted(min, "node") : `${min} to ${max} nodes`;
}

/** ` Did you mean "lcr"?` if one of `names` is close to what was typed, and otherwise nothing. */
export function suggestion(typed: string, names: readonly string[]): string {
  const [nearest] = names
    .map((name) => ({ name, distance: leven(typed.toLowerCase(), name.toLowerCase()) }))
    // Swapping two letters counts as two edits.
    .filter(({ name, distance }) => distance < name.length && distance <= Math.max(2, name.length / 4))
    .sort((a, b) => a.distance - b.distance);
  return nearest ? ` Did you mean "${nearest.name}"?` : "";
}
