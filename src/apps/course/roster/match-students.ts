// Whose each submission is. Only what is equal matches, and never what is merely alike.
import { listed } from "../../../model/base/words.ts";
import type { Account } from "../intake/names.ts";
import type { Row } from "../ledger/ledger.ts";
import type { Roster, Student } from "./roster.ts";

export interface Match {
  /** Those who get its grade: one student, or a team. */
  readonly students: readonly Student[];
  /** Why none of them does. */
  readonly doubt?: string;
}

const folded = (text: string) => text.normalize().toLowerCase();

/** Excel drops the zeros from the start of a number, and a format for numbers adds some after a point. */
export function keyOf(text: string): string {
  return folded(text).replace(/^0*(\d+)(\.0+)?$/, "$1");
}

/** "Last, First" is "First Last". A file's name also lacks the stops and quotes of the student's. */
function nameKey(name: string): string {
  const ordered = folded(name).split(",").reverse().join(" ");
  return ordered
    .replace(/[.'’"]/g, "")
    .trim()
    .replace(/\s+/g, " ");
}

/** Platforms drop spaces and signs from a name, to make a file's name of it. */
const squeezed = (name: string) => folded(name).replace(/[^\p{L}\p{M}\p{N}]/gu, "");

/** The family name may come first in one, and last in the other. */
function isSameName(downloaded: string, name: string): boolean {
  const words = name.split(/[\s,]+/);
  return words.some(
    (_, first) =>
      squeezed([...words.slice(first), ...words.slice(0, first)].join("")) === squeezed(downloaded),
  );
}

const labels = (students: readonly Student[]) => listed(students.map(({ label }) => label));

const oneOf = (students: readonly Student[]): Match => ({
  students,
  doubt: students.length > 1 ? `It could be that of ${labels(students)}.` : undefined,
});

/** Finds students by an id, a login or a mail address, and with `byNumber` also by the platform's own number. */
export function studentsById(students: readonly Student[], byNumber = true): LookUp {
  return lookUp(students, ({ keys, account }) => [
    ...keys.flatMap((key) => [key, key.replace(/@.*/s, "")]),
    byNumber ? account : "",
  ]);
}

export function matchStudents(
  { sheet, students }: Roster,
  rows: readonly Pick<Row, "name" | "account" | "students">[],
): Match[] {
  const { platform } = sheet.kind;
  const accounts = rows.flatMap(({ account }) => (account?.platform === platform ? account : []));
  const byAccount = lookUp(students, ({ account }) => [account]);
  const [byId, byKey] = [studentsById(students), studentsById(students, false)];
  const byName = lookUp(students, ({ name }) => [nameKey(name)]);
  const byTeam = lookUp(students, ({ team }) => [squeezed(team)]);
  const ofBlackboard = byUsername(accounts, byAccount);

  function ofAccount(account: Account): Match {
    const { name, number } = account;
    if (platform === "Blackboard") return oneOf(ofBlackboard(account));
    if (platform === "Brightspace") {
      // Its download has a number that the export lacks, unless the school uses it as the OrgDefinedId too.
      const named = byName(nameKey(name));
      const numbered = named.filter((each) => byAccount(number).includes(each));
      return oneOf([numbered, named, byKey(name)].find((found) => found.length > 0) ?? []);
    }
    // An anonymous download from Canvas has made-up ids. One from Moodle has the true ones, and no names.
    if (platform === "Canvas" && /^anon$/i.test(name)) return oneOf([]);
    const isBlind = platform === "Moodle" && name === "Participant";
    const numbered = byAccount(number);
    // Moodle once gave each member of a team a folder, named "Team-Member".
    const agreeing = numbered.filter(
      (each) =>
        isBlind ||
        isSameName(name, each.name) ||
        (each.team && squeezed(name) === squeezed(each.team + (each.name || "Participant"))),
    );
    // A team's number is a member's on Canvas. On Moodle it is the group's own, which the worksheet lacks.
    const named = byTeam(squeezed(name));
    const team = platform === "Moodle" ? named : named.filter(({ team }) => team === numbered[0]?.team);
    if (team.length > 0) {
      const isOneTeam =
        team.every((each) => each.team === team[0].team) && agreeing.every((each) => team.includes(each));
      return isOneTeam ? { students: team } : oneOf([...new Set([...team, ...agreeing])]);
    }
    if (agreeing.length > 0 || numbered.length === 0) return oneOf(agreeing);
    const teams = platform === "Canvas" ? "add --groups" : "export the worksheet with its Group column";
    return {
      students: [],
      doubt: `It has the number of ${labels(numbered)}, but not the name. For a team, ${teams}. Otherwise, use --assign.`,
    };
  }

  return rows.map(({ name, account, students: said }) => {
    if (said)
      return said.every((id) => byId(id).length <= 1)
        ? { students: [...new Set(said.flatMap(byId))] }
        : oneOf(said.flatMap(byId));
    if (account === undefined) return oneOf(byKey(name));
    return account.platform === platform ? ofAccount(account) : oneOf([]);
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
