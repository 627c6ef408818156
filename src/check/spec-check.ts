import { INTERRUPTED, UserError } from "../model/base/errors.ts";
import { listed } from "../model/base/words.ts";
import { namedNodes } from "../model/network/notation.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { worst } from "../model/verdict.ts";
import type { Stop } from "./chunk-result.ts";
import { withFinalCosts } from "./expectations.ts";
import { PartTally } from "./part-tally.ts";
import { describeNetworks, isScope, plan, type Selection } from "./plan.ts";
import {
  describeSearched,
  givenQualifiers,
  horizonQualifiers,
  propertyQualifiers,
  restartQualifiers,
} from "./qualifiers.ts";
import { type PropertyResult, type SpecResult, widen } from "./results.ts";
import { idleHandlers, SENT_A_MESSAGE } from "./vacuity.ts";
import type { Passing } from "./verdict-of.ts";

/** A spec's verdicts over its networks, in the making. It can be cut short at any moment and still report. */
export abstract class SpecCheck {
  protected readonly tallies: PartTally[];
  private readonly startedAt = performance.now();
  private interrupted: Stop | undefined;

  /** Throws a `UserError` where the selection makes no sense for the spec. */
  constructor(
    protected readonly spec: Spec,
    private readonly selected: Selection,
    private readonly passing: Passing,
    growsTo?: number,
  ) {
    this.tallies = plan(spec, selected, growsTo).map((part) => new PartTally(part, passing));
    // Options may leave one property's own scope empty. That property alone is then undecided.
    const empty = this.tallies.find(
      (tally, index) => tally.empty && (index === 0 || selected.maxNodes === undefined),
    );
    if (empty) throw new UserError(`the scope is empty: ${describeNetworks(empty.part.networks)}`);
  }

  protected interrupt(): void {
    this.interrupted = { kind: "limit", message: INTERRUPTED };
  }

  result(): SpecResult {
    const [main] = this.tallies;
    const caveat: Stop | undefined =
      main.merged.caveat === undefined ? undefined : { kind: "limit", message: main.merged.caveat };
    // The pass for exceptions is meant to end at its own limit. The headline says how far it got.
    const ends = this.tallies.map(({ pass, stop }) =>
      pass === "exceptions" && stop?.kind === "limit" ? undefined : stop,
    );
    const stops = [caveat, ...ends, this.interrupted].filter((stop) => stop !== undefined);
    const stop = stops.find(({ kind }) => kind === "error") ?? stops.at(-1);
    const properties = this.inSpecOrder(
      this.tallies.flatMap((tally) => {
        const own =
          tally === main || tally.pass === "exceptions"
            ? {}
            : { scope: describeSearched(tally.part), sizes: tally.sizes };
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
    const verdict = worst([...properties.map(({ verdict }) => verdict), ...stopped, this.passing]);
    const { numbered, note } = this.selected.graphFile?.graph ?? {};
    const qualifiers =
      verdict === "violated" || verdict === "error"
        ? []
        : [
            ...this.coverage(),
            ...(numbered ? ["uids in the file's order only"] : []),
            ...horizonQualifiers(horizon),
            ...(this.tallies.some(({ merged }) => merged.leftWithin) ? ["runs cut by within"] : []),
            ...restartQualifiers(this.spec, main.part),
            ...givenQualifiers(this.spec, main.part),
            ...(properties.length > 0 ? propertyQualifiers(this.spec, this.tallies) : []),
          ];
    const notes = verdict === "holds" || verdict === "sampled" ? this.idleHandlers() : [];
    if (note) notes.push(note);
    const nodeNames = isScope(main.part.networks) ? [] : namedNodes(main.part.networks.wiring);
    return {
      name: this.spec.name,
      verdict,
      scope: describeSearched(main.part),
      ...(qualifiers.length > 0 && { qualifiers }),
      ...(notes.length > 0 && { notes }),
      ...(nodeNames.length > 0 && { nodeNames }),
      sizes: withFinalCosts(
        (this.tallies.find(({ part, finished }) => finished && part.networks === main.part.networks) ?? main)
          .sizes,
      ),
      properties,
      ...(message && { message }),
      ...(horizon && { horizon }),
      seconds: Math.round(performance.now() - this.startedAt) / 1000,
    };
  }

  /** Why progress starts from zero with this tally, unless it is the first. */
  protected purposeOf(tally: PartTally): string | undefined {
    const { pass, part } = tally;
    if (tally === this.tallies[0]) return undefined;
    if (pass === "exceptions") return "again, for exceptions in the networks that no property needed";
    const names = listed(part.properties.map(({ name }) => `"${name}"`));
    return pass === "deferred"
      ? `again, for the long search of ${names} that was put off`
      : `on ${describeSearched(part)}, the scope of ${names}`;
  }

  /** How much of the headline's scope was gone through, where that is not all. */
  protected abstract coverage(): string[];

  private idleHandlers(): string[] {
    const { kind } = this.spec.automaton;
    // A handler may first act on a network that was not reached.
    if (!this.tallies.some(({ finished }) => finished)) return [];
    const exercised = this.tallies.flatMap(({ merged }) => merged.exercised);
    if (kind !== "machine") return idleHandlers(this.spec.automaton, exercised);
    if (!this.tallies.some(({ merged }) => merged.counts.transitions > 0)) return ["next never gave a step"];
    const checks = this.tallies.flatMap(({ part }) => part.properties).flatMap(({ checks }) => checks);
    return checks.some((check) => check.kind === "messages") && !exercised.includes(SENT_A_MESSAGE)
      ? ["no step counted a message, as [label, state, 1] would"]
      : [];
  }

  /** An exception comes last, and once. Properties deferred to a second pass take that pass's result. */
  private inSpecOrder(results: readonly PropertyResult[]): PropertyResult[] {
    const names = new Set([...propertiesOf(this.spec), ...results].map(({ name }) => name));
    return [...names].flatMap((name) => results.findLast((result) => result.name === name) ?? []);
  }
}

/** The result for a spec that could not be checked at all. */
export function errorResult(name: string, message: string): SpecResult {
  return { name, verdict: "error", scope: "", sizes: [], properties: [], message, seconds: 0 };
}
