// QuickJS has no tables for languages, so the guest asks Node.

/** A grade must not depend on the language of the grader's computer. */
const DEFAULT_LOCALE = "en-US";

/** Takes `[locales, options, a, b]` as JSON. It compares two texts, or formats one number. */
export function localized(request: string): string {
  const [locales, options, a, b] = JSON.parse(request);
  const settings = [locales ?? DEFAULT_LOCALE, options ?? undefined] as const;
  return b === undefined
    ? Number(a).toLocaleString(...settings)
    : String(String(a).localeCompare(String(b), ...settings));
}
