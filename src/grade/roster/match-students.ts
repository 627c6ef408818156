// Whose each submission is. Only what is equal matches, and never what is merely alike.
import type { Identity } from "../merge/identity.ts";
import type { Roster, Student } from "./roster.ts";

/** A platform's name for a student, in its parts. */
interface Account {
  readonly platform: string;
  readonly name: string;
  readonly number: string;
}

/** Excel drops the zeros from the start of a number, and a format for numbers adds some after a point. */
export function keyOf(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/^0*(\d+)(\.0+)?$/, "$1");
}

/** "Last, First" is "First Last". A file's name also lacks the stops and quotes of the student's. */
function nameKey(name: string): string {
  const ordered = name.normalize().toLowerCase().split(",").reverse().join(" ");
  return ordered
    .replace(/[.'’"]/g, "")
    .trim()
    .replace(/\s+/g, " ");
}

export function accountOf(identities: readonly Identity[]): Account | undefined {
  const account = identities.findLast((each) => each.account)?.account;
  const [, platform, name, number] = /^(\w+) (.*)_([^_]*)$/s.exec(account ?? "") ?? [];
  return platform === undefined ? undefined : { platform, name, number };
}

/** For each submission, given by its identities, the students whose it may be. */
export function matchStudents(
  { sheet, students }: Roster,
  rows: readonly (readonly Identity[])[],
): Student[][] {
  const { platform } = sheet.kind;
  const accounts = rows.map(accountOf);
  const own = accounts.filter((account) => account?.platform === platform) as Account[];
  const byAccount = lookUp(students, ({ account }) => [account]);
  const byKey = lookUp(students, ({ keys }) => keys.flatMap((key) => [key, key.replace(/@.*/s, "")]));
  const ofAccount = {
    // An anonymous download has made-up ids.
    Canvas: () => (account: Account) => (/^anon$/i.test(account.name) ? [] : byAccount(account.number)),
    Moodle: () => (account: Account) => byAccount(account.number),
    Blackboard: () => byUsername(own, byAccount),
    Brightspace: () => byName(own, students, byAccount, byKey),
  }[platform]();
  return rows.map((identities, place) => {
    const account = accounts[place];
    if (account) return account.platform === platform ? ofAccount(account) : [];
    return [...new Set(identities.flatMap(({ person }) => byKey(person)))];
  });
}

type LookUp = (key: string) => Student[];

function lookUp(students: readonly Student[], keysOf: (student: Student) => readonly string[]): LookUp {
  const index = new Map<string, Student[]>();
  for (const student of students)
    for (const key of new Set(keysOf(student).filter(Boolean).map(keyOf)))
      index.set(key, [...(index.get(key) ?? []), student]);
  return (key) => index.get(keyOf(key)) ?? [];
}

/** Blackboard writes TITLE_USERNAME, and either may have a `_`. The title is the one that fits most of the class. */
function byUsername(accounts: readonly Account[], byAccount: LookUp): (account: Account) => Student[] {
  const readings = ({ name, number }: Account) => {
    const whole = `${name}_${number}`;
    return [...whole.matchAll(/_/g)].map(({ index }) => ({
      title: whole.slice(0, index),
      students: byAccount(whole.slice(index + 1)),
    }));
  };
  const votes = new Map<string, number>();
  for (const { title, students } of accounts.flatMap(readings))
    votes.set(title, (votes.get(title) ?? 0) + Math.sign(students.length));
  return (account) => {
    const all = readings(account);
    const most = Math.max(...all.map(({ title }) => votes.get(title) ?? 0));
    return all.filter(({ title }) => votes.get(title) === most).flatMap(({ students }) => students);
  };
}

/**
 * Brightspace's download has a name, and a number of its own that the export lacks. That number counts only at a
 * school where it is also the OrgDefinedId, which shows in most of the class.
 */
function byName(
  accounts: readonly Account[],
  students: readonly Student[],
  byAccount: LookUp,
  byKey: LookUp,
): (account: Account) => Student[] {
  const named = lookUp(students, ({ name }) => [nameKey(name)]);
  const numbered = ({ name, number }: Account) =>
    byAccount(number.replace(/-.*/, "")).filter((each) => !each.name || nameKey(each.name) === nameKey(name));
  const goesByNumber =
    2 * accounts.filter((account) => numbered(account).length > 0).length > accounts.length;
  return (account) => {
    const tries = [goesByNumber ? numbered(account) : [], named(nameKey(account.name)), byKey(account.name)];
    return tries.find((found) => found.length > 0) ?? [];
  };
}
