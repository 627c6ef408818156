import { isInduction, isReachability, type PropertyDefinition } from "../model/check.ts";
import { channelCaveat } from "../model/induction.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import { type ChunkResult, joined, NO_CHUNKS, type Stop, settles } from "./chunk-result.ts";
import { type Chunk, sizesOf } from "./chunks.ts";
import { describeNetworks, type Part } from "./plan.ts";
import { addCounts, finishedSizes, NO_COUNTS, type PropertyResult, type SizeResult } from "./results.ts";
import { vacuousPremises } from "./vacuity.ts";

/** The verdict on a property against which nothing was found. */
export type Passing = "holds" | "sampled";

/**
 * A part's networks are gone through again for the properties that were put off, and for exceptions if every property
 * was settled before the end.
 */
export type PassKind = "first" | "postponed" | "exceptions";

/** In states, with each instance counting for some more. Nobody asked for this pass, so it must stay short. */
export const EXCEPTIONS_BUDGET = 300_000;
const AN_INSTANCE = 5;

/** Merges one part's chunks, in order, into verdicts. It can report at any moment. */
export class PartTally {
  readonly sizes: SizeResult[] = [];
  stop: Stop | undefined;
  /** All the chunks so far, as one. */
  merged = NO_CHUNKS;
  /** Whether it went through the whole scope. */
  finished = false;
  private sizeIsWhole = true;

  constructor(
    readonly part: Part,
    private readonly passing: Passing,
    readonly pass: PassKind = "first",
  ) {}

  /** The names of the properties still to be decided. */
  get open(): string[] {
    const names = this.part.properties.map(({ name }) => name);
    return names.filter((name) => !settles(this.merged.answers.get(name)));
  }

  get empty(): boolean {
    const [min, max] = sizesOf(this.part);
    return min > max;
  }

  /** Whether there is no point in more of this part. */
  get over(): boolean {
    const { states, instances, relabelled } = this.merged.counts;
    const isSpent =
      this.pass === "exceptions" && states + AN_INSTANCE * (instances + relabelled) > EXCEPTIONS_BUDGET;
    return this.stop !== undefined || this.exhausted || (isSpent && !this.isAtEnd);
  }

  /** A limit stops only its own part. */
  get endsTheSpec(): boolean {
    return this.stop !== undefined && this.stop.kind !== "limit";
  }

  /** `limit` is why the chunks ran out before the scope did. */
  finish(limit?: string): void {
    if (limit !== undefined) this.stop = { kind: "limit", message: limit };
    this.finished = !this.empty && !this.over;
  }

  /** A tally for the properties that were put off, if there are any. */
  deferredPass(): PartTally | undefined {
    const properties = this.part.properties.filter(
      ({ name }) => this.merged.answers.get(name)?.kind === "postponed",
    );
    return properties.length === 0
      ? undefined
      : new PartTally({ ...this.part, properties }, this.passing, "postponed");
  }

  /** The place of a size in the table, where it stands as not finished from now on. */
  enter(nodes: number): number {
    const place = this.sizes.findLastIndex((size) => size.nodes <= nodes);
    if (this.sizes[place]?.nodes === nodes) return place;
    this.sizes.splice(place + 1, 0, { nodes, ...NO_COUNTS, complete: false });
    this.sizeIsWhole = true;
    return place + 1;
  }

  merge({ nodes, endsSize }: Pick<Chunk, "nodes" | "endsSize">, result: ChunkResult): void {
    const { counts, complete, stop } = result;
    const place = this.enter(nodes);
    this.sizeIsWhole &&= complete;
    this.sizes[place] = {
      nodes,
      ...addCounts(this.sizes[place], counts),
      complete: endsSize && this.sizeIsWhole,
    };
    this.stop = stop;
    this.merged = joined(this.merged, result);
  }

  /** `stop` is what ended the check of the spec, in this part or in another. */
  results(stop: Stop | undefined): PropertyResult[] {
    const results = this.part.properties.map((property) => {
      const { name } = property;
      const [induction, methods] = [this.merged.inductions?.get(name), this.merged.methods.get(name)];
      return {
        name,
        ...this.verdictOn(property, stop),
        ...(induction && { induction }),
        ...(methods && { methods: [...methods].sort() }),
      };
    });
    const exception = this.merged.answers.get(NO_EXCEPTION);
    if (exception?.kind !== "failed" || stop?.kind === "error") return results;
    return [
      ...results,
      { name: NO_EXCEPTION, verdict: "violated", counterexample: exception.counterexample },
    ];
  }

  private get isAtEnd(): boolean {
    const last = this.sizes.at(-1);
    return last?.complete === true && last.nodes === sizesOf(this.part)[1];
  }

  /** Every property is settled. One that was reached leaves the handlers still to be searched. */
  private get exhausted(): boolean {
    const kinds = [...this.merged.answers.values()].map(({ kind }) => kind);
    return this.open.length === 0 && kinds.some((kind) => kind !== "reached");
  }

  private verdictOn(property: PropertyDefinition, stop: Stop | undefined): Omit<PropertyResult, "name"> {
    const { name, expectedFalse } = property;
    const answer = this.merged.answers.get(name);
    if (stop?.kind === "error") return { verdict: "error" };
    if (answer?.kind === "failed") {
      return { verdict: expectedFalse ? "refuted" : "violated", counterexample: answer.counterexample };
    }
    if (answer?.kind === "reached") return { verdict: this.passing };
    if (answer?.kind === "error") return { verdict: "error", message: answer.message };
    if (this.finished && !answer && isInduction(property) && !this.merged.inductions?.has(name))
      return {
        verdict: "inconclusive",
        message: "every network tried was too large for induction: use check",
      };
    const doubt = this.doubtAbout(name, stop);
    if (doubt) return { verdict: "inconclusive", message: doubt };
    const isCut = this.merged.horizon !== undefined;
    const scope = describeNetworks(this.part.networks) + (isCut ? ", within the horizon" : "");
    const narrowed = this.part.narrowed.has(name) || this.passing === "sampled";
    if (isReachability(property)) {
      return {
        verdict: narrowed || isCut ? "inconclusive" : "violated",
        message: `no run reaches it on ${scope}`,
      };
    }
    const caveat = channelCaveat(property);
    const message = caveat ?? vacuousPremises(property, this.merged.exercised).join("; ");
    if (!expectedFalse)
      return {
        verdict: this.passing,
        ...(message && { message }),
        ...(message && !caveat && { vacuous: true }),
      };
    return {
      verdict: narrowed ? this.passing : isCut ? "inconclusive" : "violated",
      message: `it is marked as false, but no run breaks it on ${scope}${caveat ? `. It is ${caveat}` : ""}`,
    };
  }

  private doubtAbout(name: string, stop: Stop | undefined): string | undefined {
    const answer = this.merged.answers.get(name);
    if (answer?.kind === "doubt") return answer.message;
    if (answer?.kind === "abandoned") return `${answer.message}; ${this.coverage(answer.nodes)}`;
    if (answer?.kind === "postponed")
      return `it needs a long search, which was put off; ${this.coverage(answer.nodes)}`;
    if (this.empty) return `its scope is empty: ${describeNetworks(this.part.networks)}`;
    if (this.merged.answers.has(NO_EXCEPTION)) return "the runs past the exception are not known";
    if (this.finished)
      return this.merged.judged.includes(name) ? undefined : "it had nothing to judge: no run takes a step";
    const stopped = stop?.kind === "violation" ? "stopped at the first violation" : "stopped early";
    return this.passing === "sampled" ? stopped : `${stopped}; ${this.coverage(Infinity)}`;
  }

  private coverage(below: number): string {
    const whole = finishedSizes(this.sizes.filter(({ nodes }) => nodes < below));
    return whole ? `nothing found on ${whole}` : "no size finished";
  }
}
