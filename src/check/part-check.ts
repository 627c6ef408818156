import { match, P } from "ts-pattern";
import { settles } from "../engine/properties/outcome.ts";
import { isInduction, isReachability, type PropertyDefinition } from "../model/check.ts";
import { channelCaveat } from "../model/induction.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import { type Chunk, sizesOf } from "./chunks.ts";
import { describeNetworks, type Part } from "./plan.ts";
import { addCounts, finishedSizes, NO_COUNTS, type PropertyResult, type SizeResult } from "./results.ts";
import { type ChunkResult, joined, NO_CHUNKS, type Stop } from "./tally.ts";
import { vacuousPremises } from "./vacuity.ts";
import { type Extent, type Passing, verdictOf } from "./verdict-of.ts";

/**
 * A part's networks are gone through again for the properties that were put off, and for exceptions if every property
 * was settled before the end.
 */
export type PassKind = "first" | "deferred" | "exceptions";

/** In states, with each instance counting for some more. Nobody asked for this pass, so it must stay short. */
export const EXCEPTIONS_BUDGET = 300_000;
const STATES_CHARGED_PER_INSTANCE = 5;

/** Merges one part's chunks, in order, into verdicts. It can report at any moment. */
export class PartCheck {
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
    return names.filter((name) => !settles(this.merged.outcomes.get(name)));
  }

  get empty(): boolean {
    const [min, max] = sizesOf(this.part);
    return min > max;
  }

  /** Whether there is no point in more of this part. */
  get over(): boolean {
    const { states, instances, relabelled } = this.merged.counts;
    const isSpent =
      this.pass === "exceptions" &&
      states + STATES_CHARGED_PER_INSTANCE * (instances + relabelled) > EXCEPTIONS_BUDGET;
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
  deferredPass(): PartCheck | undefined {
    const properties = this.part.properties.filter(
      ({ name }) => this.merged.outcomes.get(name)?.kind === "deferred",
    );
    return properties.length === 0
      ? undefined
      : new PartCheck({ ...this.part, properties }, this.passing, "deferred");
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
    const exception = this.merged.outcomes.get(NO_EXCEPTION);
    if (exception?.kind !== "failed" || stop?.kind === "error") return results;
    return [...results, { name: NO_EXCEPTION, verdict: "violated", counterexample: exception.evidence }];
  }

  get isAtEnd(): boolean {
    const last = this.sizes.at(-1);
    return last?.complete === true && last.nodes === sizesOf(this.part)[1];
  }

  /** Every property is settled. One that was reached leaves the handlers still to be searched. */
  private get exhausted(): boolean {
    const kinds = [...this.merged.outcomes.values()].map(({ kind }) => kind);
    return this.open.length === 0 && kinds.some((kind) => kind !== "reached");
  }

  private verdictOn(property: PropertyDefinition, stop: Stop | undefined): Omit<PropertyResult, "name"> {
    if (stop?.kind === "error") return { verdict: "error" };
    const outcome = this.merged.outcomes.get(property.name);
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
    return this.merged.horizon || this.merged.leftWithin ? "cut" : "whole";
  }

  private remarkOnNothingFound(property: PropertyDefinition): Pick<PropertyResult, "message" | "vacuous"> {
    const scope =
      describeNetworks(this.part.networks) +
      (this.merged.horizon
        ? ", within the horizon"
        : this.merged.leftWithin
          ? ", as far as within allows"
          : "");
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
    const message = vacuousPremises(property, this.merged.exercised).join("; ");
    return message ? { message, vacuous: true } : {};
  }

  /** Why it means nothing that nothing was found, if that is so. */
  private whyInsufficient(property: PropertyDefinition, stop: Stop | undefined): string | undefined {
    const { name } = property;
    if (this.finished && isInduction(property) && !this.merged.inductions?.has(name))
      return "every network tried was too large for induction: use check";
    if (this.merged.leftWithin && this.merged.counts.states === 0)
      return "within is false at the start, so no run was searched";
    if (this.empty) return `its scope is empty: ${describeNetworks(this.part.networks)}`;
    if (this.merged.outcomes.has(NO_EXCEPTION)) return "the runs past the exception are not known";
    if (this.finished)
      return this.merged.evaluated.includes(name)
        ? undefined
        : "it had nothing to judge: no run takes a step";
    const stopped = stop?.kind === "violation" ? "stopped at the first violation" : "stopped early";
    return this.passing === "sampled" ? stopped : `${stopped}; ${this.coverage(Infinity)}`;
  }

  private coverage(below: number): string {
    if (this.passing === "sampled") return "it was not tried further";
    const whole = finishedSizes(this.sizes.filter(({ nodes }) => nodes < below));
    return whole ? `nothing found on ${whole}` : "no size finished";
  }
}
