import { foldCase } from "../../../platform/sandbox/resolve-import.ts";
import type { Received } from "../intake/item.ts";
import { idKey, isCommonName, uniqueIds } from "../intake/names.ts";
import { codeHash, type Row } from "./ledger.ts";

/** CP437's box-drawing characters, which are in no real name, and are what it makes of GBK and its kin. */
const GARBLED = /[\u2500-\u25a0]/;

const isNobodys = ({ name, account }: Pick<Row, "name" | "account">, assignment: string) =>
  account === undefined && isCommonName(name, assignment);

/** For each submission, the id of the row that has its name, or else a new id. */
export function rowIds(submissions: readonly Received[], rows: readonly Row[], assignment: string): string[] {
  const names = submissions.map(({ name }) => foldCase(name));
  const rowNames = rows.map(({ name }) => foldCase(name));
  const taken = new Set<Row>();
  const ids = submissions.map((submission, place) => {
    const name = names[place];
    const named = rows.filter((_, index) => rowNames[index] === name);
    const goesById = named.length === 0 && !isNobodys(submission, assignment);
    const own = goesById ? rows.filter(({ grade }) => foldCase(grade.id) === name) : named;
    // What the instructor said of one `lcr.ts` does not hold for the next, as it does for a platform's name.
    const open = own.filter(({ students }) => !students || submission.account);
    const isOnly = open.length === 1 && names.indexOf(name) === names.lastIndexOf(name);
    const code = submission.sources && codeHash(submission.sources);
    // Namesakes are flagged. Telling them apart only keeps a second run from adding more rows.
    const row = [
      ...own.filter((each) => code !== undefined && each.code === code),
      ...open.filter(({ grade }) => isOnly || grade.origin === submission.origin),
    ].find((each) => !taken.has(each));
    if (row) taken.add(row);
    return row?.grade.id;
  });
  const fresh = uniqueIds(
    submissions.filter((_, place) => ids[place] === undefined).map(({ name }) => name),
    rows.map(({ grade }) => grade.id),
  ).values();
  return ids.map((id) => id ?? (fresh.next().value as string));
}

/** By id, why each row that is in doubt needs the instructor to say whose it is. */
export function unclearRows(rows: readonly Row[], assignment: string): Map<string, string> {
  const open = rows.filter(({ students }) => students === undefined);
  const keys = open.map(({ name }) => idKey(name));
  const doubtAbout = (row: Row, key: string) => {
    if (isNobodys(row, assignment)) return "Its name does not say whose it is.";
    if (GARBLED.test(row.name)) return "Its name is garbled, since it was saved in neither UTF-8 nor CP437.";
    return keys.indexOf(key) === keys.lastIndexOf(key) ? undefined : "Another submission has a name like it.";
  };
  return new Map(
    open.flatMap((row, place) => {
      const [doubt, { id }] = [doubtAbout(row, keys[place]), row.grade];
      return doubt ? [[id, `${doubt} Settle it with --assign ${id}=STUDENT or --drop ${id}.`]] : [];
    }),
  );
}
