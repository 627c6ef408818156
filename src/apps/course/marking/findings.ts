// What examining a submission found, before any points are given for it.
import type { Assignment } from "../../../model/assignment.ts";
import type { Evidence } from "./evidence.ts";
import type { Grade } from "./grade.ts";
import { score, ungraded } from "./scoring.ts";

export type Findings = { readonly log: string } & (
  | { readonly evidence: Evidence }
  | { readonly invalid: string }
);

export function gradeFrom(assignment: Assignment, id: string, findings: Findings): Grade {
  return "invalid" in findings
    ? ungraded(assignment, id, "invalid", findings.invalid, findings.log)
    : score(assignment, id, findings.evidence, findings.log);
}
