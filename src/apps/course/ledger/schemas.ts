// What a folder's files must hold to be merged with. Fields that are only carried along are let through.
import { z } from "zod";
import { LEDGER_VERSION } from "./ledger.ts";

const texts = z.array(z.string());

const property = z.looseObject({
  name: z.string(),
  verdict: z.enum(["holds", "sampled", "refuted", "violated", "error", "inconclusive"]),
  message: z.string(),
  score: z.number(),
  maxScore: z.number(),
  hidden: z.boolean(),
  counterexample: z
    .looseObject({ nodes: z.number(), steps: z.number(), file: z.string().optional() })
    .optional(),
  page: z.string().optional(),
});

const grade = z.looseObject({
  // It names a folder whose files are replaced.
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
  feedback: z.string().optional(),
  page: z.string().optional(),
});

export const gradesSchema = z.object({
  assignment: z.string(),
  notes: texts,
  submissions: z.array(grade).min(1),
});

const row = z.object({
  grade,
  version: z.string().optional(),
  doubt: z.string().optional(),
  outdated: z.boolean().optional(),
});

const ledger = z.object({
  revision: z.number(),
  assignment: z.object({
    name: z.string(),
    points: z.array(z.tuple([z.string(), z.number()])),
    source: z.string().optional(),
    version: z.string().optional(),
  }),
  runs: z.array(z.object({ notes: texts, ids: texts })),
});

const firstRow = row.extend({
  identities: z
    .array(
      z.object({
        person: z.string(),
        roster: z.string().optional(),
        account: z.string().optional(),
        code: z.string().optional(),
      }),
    )
    .min(1),
  replacement: z.object({ note: z.string(), isDoubtful: z.boolean() }).optional(),
});

/** A row of a ledger of version 1. */
export type FirstRow = z.infer<typeof firstRow>;

const currentRow = row.extend({
  name: z.string(),
  account: z.object({ platform: z.string(), name: z.string(), number: z.string() }).optional(),
  students: texts.optional(),
  code: z.string().optional(),
  earlier: texts.optional(),
  unread: z.string().optional(),
});

export const ledgerSchema = z.discriminatedUnion("version", [
  ledger.extend({ version: z.literal(1), rows: z.array(firstRow) }),
  ledger.extend({ version: z.literal(LEDGER_VERSION), isClass: z.boolean(), rows: z.array(currentRow) }),
]);
