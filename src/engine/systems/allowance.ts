import { LimitReached } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";
import type { Process } from "./local-state.ts";

/** What one instance may add to the table of local steps. A model that needs more nearly always grows for ever. */
const MAX_STEPS = 1_000_000;
const CHARACTERS_A_STEP = 100;
/**
 * A list that gains an entry a step costs the square of its length, so the limits above would take half a minute to
 * reach. This limits how often a node's state may be longer than ever before, once it has `LONG_STATE` characters.
 */
const MAX_GROWTHS = 2000;
const LONG_STATE = 1000;

/** Stops a table of local steps that grows for ever, and says why. */
export class Allowance {
  private readonly limits = { steps: 0, characters: 0, stated: 0, growths: 0 };
  private readonly growth = new Map<Process, { longest: number; times: number }>();

  constructor(
    private readonly host: Host,
    private readonly inRounds: boolean,
  ) {}

  /** Starts the count again from the table's present size. A user who asks for more states gets as many steps. */
  renew(steps: number, characters: number, maxStates: number, nodesAndChannels: number): void {
    const stated = Number.isFinite(maxStates) ? Math.max(MAX_STEPS, maxStates) : MAX_STEPS;
    this.limits.stated = stated;
    this.limits.growths = stated > MAX_STEPS ? Infinity : MAX_GROWTHS + 4 * nodesAndChannels;
    this.restart(steps, characters);
  }

  /** Starts the count again with the same limits. */
  restart(steps: number, characters: number): void {
    this.limits.steps = steps + this.limits.stated;
    this.limits.characters = characters + this.limits.stated * CHARACTERS_A_STEP;
  }

  check(steps: number, characters: number): void {
    if (steps % 256 === 255) this.host.checkMemory(0);
    const { limits } = this;
    if (steps >= limits.steps)
      throw this.growsForEver(`the nodes took ${grouped(limits.stated)} distinct steps`);
    if (characters >= limits.characters)
      throw this.growsForEver(
        `the nodes' distinct states fill ${grouped(limits.stated * CHARACTERS_A_STEP)} characters`,
      );
  }

  /** Call it for each new local state, with the length of its text. */
  checkGrowth(process: Process, length: number): void {
    if (length <= LONG_STATE) return;
    const { longest, times } = this.growth.get(process) ?? { longest: 0, times: 0 };
    if (length <= longest) return;
    if (times >= this.limits.growths) {
      const grown = `has grown ${grouped(times)} times, to ${grouped(length)} characters`;
      throw this.growsForEver(`the state of node ${process.knowledge.uid} ${grown}`);
    }
    this.growth.set(process, { longest: length, times: times + 1 });
    this.host.onGrowth?.(length);
  }

  private growsForEver(amount: string): LimitReached {
    const remedy = this.inRounds ? "Give the spec a horizon, or" : "Bound it with within, or";
    return new LimitReached(`${amount}. Does a counter or list grow for ever? ${remedy} raise --max-states`);
  }
}
