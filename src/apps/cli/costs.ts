import { plain } from "../../report/text.ts";
import { sweep } from "../commands/check.ts";
import type { ScopeFlags } from "./options.ts";
import { EXIT_CODES, report } from "./output.ts";
import { writeHtml } from "./page.ts";
import { writeOut } from "./stdout.ts";

interface Flags extends ScopeFlags {
  readonly format?: "table" | "csv";
  readonly html?: string;
}

export async function costs(spec: string, { format, html, ...flags }: Flags): Promise<void> {
  const result = await sweep(spec, { ...flags, costs: true }, process.stderr);
  const { name, verdict, message, properties } = result;
  const isMeasured = verdict !== "error" && verdict !== "violated";
  const trouble = message ?? (isMeasured ? undefined : properties[0]?.counterexample?.story.failure?.detail);
  if (format === "csv") {
    if (isMeasured) writeOut((await import("../../report/cost-csv.ts")).costsCsv(result));
    if (verdict !== "holds") console.error(plain(`${name}: ${verdict}: ${trouble}`));
    process.exitCode = EXIT_CODES[verdict];
  } else {
    await report([result], flags.json);
  }
  if (html && isMeasured) writeHtml(html, (await import("../../report/cost-chart.ts")).costsPage(result));
}
