/** What a learning platform's name for a file says. */
export interface Owner {
  readonly platform: "Blackboard" | "Canvas" | "Moodle";
  /** The name and the platform's number, since two students may have one name. */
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
  ["Moodle", /^(?<name>[^/]*)_(?<id>\d+)_assignsubmission_(?:file|onlinetext)_?\/?(?<path>.*)$/s],
  ["Canvas", /^(?<late>LATE_)?(?<name>anon)_(?<id>[a-z\d]+)_(?:(?<order>\d+)_)?(?<path>.+)$/is],
  [
    "Canvas",
    /^(?<name>[^/]*?)(?<late>_LATE)?_(?<id>\d+)_(?:(?<order>\d+)_|(?=(?:text|link)\.html$))(?<path>[^/].*)$/is,
  ],
] as const;

export function ownerOf(path: string): Owner | undefined {
  for (const [platform, pattern] of NAMES) {
    const found = pattern.exec(path)?.groups;
    if (found)
      return {
        platform,
        student: `${found.name}_${found.id}`,
        late: found.late !== undefined,
        path: found.path,
        order: Number(found.order?.replaceAll("-", "") ?? 0),
      };
  }
  return undefined;
}
