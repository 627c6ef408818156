import { UserError } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Predicate } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import { encode } from "../../model/value/encode.ts";
import { showKind } from "../../model/value/show.ts";
import { callSpecFunction } from "../../usercode/failures.ts";
import type { StepTable } from "./step-table.ts";

const MAX_LIES = 10_000;

/** The messages that a Byzantine node may send on one network. */
export interface Lies {
  readonly ids: readonly number[];
  /** As a saved run gives them back. */
  readonly texts: readonly string[];
}

export const NO_LIES: Lies = { ids: [], texts: [] };

export function liesOn(network: Topology, lies: Predicate | undefined, table: StepTable): Lies {
  if (!network.wiring.environment?.byzantine || lies === undefined) return NO_LIES;
  const ids = new Set<number>();
  const collect = () => {
    const given = lies(network);
    if (typeof given !== "object" || given === null || !(Symbol.iterator in given))
      throw new UserError(`it must give a list of messages, not ${showKind(given)}`);
    for (const lie of given as Iterable<unknown>) {
      if (ids.add(table.messages.intern(encode(lie, "lie", table.keepsOrder))).size > MAX_LIES)
        throw new UserError(`it gives more than ${grouped(MAX_LIES)} messages`);
    }
  };
  callSpecFunction("lies", lies, collect);
  return { ids: [...ids], texts: [...ids].map((id) => JSON.stringify(JSON.parse(table.messages.text(id)))) };
}
