/** How a learning platform's download names a student or a team. */
export interface Account {
  readonly platform: "Blackboard" | "Brightspace" | "Canvas" | "Moodle";
  readonly name: string;
  readonly number: string;
}

/** What a learning platform's name for a file says. */
export interface Owner {
  readonly account: Account;
  /** The name and the number, since two students may have one name. */
  readonly student: string;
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
    /^(?<id>\d+)-\d+ - (?<name>[^/]+?) - (?<day>[^/]*?\d{4}),?\s(?<hour>\d\d?)[_:.]?(?<minute>\d\d)(?:\s?(?<half>[AP])M)?(?:$|\/| - |\.zip(?:$|\/))(?<path>.*)$/s,
  ],
  ["Moodle", /^(?<name>[^/]*)_(?<id>\d+)_assignsubmission_(?:file|onlinetext)_?\/?(?<path>.*)$/s],
  ["Canvas", /^(?<late>LATE_)?(?<name>anon)_(?<id>[a-z\d]+)_(?:(?<order>\d+)_)?(?<path>.+)$/is],
  [
    "Canvas",
    // A name that starts with a date, such as 2026_10_03_a.ts, would fit too.
    /^(?!\d{4}_\d\d_\d\d_)(?<name>[^/]*?)(?<late>_LATE)?_(?<id>\d+)_(?:(?<order>\d+)_|(?=(?:text|link)\.html$))(?<path>[^/].*)$/is,
  ],
] as const;

export function ownerOf(path: string): Owner | undefined {
  for (const [platform, pattern] of NAMES) {
    const found = pattern.exec(path)?.groups;
    if (!found) continue;
    return {
      account: { platform, name: found.name, number: found.id },
      student: `${found.name}_${found.id}`,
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
