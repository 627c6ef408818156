// Which row of a gradebook each submission updates. In doubt it is none: a spare row can be seen, and a lost one cannot.
import { basename, dirname, sep } from "node:path";
import { idKey } from "../intake/ids.ts";
import { ownerOf } from "../intake/lms-names.ts";
import { unnumbered } from "../intake/uploads.ts";
import { type Identity, isCommonName } from "./identity.ts";

export interface Match {
  /** The row that it updates. */
  readonly row?: number;
  /** The row has another roster's grade, and nothing but a name says that this is the same student. */
  readonly isUnsure?: boolean;
  /** Where there is none: the rows that may still be this student's. */
  readonly similar: readonly number[];
}

type Rule = (next: Identity, earlier: Identity) => boolean;

/** Each row has every identity under which it was graded. */
export function matchRows(
  incoming: readonly Identity[],
  rows: readonly (readonly Identity[])[],
  assignment: string,
): Match[] {
  const matches: (Match | undefined)[] = incoming.map(() => undefined);
  const taken = new Set<number>();
  const rowsBy = (rule: Rule, next: Identity) =>
    rows.flatMap((row, index) => (row.some((earlier) => rule(next, earlier)) ? [index] : []));
  const classes = classRules(byRoster(incoming), byRoster(rows.flat()));
  const take = (place: number, row: number) => {
    const [next, last] = [incoming[place], rows[row].at(-1) as Identity];
    const isVouchedFor = classes.isDownload(next, last) || (next.account && next.account === last.account);
    matches[place] = { row, similar: [], isUnsure: Boolean(next.roster && last.roster && !isVouchedFor) };
    taken.add(row);
  };

  // Two entries of a zip can have one name, and then only their code tells them apart.
  for (const [place, next] of incoming.entries()) {
    const row = rowsBy(isUnchanged, next).find((index) => !taken.has(index));
    if (row !== undefined) take(place, row);
  }
  for (const rule of rulesFor(classes, assignment)) {
    const candidates = incoming.map((next, place) => (matches[place] ? [] : rowsBy(rule, next)));
    const claims = candidates.flat();
    for (const [place, similar] of candidates.entries()) {
      if (similar.length === 0) continue;
      const [row] = similar;
      const isOnlyClaim = claims.indexOf(row) === claims.lastIndexOf(row) && !taken.has(row);
      if (similar.length === 1 && isOnlyClaim) take(place, row);
      else matches[place] = { similar };
    }
  }
  const resembles = resemblance();
  return matches.map((match, place) => match ?? { similar: rowsBy(resembles, incoming[place]) });
}

const isUnchanged: Rule = (a, b) => a.location === b.location && a.code === b.code;
const hasSameFileName: Rule = (a, b) => basename(a.location) === basename(b.location);
const hasSameEntry: Rule = (a, b) => a.entry !== undefined && a.entry === b.entry;
const isUnder: Rule = (inner, outer) => inner.location.startsWith(outer.location + sep);
const eitherWay =
  (rule: Rule): Rule =>
  (a, b) =>
    rule(a, b) || rule(b, a);

/** The surest first. */
function rulesFor(classes: ClassRules, assignment: string): Rule[] {
  const { isSameClass, isDownload, hasClassmates, isOneOfManyNames } = classes;
  const uploadName = ({ location }: Identity) => ownerOf(basename(location))?.path ?? "";
  // A name may fit Canvas's pattern by chance. Canvas itself numbers a second upload of one name, so without
  // that number it takes the rest of the class to show that the names are Canvas's.
  const fitsCanvas: Rule = (a, b) =>
    uploadName(a) === uploadName(b)
      ? ownerOf(basename(a.location))?.order === ownerOf(basename(b.location))?.order ||
        isDownload(a, b) ||
        isOneOfManyNames(a, b)
      : hasClassmates(a, b) || unnumbered(uploadName(a)) === unnumbered(uploadName(b));
  const hasSameAccount: Rule = (a, b) =>
    a.account !== undefined &&
    a.account === b.account &&
    (!a.account.startsWith("Canvas") || fitsCanvas(a, b));
  const isLoneAndListed = (lone: Identity, listed: Identity) =>
    lone.roster === undefined && listed.roster !== undefined && !isCommonName(listed.person, assignment);
  return [
    (a, b) => a.location === b.location,
    (a, b) => hasSameAccount(a, b) && hasSameFileName(a, b),
    hasSameAccount,
    eitherWay(isInside),
    (a, b) => a.person === b.person && hasSameFileName(a, b) && isSameClass(a, b),
    (a, b) => a.person === b.person && isSameClass(a, b),
    eitherWay((a, b) => a.person === b.person && isLoneAndListed(a, b)),
    eitherWay((a, b) => a.aliases.includes(b.person) && hasSameEntry(a, b) && isLoneAndListed(a, b)),
  ];
}

/** A file in a student's own folder. One with a name of its own must be the entry, since the folder may be a section's. */
const isInside: Rule = (inner, outer) =>
  isUnder(inner, outer) &&
  (inner.person === outer.person ||
    (hasSameEntry(inner, outer) &&
      (dirname(inner.location) === outer.location ||
        (outer.roster !== undefined && inner.roster === undefined))));

type Rosters = ReadonlyMap<string | undefined, readonly Identity[]>;

function byRoster(identities: readonly Identity[]): Rosters {
  const rosters = new Map<string | undefined, Identity[]>();
  for (const each of identities.filter(({ roster }) => roster !== undefined))
    if (!rosters.get(each.roster)?.push(each)) rosters.set(each.roster, [each]);
  return rosters;
}

type ClassRules = Record<"isDownload" | "isSameClass" | "hasClassmates" | "isOneOfManyNames", Rule>;

/** Tells a fresh download, or a few late resubmissions, from another section in which some names recur. */
function classRules(newRosters: Rosters, oldRosters: Rosters): ClassRules {
  const [downloads, batches] = [new Set<string>(), new Set<string>()];
  for (const [newRoster, members] of newRosters)
    for (const [oldRoster, earlier] of oldRosters) {
      const namesakes = (member: Identity) => earlier.filter(({ person }) => person === member.person);
      const shared = members.filter((member) => namesakes(member).length > 0);
      // A student with no code says nothing either way.
      const compared = shared.filter((member) => member.code && namesakes(member).some(({ code }) => code));
      const unchanged = compared.filter((member) =>
        namesakes(member).some(({ code }) => code === member.code),
      );
      const isMost = 2 * shared.length > earlier.length;
      const isDownload = isMost && unchanged.length > 0 && 3 * unchanged.length >= compared.length;
      const isLateBatch = shared.length === members.length && 2 * members.length <= earlier.length;
      // Rows that were read from a report have no code to compare.
      const mayBeDownload = isMost && earlier.every(({ code }) => code === undefined);
      const pair = `${newRoster}\0${oldRoster}`;
      if (isDownload || newRoster === oldRoster) downloads.add(pair);
      if (downloads.has(pair) || mayBeDownload || isLateBatch) batches.add(pair);
    }
  return {
    isDownload: (next, earlier) => downloads.has(`${next.roster}\0${earlier.roster}`),
    isSameClass: (next, earlier) => batches.has(`${next.roster}\0${earlier.roster}`),
    isOneOfManyNames: (next, earlier) =>
      [newRosters.get(next.roster), oldRosters.get(earlier.roster)].some((members = []) => {
        const accounts = members.flatMap(({ account }) => account ?? []);
        const names = new Set(accounts.map((account) => account.replace(/_[^_]*$/, "")));
        return names.size > 1 && new Set(accounts).size === accounts.length;
      }),
    hasClassmates: (next, earlier) =>
      [newRosters.get(next.roster), oldRosters.get(earlier.roster)].some(
        (members = []) => members.length > 1,
      ),
  };
}

/** Too little to update a row by, and too much to pass over: a like name or place, or one account under two names. */
function resemblance(): Rule {
  const keys = new Map<string, string>();
  const keyOf = (name: string) => keys.get(name) ?? (keys.set(name, idKey(name)).get(name) as string);
  const numberOf = ({ account }: Identity) => account?.replace(/ .*_/s, " ");
  const isAlias: Rule = (a, b) => b.roster !== undefined && a.aliases.includes(b.person);
  return (a, b) =>
    // Two files of one folder, such as `lcr.ts` and `main.ts`, were told apart by whoever named them.
    (keyOf(a.person) === keyOf(b.person) &&
      (a.roster !== undefined || dirname(a.location) !== dirname(b.location))) ||
    (a.account !== undefined && numberOf(a) === numberOf(b)) ||
    eitherWay(isAlias)(a, b) ||
    eitherWay((inner, outer) => outer.roster !== undefined && isUnder(inner, outer))(a, b);
}
