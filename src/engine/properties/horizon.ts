import { UserError } from "../../model/base/errors.ts";
import type { Check } from "../../model/check.ts";
import type { Network } from "../../model/network/network.ts";
import { boundOn } from "../../model/validate.ts";
import { guarded } from "../../usercode/guard.ts";

/** Why a run that the horizon cuts leaves this check undecided, if it does. */
export function undecidedAtCut(check: Check, network: Network, horizon: number): string | undefined {
  const reason = `a run is still going at the horizon, round ${horizon}`;
  if (check.kind === "terminates" || check.kind === "liveness") return reason;
  if (check.kind !== "predicate") return undefined;
  const first = firstRoundEvaluated(check, network);
  return first > horizon ? `${reason}, and the claim is about round ${first} and later` : undefined;
}

function firstRoundEvaluated({ from, lastRound }: Check & { kind: "predicate" }, network: Network): number {
  try {
    if (from !== undefined) return Math.ceil(guarded(() => boundOn(from, network, "the deadline")));
    return lastRound === undefined
      ? 0
      : Math.floor(guarded(() => boundOn(lastRound, network, "the bound"))) + 1;
  } catch (error) {
    // The error was reported when the check was judged.
    if (error instanceof UserError) return 0;
    throw error;
  }
}

/** Why a run that leaves the spec's `within` leaves this check undecided, if it does. */
export function undecidedOutside({ kind }: Check): string | undefined {
  return kind === "terminates" || kind === "liveness"
    ? "within cuts a run that may go on. To decide it, bound the automaton itself, as with an action's when"
    : undefined;
}
