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

const identity = z.object({
  location: z.string(),
  roster: z.string().optional(),
  person: z.string(),
  aliases: texts,
  account: z.string().optional(),
  entry: z.string().optional(),
  code: z.string().optional(),
});

export const gradesSchema = z.object({
  assignment: z.string(),
  notes: texts,
  submissions: z.array(grade).min(1),
});

export const ledgerSchema = z.object({
  version: z.literal(LEDGER_VERSION),
  revision: z.number(),
  assignment: z.object({
    name: z.string(),
    points: z.array(z.tuple([z.string(), z.number()])),
    source: z.string().optional(),
    version: z.string().optional(),
  }),
  rows: z.array(
    z.object({
      grade,
      identities: z.array(identity).min(1),
      version: z.string().optional(),
      doubt: z.string().optional(),
      replacement: z.object({ note: z.string(), isDoubtful: z.boolean() }).optional(),
      outdated: z.boolean().optional(),
    }),
  ),
  runs: z.array(z.object({ notes: texts, ids: texts })),
});
