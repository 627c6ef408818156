/** What a learning platform's name for a file says. */
export interface Owner {
  readonly platform: "Blackboard" | "Brightspace" | "Canvas" | "Moodle";
  /** The name and the platform's number, since two students may have one name. */
  readonly student: string;
  /** The same in all of a student's uploads, and in nobody else's. */
  readonly account: string;
  /** The name alone. */
  readonly name: string;
  readonly late: boolean;
  /** As the student had it. */
  readonly path: string;
  /** Larger for a later upload. 0 where the name does not say. */
  readonly order: number;
}

const NAMES = [
  // First, since "HW_1_2001_attempt_…" fits Canvas's pattern too. The .txt is the platform's receipt.
  [
    "Blackboard",
    /^(?<name>[^/]*)_(?<id>[^_/]+)_attempt_(?<order>\d{4}(?:-\d\d){5})(?:\.txt$|_)(?<path>.*)$/s,
  ],
  [
    "Brightspace",
    /^(?<id>\d+)-(?<item>\d+) - (?<name>[^/]+?) - (?<day>[^/]*?\d{4}),?\s(?<hour>\d\d?)[_:.]?(?<minute>\d\d)(?:\s?(?<half>[AP])M)?(?:$|\/| - |\.zip(?:$|\/))(?<path>.*)$/s,
  ],
  ["Moodle", /^(?<name>[^/]*)_(?<id>\d+)_assignsubmission_(?:file|onlinetext)_?\/?(?<path>.*)$/s],
  ["Canvas", /^(?<late>LATE_)?(?<name>anon)_(?<id>[a-z\d]+)_(?:(?<order>\d+)_)?(?<path>.+)$/is],
  [
    "Canvas",
    /^(?<name>[^/]*?)(?<late>_LATE)?_(?<id>\d+)_(?:(?<order>\d+)_|(?=(?:text|link)\.html$))(?<path>[^/].*)$/is,
  ],
] as const;

/** A word for a piece of work, which is nobody's name. */
export const COURSEWORK =
  "(hw|homework|lab|assign(ment)?|ps(et)?|problem|proj(ect)?|ex(ercise)?|task|week|sheet|submission|solution)s?[-_ ]?\\d{0,2}";

/** Canvas's pattern is loose enough to fit `hw_1_1001_a.ts` and `2026_10_03_a.ts`. */
const NOT_A_PERSON = new RegExp(`^[\\d_-]+$|(^|[-_ ])${COURSEWORK}$`, "i");

export function ownerOf(path: string): Owner | undefined {
  for (const [platform, pattern] of NAMES) {
    const found = pattern.exec(path)?.groups;
    if (!found || (platform === "Canvas" && NOT_A_PERSON.test(found.name))) continue;
    const student = `${found.name}_${found.id}`;
    return {
      platform,
      student,
      account: `${platform} ${student}${found.item ? `-${found.item}` : ""}`,
      name: found.name,
      late: found.late !== undefined,
      path: found.path,
      order: found.day ? timeOf(found) : Number(found.order?.replaceAll("-", "") ?? 0),
    };
  }
  return undefined;
}

/** From Brightspace's "Sep 24, 2024 926 PM". It is 0 for a month in a language that `Date` does not read. */
function timeOf({ day, hour, minute, half }: Record<string, string>): number {
  const hours = half ? (Number(hour) % 12) + (half === "P" ? 12 : 0) : Number(hour);
  return Date.parse(`${day} UTC`) + (hours * 60 + Number(minute)) * 60_000 || 0;
}
