import { UserError } from "./base/errors.ts";
import { refuseUnknownKeys } from "./validate.ts";
import { isRecord, showKind } from "./value/show.ts";

/**
 * Where a value keeps uids. `true` is every number in it. An object goes field by field, into each item of a list,
 * set or map on the way. A list goes place by place, for a tuple.
 */
export type UidPlaces = boolean | readonly UidPlaces[] | { readonly [field: string]: UidPlaces };

export interface UidDeclaration {
  readonly state?: UidPlaces;
  readonly message?: UidPlaces;
}

const MAX_DEPTH = 100;

export function checkUidDeclaration(declared: unknown): void {
  if (declared === undefined) return;
  refuseUnknownKeys(declared, ["state", "message"], "uids");
  checkPlaces(declared, 0);
}

function checkPlaces(places: unknown, depth: number): void {
  if (typeof places === "boolean" || places === undefined) return;
  if (depth === MAX_DEPTH || !(Array.isArray(places) || isRecord(places)))
    throw new UserError(
      `uids marks places with true, as in { state: { send: true } }, not ${showKind(places)}`,
    );
  for (const inner of Object.values(places)) checkPlaces(inner, depth + 1);
}
