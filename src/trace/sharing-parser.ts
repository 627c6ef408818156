import { LimitReached } from "../model/base/errors.ts";
import type { Json } from "../model/value/decode.ts";
import type { Host } from "../usercode/host.ts";

/** Rough costs: of the objects around one value in a story, and of a character once parsed. */
const BYTES_A_VALUE = 200;
const BYTES_A_CHARACTER = 8;
const BYTES_A_CHECK = 4e6;

/**
 * Parses the states and messages of one story, within the memory budget. Equal ones share an object, so a large
 * message costs no more for being passed on many times.
 */
export function sharingParser(host: Host): (text: string) => Json {
  const known = new Map<string, Json>();
  let unchecked = 0;
  return (text) => {
    let value = known.get(text);
    unchecked += BYTES_A_VALUE + (value === undefined ? text.length * BYTES_A_CHARACTER : 0);
    if (unchecked > BYTES_A_CHECK) {
      reserve(host, unchecked);
      unchecked = 0;
    }
    if (value === undefined) {
      value = JSON.parse(text) as Json;
      known.set(text, value);
    }
    return value;
  };
}

function reserve(host: Host, bytes: number): void {
  try {
    host.checkMemory(bytes);
  } catch (error) {
    throw error instanceof LimitReached
      ? new LimitReached(`the run is too large to record: ${error.message}`)
      : error;
  }
}
