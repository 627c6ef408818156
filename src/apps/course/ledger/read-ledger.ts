// Reads the grades that a folder holds, also one that an earlier release wrote. The schemas say what its files must
// hold to be merged with, and let through the fields that are only carried along.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type ZodType, z } from "zod";
import { quietly, UserError } from "../../../model/base/errors.ts";
import { listed } from "../../../model/base/words.ts";
import { NO_EXCEPTION } from "../../../model/spec.ts";
import { readSaved } from "../../../platform/open-saved.ts";
import { sourceText } from "../../../platform/sandbox/read-sources.ts";
import { plain } from "../../../report/text.ts";
import { type Account, idKey, isCommonName, namesOf, stemOf } from "../intake/names.ts";
import { LEDGER, LEDGER_VERSION, type Ledger, type Row } from "./ledger.ts";
import type { OutFolder } from "./out-folder.ts";
import type { GradedSubmission, GradeResult, ReportedProperty } from "./results.ts";

const texts = z.array(z.string());
const maybeText = z.string().optional();

const property = z.looseObject({
  name: z.string(),
  verdict: z.enum(["holds", "sampled", "refuted", "violated", "error", "inconclusive"]),
  message: z.string(),
  score: z.number(),
  maxScore: z.number(),
  hidden: z.boolean(),
  counterexample: z.looseObject({ nodes: z.number(), steps: z.number(), file: maybeText }).optional(),
  page: maybeText,
});

const grade = z.looseObject({
  // An id names a folder whose files are replaced, so it must not be a path.
  id: z.string().regex(/^[^./\\\p{Cs}][^/\\\p{Cs}]*$/u),
  status: z.enum(["passed", "failed", "invalid", "inconclusive"]),
  score: z.number(),
  maxScore: z.number(),
  message: z.string(),
  studentMessage: z.string(),
  properties: z.array(property),
  log: z.string(),
  flagged: z.boolean(),
  origin: z.string(),
  notes: texts,
  feedback: maybeText,
  page: maybeText,
});

const gradesSchema = z.object({
  assignment: z.string(),
  notes: texts,
  submissions: z.array(grade).min(1),
});

const row = z.object({
  grade,
  version: maybeText,
  doubt: maybeText,
  outdated: z.boolean().optional(),
});

const ledger = z.object({
  revision: z.number(),
  assignment: z.object({
    name: z.string(),
    points: z.array(z.tuple([z.string(), z.number()])),
    source: maybeText,
    version: maybeText,
  }),
  runs: z.array(z.object({ notes: texts, ids: texts })),
});

const identity = z.object({ person: z.string(), roster: maybeText, account: maybeText, code: maybeText });

/** A row of a ledger of version 1. */
const firstRow = row.extend({
  identities: z.array(identity).min(1),
  replacement: z.object({ note: z.string(), isDoubtful: z.boolean() }).optional(),
});

const currentRow = row.extend({
  name: z.string(),
  account: z.object({ platform: z.string(), name: z.string(), number: z.string() }).optional(),
  students: texts.optional(),
  code: maybeText,
  earlier: texts.optional(),
  unread: maybeText,
});

const ledgerSchema = z.discriminatedUnion("version", [
  ledger.extend({ version: z.literal(1), rows: z.array(firstRow) }),
  ledger.extend({ version: z.literal(LEDGER_VERSION), isClass: z.boolean(), rows: z.array(currentRow) }),
]);

type FirstLedger = Omit<Ledger, "rows"> & {
  readonly version: 1;
  readonly rows: readonly (z.infer<typeof firstRow> & Pick<Row, "grade">)[];
};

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
  const [saved] = read<(Ledger & { version: 2 }) | FirstLedger>(LEDGER, ledgerSchema)
    .map(({ content }) => (content.version === 1 ? upgraded(content) : content))
    .sort((a, b) => b.revision - a.revision);
  // Version 0.1.0 may have written here since. What someone has edited counts only where there is no ledger.
  const reports = read<GradeResult>("grades.json", gradesSchema)
    .filter(({ isOurs }) => isOurs || !saved)
    .sort((a, b) => Number(b.isOurs) - Number(a.isOurs))
    .map(({ content }) => fromReport(content));
  const [first, ...others] = saved ? [saved, ...reports] : reports;
  if (first === undefined) {
    if (![LEDGER, "grades.json", "gradebook.csv"].some((name) => out.hasWritten(name))) return undefined;
    throw new UserError(
      `the grades in ${out.root} cannot be merged with, so nothing was written: ${listed(problems) || "grades.json is missing"}. Restore it, or give a new folder with --out`,
    );
  }
  const ledger = others.reduce(withMissingRows, first);
  return { ...ledger, rows: ledger.rows.map((row) => ({ ...row, grade: relinked(row.grade, out.root) })) };
}

/** Reads a grade's stories back from their files. A counterexample whose file is gone is left out. */
export function withStories(grade: GradedSubmission): GradedSubmission {
  const properties = grade.properties.map((property): ReportedProperty => {
    const { counterexample, ...rest } = property;
    if (counterexample === undefined || counterexample.story) return property;
    const story = quietly(() => readSaved(counterexample.file ?? "").story);
    return story ? { ...property, counterexample: { ...counterexample, story } } : rest;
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

function withMissingRows(ledger: Ledger, other: Ledger): Ledger {
  if (other.assignment.name !== ledger.assignment.name) return ledger;
  const ids = new Set(ledger.rows.map(({ grade }) => grade.id));
  return { ...ledger, rows: [...ledger.rows, ...other.rows.filter(({ grade }) => !ids.has(grade.id))] };
}

/** Version 1 kept every path under which a row was graded. */
function upgraded({ revision, assignment, rows, runs }: FirstLedger): Ledger {
  const rowOf = ({ identities, replacement, ...row }: FirstLedger["rows"][number]): Row => {
    const listed = identities.findLast((each) => each.account) ?? identities.find((each) => each.roster);
    const [, platform, name, id] = /^(\w+) (.*)_([^_]*)$/s.exec(listed?.account ?? "") ?? [];
    // Brightspace's number was followed by that of the assignment.
    const number = platform === "Brightspace" ? id.replace(/-.*/, "") : id;
    const account = platform ? ({ platform, name, number } as Account) : undefined;
    const codes = identities.map(({ code }) => code);
    const owner = listed && { name: account ? `${name}_${number}` : listed.person, account };
    // That version gave an upload without code a plain zero.
    const flagged = row.grade.flagged || (!codes.at(-1) && row.grade.status === "invalid");
    return {
      ...row,
      ...(owner ?? whose(row.grade, assignment.name)),
      grade: { ...row.grade, flagged },
      code: codes.at(-1),
      earlier: codes.slice(0, -1).flatMap((code) => code ?? []),
      doubt: replacement?.isDoubtful ? replacement.note : row.doubt,
    };
  };
  const isClass = rows.some(({ identities }) => identities.some(({ roster, account }) => roster ?? account));
  return { revision, assignment, isClass, rows: rows.map(rowOf), runs };
}

function fromReport({ assignment, notes, submissions }: GradeResult): Ledger {
  const properties = submissions[0].properties.filter(({ name }) => name !== NO_EXCEPTION);
  return {
    revision: 0,
    assignment: { name: assignment, points: properties.map(({ name, maxScore }) => [name, maxScore]) },
    isClass: submissions.length > 1,
    rows: submissions.map((grade) => ({ grade, ...whose(grade, assignment) })),
    runs: [{ notes, ids: submissions.map(({ id }) => id) }],
  };
}

/** The owner of a row that has no name on record. Where its id was not made from its `origin`, the id is the name. */
function whose({ id, origin }: GradedSubmission, assignment: string): Pick<Row, "name" | "account"> {
  const [{ name, account }] = namesOf([origin], assignment);
  const stem = stemOf(basename(origin));
  const isFromOrigin = idKey(name) === idKey(id) || (isCommonName(stem, assignment) && id.endsWith(stem));
  return isFromOrigin ? { name, account } : { name: id };
}

const OWN_FILE = /(?:^|[/\\])((?:feedback|hidden)[/\\][^/\\]+[/\\][^/\\]+)$/;

/** Points a grade's links into `root`, since the folder may have been moved, or be named from elsewhere. */
function relinked(grade: GradedSubmission, root: string): GradedSubmission {
  const link = (file: string | undefined) => {
    const own = file && OWN_FILE.exec(file)?.[1];
    return own && join(root, ...own.split(/[/\\]/));
  };
  const properties = grade.properties.map((property) => {
    const { counterexample, page } = property;
    if (counterexample === undefined) return property;
    const file = link(counterexample.file);
    return { ...property, counterexample: { ...counterexample, file }, page: link(page) };
  });
  return { ...grade, properties, feedback: link(grade.feedback), page: link(grade.page) };
}
