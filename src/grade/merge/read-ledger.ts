import { readFileSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import type { ZodType } from "zod";
import { UserError } from "../../base/errors.ts";
import { listed } from "../../base/words.ts";
import { NO_EXCEPTION } from "../../model/spec.ts";
import { readSaved } from "../../node/open-saved.ts";
import { plain } from "../../report/text.ts";
import { sourceText } from "../../sandbox/read-sources.ts";
import { stemOf } from "../intake/layout.ts";
import { ownerOf } from "../intake/lms-names.ts";
import type { OutFolder } from "../report/out-folder.ts";
import type { GradedSubmission, GradeResult, ReportedProperty } from "../report/results.ts";
import { identitiesOf } from "./identity.ts";
import { LEDGER, type Ledger, type Row, withAbsolutePaths } from "./ledger.ts";
import { gradesSchema, ledgerSchema } from "./schemas.ts";

/**
 * The grades that a folder holds. Without a sound ledger, as in a folder from version 0.1.0, they come from
 * `grades.json`. Throws a `UserError` where there were grades and none can be read.
 */
export function readLedger(out: OutFolder): Ledger | undefined {
  const problems: string[] = [];
  const read = <T>(name: string, schema: ZodType) =>
    out.copiesOf(name).flatMap((path) => {
      const content = parsed<T>(join(out.root, path), schema);
      if (typeof content !== "string") return [{ content, isOurs: out.isOurs(path) }];
      problems.push(`${path} is damaged (${content})`);
      return [];
    });
  const [saved] = read<Ledger>(LEDGER, ledgerSchema)
    .map(({ content }) => withAbsolutePaths(content, out.realRoot))
    .sort((a, b) => b.revision - a.revision);
  // Version 0.1.0 may have written here since. What someone has edited counts only where there is no ledger.
  const reports = read<GradeResult>("grades.json", gradesSchema)
    .filter(({ isOurs }) => isOurs || !saved)
    .sort((a, b) => Number(b.isOurs) - Number(a.isOurs))
    .map(({ content }) => fromReport(content, out));
  const [first, ...others] = saved ? [saved, ...reports] : reports;
  if (first === undefined) return void refuseIfGradesWereHere(out, problems);
  const ledger = others.reduce(withMissingRows, first);
  return { ...ledger, rows: ledger.rows.map((row) => ({ ...row, grade: relinked(row.grade, out.root) })) };
}

/** A counterexample whose file is gone is left out. */
export function withStories(grade: GradedSubmission): GradedSubmission {
  const properties = grade.properties.map((property): ReportedProperty => {
    const { counterexample, ...rest } = property;
    if (counterexample === undefined || counterexample.story) return property;
    try {
      return {
        ...property,
        counterexample: { ...counterexample, story: readSaved(counterexample.file ?? "").story },
      };
    } catch {
      return rest;
    }
  });
  return { ...grade, properties };
}

/** The content, or what is wrong with it. It is not the schema's copy, which has its keys in another order. */
function parsed<T>(file: string, schema: ZodType): T | string {
  try {
    const json = JSON.parse(sourceText(readFileSync(file)));
    const [issue] = schema.safeParse(json).error?.issues ?? [];
    return issue ? `at ${issue.path.join(".") || "the top"}: ${issue.message}` : json;
  } catch (error) {
    // A file that is only locked for now may hold the latest grades.
    const { syscall, code, message } = error as NodeJS.ErrnoException;
    if (syscall && code !== "EISDIR")
      throw new UserError(`${file} cannot be read, so nothing was written: ${message}`);
    return plain(message);
  }
}

function refuseIfGradesWereHere(out: OutFolder, problems: readonly string[]): void {
  const names = [LEDGER, "grades.json", "gradebook.csv"];
  if (!names.flatMap((name) => out.copiesOf(name)).some((path) => out.wasOurs(path))) return;
  throw new UserError(
    `the grades in ${out.root} cannot be merged with, so nothing was written: ${listed(problems) || "grades.json is missing"}. Restore it, or give a new folder with --out`,
  );
}

function withMissingRows(ledger: Ledger, other: Ledger): Ledger {
  if (other.assignment.name !== ledger.assignment.name) return ledger;
  const ids = new Set(ledger.rows.map(({ grade }) => grade.id));
  return { ...ledger, rows: [...ledger.rows, ...other.rows.filter(({ grade }) => !ids.has(grade.id))] };
}

/** A report has only each submission's `origin`, and notes that say which paths were classes. */
function fromReport({ assignment, notes, submissions }: GradeResult, out: OutFolder): Ledger {
  const base = workingFolder(submissions, out.realRoot);
  const classes = notes.flatMap((note) => /^Read (.+) as a class of /s.exec(note)?.[1] ?? []);
  const alone = notes.flatMap((note) => /^Read (.+) as one submission/s.exec(note)?.[1] ?? []);
  const known = submissions.map(({ origin }) => {
    const name = ownerOf(basename(origin))?.student ?? stemOf(basename(origin));
    if (classes.length === 0 || /[/\\]/.test(origin) || alone.includes(origin))
      return { name, location: resolve(base, origin) };
    // With several classes, it is not known which of them had it.
    const roster = classes.length === 1 ? resolve(base, classes[0]) : join(out.realRoot, "grades.json");
    return { name, roster, location: join(roster, origin) };
  });
  const identities = identitiesOf(known, assignment);
  const properties = submissions[0].properties.filter(({ name }) => name !== NO_EXCEPTION);
  return {
    revision: 0,
    assignment: { name: assignment, points: properties.map(({ name, maxScore }) => [name, maxScore]) },
    rows: submissions.map((grade, place): Row => ({ grade, identities: [identities[place]] })),
    runs: [{ notes, ids: submissions.map(({ id }) => id) }],
  };
}

const OWN_FILE = /(?:^|[/\\])((?:feedback|hidden)[/\\][^/\\]+[/\\][^/\\]+)$/;

/** Where the earlier run was started, going by how it wrote the folder's path. */
function workingFolder(grades: readonly GradedSubmission[], folder: string): string {
  const given = grades.find(({ feedback }) => feedback)?.feedback?.replace(OWN_FILE, "") || ".";
  return isAbsolute(given) || given.startsWith("..") ? process.cwd() : resolve(folder, relative(given, "."));
}

/** The folder may have been moved, or be named from elsewhere. */
function relinked(grade: GradedSubmission, root: string): GradedSubmission {
  const link = (file: string | undefined) => {
    const own = file && OWN_FILE.exec(file)?.[1];
    return own && join(root, ...own.split(/[/\\]/));
  };
  const properties = grade.properties.map((property) => {
    const { counterexample, page } = property;
    if (counterexample === undefined) return property;
    return {
      ...property,
      counterexample: { ...counterexample, file: link(counterexample.file) },
      page: link(page),
    };
  });
  return { ...grade, properties, feedback: link(grade.feedback), page: link(grade.page) };
}
