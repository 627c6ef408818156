// Findings as bytes.
import { isDeepStrictEqual } from "node:util";
import { deserialize, serialize } from "node:v8";
import { Evidence } from "./evidence.ts";
import type { Findings } from "./scoring.ts";

/** It takes whatever fields the evidence has. There is no result if any of them would not come back the same. */
export function packFindings(findings: Findings): Uint8Array | undefined {
  // An error in a predicate names a line of the assignment, which an edit of its points or comments may move.
  const outcomes = "evidence" in findings ? [...findings.evidence.outcomes.values()] : [];
  if (outcomes.some(({ kind }) => kind === "errored")) return undefined;
  try {
    const bytes = serialize(findings);
    return isDeepStrictEqual(unpackFindings(bytes), findings) ? bytes : undefined;
  } catch {
    return undefined;
  }
}

export function unpackFindings(bytes: Uint8Array): Findings {
  const findings: Findings = deserialize(bytes);
  if ("evidence" in findings) Object.setPrototypeOf(findings.evidence, Evidence.prototype);
  return findings;
}
