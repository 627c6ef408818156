import { basename, dirname } from "node:path";
import { idKey, uniqueIds } from "../intake/ids.ts";
import type { Intake } from "../intake/intake.ts";
import { flag, type Received } from "../intake/item.ts";
import { some } from "../intake/submission.ts";
import {
  type GradedSubmission,
  type GradeResult,
  isUngraded,
  isUnreached,
  outOf,
} from "../report/results.ts";
import {
  type AssignmentStamp,
  hasSamePoints,
  isSameAssignment,
  OtherAssignment,
} from "./assignment-stamp.ts";
import { type Identity, identitiesOf, isCommonName } from "./identity.ts";
import type { Ledger, Row, Run } from "./ledger.ts";
import { type Match, matchRows } from "./match.ts";
import { type Recall, toRemark, toRescore } from "./rescore.ts";

const OUTDATED = "This is the grade of earlier code: grading was stopped before it got to the new code.";
const OLD_VERSION = "It was graded before the assignment was last changed.";

/** A folder's earlier grades, with those of this run put in as they come. It writes nothing. */
export class MergedGrades {
  /** This run's, each under the id of its row, and then the folder's others if the marking has changed. */
  readonly submissions: readonly Received[];
  /** The ids of the rows that this run leaves alone. */
  readonly kept: readonly string[];
  /** The ids of those that it was not given, and scores again. */
  readonly rescored: readonly string[];
  private readonly rows = new Map<string, Row>();
  private readonly identities = new Map<string, Identity>();
  private readonly unsure = new Set<string>();
  private readonly runs: readonly Run[];
  private revision: number;

  /** Throws a `UserError` where the earlier grades cannot stand beside this run's. */
  constructor(
    folder: string,
    private readonly assignment: AssignmentStamp,
    earlier: Ledger | undefined,
    { submissions, notes }: Intake,
    unreached: (submission: Received) => GradedSubmission,
    cache: Recall,
  ) {
    const rows = earlier?.rows ?? [];
    if (earlier && !isSameAssignment(earlier.assignment, assignment)) {
      const hasClass = rows.some(({ identities }) => identities.some(({ roster }) => roster !== undefined));
      const isPersonal = !hasClass && submissions.length === 1 && earlier.assignment.name !== assignment.name;
      throw new OtherAssignment(folder, earlier.assignment, assignment.name, isPersonal);
    }
    const identities = identitiesOf(submissions, assignment.name);
    const matches = matchRows(
      identities,
      rows.map((row) => row.identities),
      assignment.name,
    );
    const ids = idsFor(submissions, matches, rows);
    const given = submissions.map((submission, place) => ({ ...submission, id: ids[place] }));
    const regraded = new Set(ids);
    const kept = rows.filter(({ grade }) => !regraded.has(grade.id));
    const isRepointed = earlier && !hasSamePoints(earlier.assignment, assignment);
    const rescored = isRepointed
      ? toRescore(folder, kept, earlier.assignment, assignment, cache)
      : toRemark(kept, assignment, cache);
    this.submissions = [...given, ...rescored];
    this.rescored = rescored.map(({ id }) => id);
    this.kept = kept.map(({ grade }) => grade.id).filter((id) => !this.rescored.includes(id));

    // A run that covers everyone also sets their order.
    for (const row of kept.length > 0 ? rows : []) this.rows.set(row.grade.id, row);
    for (const [place, submission] of given.entries()) {
      const [identity, match] = [identities[place], matches[place]];
      const row = match.row === undefined ? undefined : rows[match.row];
      const doubt = row ? row.doubt : doubtAbout(submission, identity, match, rows, assignment.name);
      const { code = identity.code } = row?.identities.at(-1) ?? {};
      this.identities.set(submission.id, identity);
      if (match.isUnsure) this.unsure.add(submission.id);
      this.rows.set(
        submission.id,
        row && !isUnreached(row.grade)
          ? { ...row, outdated: code !== identity.code }
          : { grade: unreached(submission), identities: withIdentity(row, identity), doubt },
      );
    }
    const earlierRuns = (earlier?.runs ?? []).map((run) => ({
      ...run,
      ids: run.ids.filter((id) => !regraded.has(id)),
    }));
    this.runs = [...earlierRuns.filter((run) => run.ids.length > 0), { notes, ids }];
    this.revision = earlier?.revision ?? 0;
  }

  /** True for a regrade that decided nothing, as under the watchdog, where the same code already has a grade. */
  addsNothing(grade: GradedSubmission): boolean {
    const row = this.row(grade.id);
    return (
      isUngraded(grade) && !isUngraded(row.grade) && !row.outdated && row.version === this.assignment.version
    );
  }

  record(grade: GradedSubmission): void {
    const [row, identity] = [this.row(grade.id), this.identities.get(grade.id)];
    if (identity === undefined) {
      this.rows.set(grade.id, { ...row, grade, version: this.assignment.version });
      return;
    }
    const last = row.identities.at(-1) as Identity;
    const displaces =
      last.location !== identity.location && last.code !== identity.code && !isUngraded(row.grade);
    // It may be a namesake's work, or older work that undoes a resubmission.
    const isDoubtful =
      this.unsure.has(grade.id) || row.identities.some(({ code }) => code && code === identity.code);
    const haveRosters = last.roster && identity.roster;
    const note = `It replaces ${outOf(row.grade)} for ${row.grade.origin}${haveRosters ? ` in ${basename(last.roster)}` : ""}.`;
    // Where a name was all that there was to go by, the grade that goes is put on record.
    const replacement = displaces && (isDoubtful || !haveRosters) ? { note, isDoubtful } : undefined;
    // Running the class's command again settles nothing. Naming the one submission does.
    const isUnsettled = row.replacement?.isDoubtful && identity.roster && last.code === identity.code;
    this.rows.set(grade.id, {
      grade: { ...grade, late: grade.late ?? row.grade.late },
      replacement: isUnsettled ? row.replacement : replacement,
      identities: withIdentity(row, identity),
      version: this.assignment.version,
      doubt: row.doubt,
    });
  }

  /** As the reports show it. */
  grade(id: string): GradedSubmission {
    const { grade: own, replacement, doubt, outdated, version = this.assignment.version } = this.row(id);
    const grade = replacement
      ? { ...own, notes: [...own.notes, replacement.note], flagged: own.flagged || replacement.isDoubtful }
      : own;
    const doubts = [doubt, outdated && OUTDATED, version !== this.assignment.version && OLD_VERSION];
    return doubts.reduce((shown: GradedSubmission, note) => (note ? flag(shown, note) : shown), grade);
  }

  /** The whole folder's. */
  result(isRunComplete: boolean): GradeResult {
    const isPending = ({ grade, outdated }: Row) => outdated || isUnreached(grade);
    return {
      assignment: this.assignment.name,
      complete: isRunComplete && ![...this.rows.values()].some(isPending),
      notes: [...new Set(this.runs.flatMap(({ notes }) => notes))],
      submissions: [...this.rows.keys()].map((id) => this.grade(id)),
      similar: [],
      likeReference: [],
      files: [],
    };
  }

  get allRows(): Row[] {
    return [...this.rows.values()];
  }

  nextLedger(): Ledger {
    return {
      revision: ++this.revision,
      assignment: this.assignment,
      rows: this.allRows,
      runs: this.runs,
    };
  }

  private row(id: string): Row {
    return this.rows.get(id) as Row;
  }
}

/** A row keeps its id. A new one whose name is taken gets its folder's name too, or a number. */
function idsFor(submissions: readonly Received[], matches: readonly Match[], rows: readonly Row[]): string[] {
  const taken = rows.map(({ grade }) => grade.id);
  const keys = new Set(taken.map(idKey));
  const names = submissions
    .filter((_, place) => matches[place].row === undefined)
    .map(({ name, roster, location }) =>
      !roster && keys.has(idKey(name)) ? `${basename(dirname(location))}-${name}` : name,
    );
  const fresh = uniqueIds(names, taken).values();
  return matches.map(({ row }) => (row === undefined ? (fresh.next().value as string) : taken[row]));
}

function doubtAbout(
  { name }: Received,
  { roster }: Identity,
  { similar }: Match,
  rows: readonly Row[],
  assignment: string,
): string | undefined {
  const key = idKey(name);
  const others = rows.filter(({ grade }, index) => similar.includes(index) || idKey(grade.id) === key);
  if (others.length > 0)
    return `It may be the same student as ${some(others.map(({ grade }) => ({ path: grade.id })))}, so it has a row of its own.`;
  const joinsClass =
    roster === undefined && rows.some(({ identities }) => identities[0].roster !== undefined);
  if (joinsClass && isCommonName(name, assignment))
    return "Its name does not say whose it is, so it has a row of its own.";
  return undefined;
}

function withIdentity(row: Row | undefined, identity: Identity): Identity[] {
  const others = row?.identities.filter(({ location }) => location !== identity.location) ?? [];
  // A file that is graded alone is still on its class's roster.
  const roster =
    identity.roster ?? row?.identities.find(({ location }) => location === identity.location)?.roster;
  return [...others, { ...identity, roster }];
}
