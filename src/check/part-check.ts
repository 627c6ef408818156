import { match, P } from "ts-pattern";
import { isAlmostSure, isInduction, isReachability, type PropertyDefinition } from "../model/check.ts";
import { channelCaveat } from "../model/induction.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import { type Chunk, sizesOf } from "./chunks.ts";
import { describeNetworks, type Part } from "./plan.ts";
import { addCounts, finishedSizes, NO_COUNTS, type PropertyResult, type SizeResult } from "./results.ts";
import { type ChunkResult, type Stop, Tally } from "./tally.ts";
import { vacuousPremises } from "./vacuity.ts";
import { type Extent, type Passing, verdictOf } from "./verdict-of.ts";

/**
 * After the first pass, a part's networks may be gone through again: for the properties that were put off, or to look
 * for exceptions where every property was settled before the last network.
 */
type PassKind = "first" | "deferred" | "exceptions";

/** The user did not ask for the pass for exceptions, so it stops after this many states. */
export const EXCEPTIONS_BUDGET = 300_000;
const STATES_CHARGED_PER_INSTANCE = 5;

/** One pass over a part's networks. It adds up their chunks in order, and can give its verdicts at any moment. */
export class PartCheck {
  readonly sizes: SizeResult[] = [];
  readonly tally: Tally;
  /** Whether it went through the whole scope. */
  finished = false;
  private sizeIsWhole = true;

  /** `place` is the part's index in the spec's plan. */
  constructor(
    readonly part: Part,
    readonly place: number,
    private readonly passing: Passing,
    readonly kind: PassKind = "first",
  ) {
    this.tally = new Tally(part.properties);
  }

  /** The names of the properties still to be decided. */
  get open(): string[] {
    return this.tally.open.map(({ name }) => name);
  }

  get empty(): boolean {
    const [min, max] = sizesOf(this.part);
    return min > max;
  }

  /**
   * Whether no more chunks should be run: the pass has been stopped, has nothing left to decide, or has spent its
   * budget.
   */
  get over(): boolean {
    const { states, instances, relabelled } = this.tally.counts;
    const isSpent =
      this.kind === "exceptions" &&
      states + STATES_CHARGED_PER_INSTANCE * (instances + relabelled) > EXCEPTIONS_BUDGET;
    return this.tally.stop !== undefined || this.exhausted || (isSpent && !this.isAtEnd);
  }

  /** A limit stops only its own part. */
  get endsTheSpec(): boolean {
    return this.tally.stop !== undefined && this.tally.stop.kind !== "limit";
  }

  /** `limit` is why the chunks ran out before the scope did. */
  finish(limit?: string): void {
    if (limit !== undefined) this.tally.stop = { kind: "limit", message: limit };
    this.finished = !this.empty && !this.over;
  }

  /** A further pass for the properties that were put off, if there are any. */
  deferredPass(): PartCheck | undefined {
    const properties = this.part.properties.filter(
      ({ name }) => this.tally.outcomes.get(name)?.kind === "deferred",
    );
    return properties.length === 0
      ? undefined
      : new PartCheck({ ...this.part, properties }, this.place, this.passing, "deferred");
  }

  /** Returns a size's index in `sizes`. A new size is listed as not finished, so that an interrupt reports it so. */
  enter(nodes: number): number {
    const place = this.sizes.findLastIndex((size) => size.nodes <= nodes);
    if (this.sizes[place]?.nodes === nodes) return place;
    this.sizes.splice(place + 1, 0, { nodes, ...NO_COUNTS, complete: false });
    this.sizeIsWhole = true;
    return place + 1;
  }

  merge({ nodes, endsSize }: Pick<Chunk, "nodes" | "endsSize">, result: ChunkResult): void {
    const place = this.enter(nodes);
    this.sizeIsWhole &&= result.complete;
    this.sizes[place] = {
      nodes,
      ...addCounts(this.sizes[place], result.counts),
      complete: endsSize && this.sizeIsWhole,
    };
    this.tally.add(result);
  }

  /** `stop` is what ended the check of the spec, in this part or in another. */
  results(stop: Stop | undefined): PropertyResult[] {
    const results = this.part.properties.map((property) => {
      const { name } = property;
      const [induction, methods] = [this.tally.inductions.get(name), this.tally.methods.get(name)];
      return {
        name,
        ...this.verdictOn(property, stop),
        ...(induction && { induction }),
        ...(methods && { methods: [...methods].sort() }),
      };
    });
    const exception = this.tally.outcomes.get(NO_EXCEPTION);
    if (exception?.kind !== "failed" || stop?.kind === "error") return results;
    return [...results, { name: NO_EXCEPTION, verdict: "violated", counterexample: exception.evidence }];
  }

  get isAtEnd(): boolean {
    const last = this.sizes.at(-1);
    return last?.complete === true && last.nodes === sizesOf(this.part)[1];
  }

  /** Whether every property is settled. If all were `reachable`, the search goes on, to look for exceptions. */
  private get exhausted(): boolean {
    const kinds = [...this.tally.outcomes.values()].map(({ kind }) => kind);
    return this.tally.open.length === 0 && kinds.some((kind) => kind !== "reached");
  }

  private verdictOn(property: PropertyDefinition, stop: Stop | undefined): Omit<PropertyResult, "name"> {
    if (stop?.kind === "error") return { verdict: "error" };
    const outcome = this.tally.outcomes.get(property.name);
    const gap = outcome ? undefined : this.whyInsufficient(property, stop);
    const verdict = verdictOf(
      property,
      outcome,
      gap ? "insufficient" : this.extentFor(property),
      this.passing,
    );
    const details = match(outcome)
      .with({ kind: "failed" }, ({ evidence }) => ({ counterexample: evidence }))
      .with({ kind: "reached" }, ({ witness }) => witness && { witness })
      .with({ kind: "errored" }, ({ message }) => ({ message }))
      .with({ kind: "unknown" }, ({ message, trap }) => ({ message, ...(trap && { trap }) }))
      .with({ kind: P.union("abandoned", "deferred") }, ({ kind, message, nodes }) => ({
        message: `${kind === "deferred" ? "it needs a long search, which was put off" : message}; ${this.coverage(nodes)}`,
      }))
      .with(undefined, () => (gap ? { message: gap } : this.remarkOnNothingFound(property)))
      .exhaustive();
    return { verdict, ...details };
  }

  private extentFor({ name }: PropertyDefinition): Extent {
    if (this.part.narrowed.has(name) || this.passing === "sampled") return "narrowed";
    return this.tally.horizon || this.tally.leftWithin ? "cut" : "whole";
  }

  private remarkOnNothingFound(property: PropertyDefinition): Pick<PropertyResult, "message" | "vacuous"> {
    const { horizon, leftWithin } = this.tally;
    const cut = horizon ? ", within the horizon" : leftWithin ? ", as far as within allows" : "";
    const scope = describeNetworks(this.part.networks) + cut;
    if (isReachability(property))
      return {
        message: `no run reaches it on ${scope}${this.passing === "sampled" ? ", of those tried" : ""}`,
      };
    const caveat = channelCaveat(property);
    if (property.expectedFalse)
      return {
        message: `it is marked as false, but no run breaks it on ${scope}${caveat ? `. It is ${caveat}` : ""}`,
      };
    if (caveat) return { message: caveat };
    const message = vacuousPremises(property, this.tally.exercised).join("; ");
    return message ? { message, vacuous: true } : {};
  }

  /** Where nothing was found against a property, why too little was tried to conclude anything, if that is so. */
  private whyInsufficient(property: PropertyDefinition, stop: Stop | undefined): string | undefined {
    const { name } = property;
    if (this.finished && isInduction(property) && !this.tally.inductions.has(name))
      return "every network tried was too large for induction: use check";
    if (this.finished && this.passing === "sampled" && property.checks.some(isAlmostSure))
      return "single runs cannot tell whether its probability is 1: use check";
    if (this.tally.leftWithin && this.tally.counts.states === 0)
      return "within is false at the start, so no run was searched";
    if (this.empty) return `its scope is empty: ${describeNetworks(this.part.networks)}`;
    if (this.tally.outcomes.has(NO_EXCEPTION)) return "the runs past the exception are not known";
    if (this.finished)
      return this.tally.evaluated.has(name) ? undefined : "it had nothing to judge: no run takes a step";
    const stopped = stop?.kind === "violation" ? "stopped at the first violation" : "stopped early";
    return this.passing === "sampled" ? stopped : `${stopped}; ${this.coverage(Infinity)}`;
  }

  private coverage(below: number): string {
    if (this.passing === "sampled") return "it was not tried further";
    const whole = finishedSizes(this.sizes.filter(({ nodes }) => nodes < below));
    return whole ? `nothing found on ${whole}` : "no size finished";
  }
}
