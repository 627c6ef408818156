import type { Analysis, LowerBoundResult } from "../check/lower-bound/claims.ts";
import { counted, grouped } from "../model/base/words.ts";
import { clipped, indented, painted, plain, table, VERDICT_COLUMN, verdictLine } from "./text.ts";

/** Longer rings and tables are cut short, and only the JSON has them whole. */
const MAX_UIDS = 32;
const MAX_ROWS = 32;

export function lowerBoundLines(result: LowerBoundResult, coloured: boolean): string[] {
  const headline = `${plain(result.name)}: ${painted(result.verdict, coloured)}`;
  if (!("claims" in result)) return [headline, ...indented([plain(result.message)])];
  const { ring, claims, witness, lookalikes, horizon } = result;
  // The first claim is the comparison, and the last the time bound.
  const rings = { 0: witness?.rings, [claims.length - 1]: lookalikes?.rings };
  const claimLines = claims.flatMap(({ name, verdict, message }, place) => [
    verdictLine(verdict, name, coloured),
    ...indented([clipped(message), ...(rings[place] ?? []).map(ringText)], VERDICT_COLUMN + 2),
  ]);
  return [
    `${headline} on a ${ring.twoWay ? "two-way" : "one-way"} ring of ${counted(ring.uids.length, "node")}`,
    ...indented([
      `${ringText(ring.uids)} (${ring.construction})`,
      ...(ring.c === undefined ? [] : [`It is c-symmetric for c < ${Math.floor(ring.c * 1e4) / 1e4}.`]),
      result.uids === "declared"
        ? "The automaton declares where its uids are."
        : "The automaton does not declare its uids, so they are what changes on an order-equivalent ring.",
      ...(horizon === undefined ? [] : [`The horizon cut the run at round ${grouped(horizon)}.`]),
      ...claimLines,
      "",
      ...roundLines(result),
    ]),
  ];
}

function roundLines({ activeRounds, messages, forced, ring }: Analysis): string[] {
  const shown = activeRounds.slice(0, Math.min(ring.twinsUpTo + 1, MAX_ROWS));
  const rows = shown.map((active, before) =>
    [before + 1, active.round, active.messages, active.forced].map(grouped),
  );
  return [
    ...(rows.length > 0 ? table([["active round", "round", "messages", "forced"], ...rows]) : []),
    `In all, ${counted(messages, "message")} in ${counted(activeRounds.length, "active round")}. ` +
      `A comparison-based election needs at least ${grouped(forced)} in ${grouped(ring.twinsUpTo + 1)}.`,
  ];
}

function ringText(uids: readonly number[]): string {
  return `ring ${uids.slice(0, MAX_UIDS).join(",")}${uids.length > MAX_UIDS ? ",…" : ""}`;
}
