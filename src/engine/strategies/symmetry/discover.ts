import { range } from "../../../model/base/arrays.ts";
import { UserError, wasStopped } from "../../../model/base/errors.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import { randomSteps } from "../../systems/moves.ts";
import type { Permutation } from "./group.ts";
import { Group } from "./group.ts";
import type { LocalCall } from "./mirror.ts";
import { Asymmetry, Mirror } from "./mirror.ts";

const WALKS = 2;
const STEPS_A_WALK = 40;

/** Finds which of a network's automorphisms the handlers may respect. Only a search can tell that they do. */
export class SymmetryFinder {
  private calls: readonly LocalCall[];
  /** After a call that did not return, each further try could lose as many seconds. */
  private hasGivenUp = false;

  constructor(
    private readonly system: ChannelSystem,
    private candidates: readonly Permutation[],
  ) {
    // The calls of a few random runs rule out most false candidates before any search.
    this.calls = range(WALKS).flatMap((seed) => randomSteps(system, seed, STEPS_A_WALK));
  }

  /** Made of the candidates that agree with the calls seen so far. */
  group(): Group {
    const { n } = this.system.network;
    this.hasGivenUp = false;
    let group = new Group(n, []);
    this.candidates = this.candidates.filter((candidate) => {
      if (group.has(candidate)) return true;
      if (this.hasGivenUp || !this.agrees(candidate)) return false;
      group = new Group(n, [...group.generators, candidate]);
      return true;
    });
    return group;
  }

  /** `calls` are those that the search had come to. */
  reject(permutation: Permutation, calls: readonly LocalCall[]): void {
    if (calls.length > this.calls.length) this.calls = calls;
    // Where the calls do not explain it, as under `within`, a node that it moves must stay in place from now on.
    const moved = permutation.findIndex((image, node) => image !== node);
    if (this.agrees(permutation)) this.candidates = this.candidates.filter((each) => each[moved] === moved);
  }

  private agrees(candidate: Permutation): boolean {
    try {
      const mirror = new Mirror(this.system, candidate);
      for (const call of this.calls) mirror.follow(call);
      return true;
    } catch (error) {
      this.hasGivenUp = wasStopped(error);
      // The mirrored call may be one that no run makes.
      if (error instanceof Asymmetry || error instanceof UserError) return false;
      throw error;
    }
  }
}
