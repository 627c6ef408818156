import { sameNumbers } from "../../../model/base/arrays.ts";
import type { LocalState } from "../../systems/local-state.ts";
import type { StepTable } from "../../systems/local-steps.ts";
import { exploreAlone, type Script, type Solo } from "./solo.ts";

/** About 100 MB. */
const MAX_WORDS = 10_000_000;
const WORDS_A_SOLO = 60;

/** A node has the same script in many networks of a sweep, so each is explored once. It forgets all when full. */
export class SoloMemo {
  /** By hash. Of two scripts with one hash, the later is kept. */
  private readonly solos = new Map<number, Solo>();
  private words = 0;

  constructor(readonly table: StepTable) {}

  /** One that is already known may have more than `maxStates`. */
  explore(start: LocalState, script: Script, maxStates: number): Solo | undefined {
    const hash = hashOf(start.serial, script);
    const known = this.solos.get(hash);
    if (known?.start === start && sameNumbers(known.script, script)) return known;
    const solo = exploreAlone(this.table, start, script, maxStates);
    if (solo === undefined) return undefined;
    if (this.words > MAX_WORDS) {
      this.solos.clear();
      this.words = 0;
    }
    this.solos.set(hash, solo);
    this.words += WORDS_A_SOLO + script.length + solo.needs.length + solo.states.length + solo.steps.length;
    return solo;
  }
}

/** In 30 bits, which V8 keeps unboxed. */
function hashOf(seed: number, numbers: readonly number[]): number {
  let hash = seed;
  for (let i = 0; i < numbers.length; i++) hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + numbers[i];
  return hash & 0x3fffffff;
}
