import { Mistake } from "../base/errors.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { worst } from "../model/verdict.ts";
import type { Stop } from "./chunk-result.ts";
import { PartTally, type Passing } from "./part-tally.ts";
import { describeNetworks, describePart, plan, type Selection } from "./plan.ts";
import { type PropertyResult, type SpecResult, widen } from "./results.ts";

/** A spec's verdicts over its networks, in the making. It can be cut short at any moment and still report. */
export abstract class Survey {
  protected readonly tallies: PartTally[];
  private readonly startedAt = performance.now();
  private interrupted: Stop | undefined;

  /** Throws a `Mistake` where the selection makes no sense for the spec. */
  constructor(
    protected readonly spec: Spec,
    selection: Selection,
    private readonly passing: Passing,
  ) {
    this.tallies = plan(spec, selection).map((part) => new PartTally(part, passing));
    // Options may leave one property's own scope empty. That property alone is then undecided.
    const empty = this.tallies.find(
      (tally, index) => tally.empty && (index === 0 || selection.maxNodes === undefined),
    );
    if (empty) throw new Mistake(`the scope is empty: ${describeNetworks(empty.part.networks)}`);
  }

  interrupt(): void {
    this.interrupted = { kind: "limit", message: "interrupted" };
  }

  result(): SpecResult {
    const [main] = this.tallies;
    const caveat: Stop | undefined =
      main.merged.caveat === undefined ? undefined : { kind: "limit", message: main.merged.caveat };
    const stops = [caveat, ...this.tallies.map(({ stop }) => stop), this.interrupted].filter(
      (stop) => stop !== undefined,
    );
    const stop = stops.find(({ kind }) => kind === "error") ?? stops.at(-1);
    const properties = this.inSpecOrder(
      this.tallies.flatMap((tally) => {
        const own = tally === main ? {} : { scope: describePart(tally.part), sizes: tally.sizes };
        return tally.results(stop).map((result) => ({ ...result, ...own }));
      }),
    );
    const stopped = stops.map(({ kind }) =>
      kind === "limit" ? "inconclusive" : kind === "error" ? kind : "holds",
    );
    const message = stop?.message ?? stops.find((each) => each.message)?.message;
    const horizon = this.tallies.reduce<SpecResult["horizon"]>(
      (range, tally) => widen(range, tally.merged.horizon),
      undefined,
    );
    return {
      name: this.spec.name,
      verdict: worst([...properties.map(({ verdict }) => verdict), ...stopped, this.passing]),
      scope: describePart(main.part),
      sizes: main.sizes,
      properties,
      ...(message && { message }),
      ...(horizon && { horizon }),
      seconds: Math.round(performance.now() - this.startedAt) / 1000,
    };
  }

  /** An exception comes last, and once. A sequel overrules the tally that put its properties off. */
  private inSpecOrder(results: readonly PropertyResult[]): PropertyResult[] {
    const names = new Set([...propertiesOf(this.spec), ...results].map(({ name }) => name));
    return [...names].flatMap((name) => results.findLast((result) => result.name === name) ?? []);
  }
}

/** The result for a spec that could not be checked at all. */
export function errorResult(name: string, message: string): SpecResult {
  return { name, verdict: "error", scope: "", sizes: [], properties: [], message, seconds: 0 };
}
