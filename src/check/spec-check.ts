import { INTERRUPTED, UserError } from "../model/base/errors.ts";
import { counted, grouped, listed } from "../model/base/words.ts";
import { isReachability } from "../model/check.ts";
import { channelCaveat } from "../model/induction.ts";
import { namedNodes } from "../model/network/notation.ts";
import { rolesOf, signatureOf } from "../model/signature.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { show } from "../model/value/show.ts";
import { worst } from "../model/verdict.ts";
import { givenOfSize, givenSizes, type Ports, sizesOf } from "./chunks.ts";
import { PartCheck } from "./part-check.ts";
import { covers, describeNetworks, describePart, isScope, type Part, plan, type Selection } from "./plan.ts";
import {
  addCounts,
  NO_COUNTS,
  type PropertyResult,
  type SpecResult,
  widen,
  withFinalCosts,
} from "./results.ts";
import type { Stop } from "./tally.ts";
import { idleHandlers, SENT_A_MESSAGE } from "./vacuity.ts";
import type { Passing } from "./verdict-of.ts";

/** A spec's verdicts over its networks, in the making. It can be cut short at any moment and still report. */
export abstract class SpecCheck {
  protected readonly tallies: PartCheck[];
  private readonly startedAt = performance.now();
  private interrupted: Stop | undefined;

  /** Throws a `UserError` where the selection makes no sense for the spec. */
  constructor(
    protected readonly spec: Spec,
    private readonly selected: Selection,
    private readonly passing: Passing,
    growsTo?: number,
  ) {
    this.tallies = plan(spec, selected, growsTo).map((part) => new PartCheck(part, passing));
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
  protected purposeOf(tally: PartCheck): string | undefined {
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

// What a headline must add to its verdict and scope: all that was sampled or left out.

/** A range of uids, or a list of given networks, may run out before the sizes that were asked for. */
export function describeSearched(part: Part): string {
  const [minNodes, maxNodes] = sizesOf(part);
  if (!isScope(part.networks) || minNodes > maxNodes) return describePart(part);
  return describePart({ ...part, networks: { ...part.networks, minNodes, maxNodes } });
}

/** Of an exhaustive search: the uid values and orders of ports that it did not cover. */
export function labelQualifiers(part: Part, ports: Ports): string[] {
  const { networks, givens } = part;
  if (!isScope(networks) || networks.given) {
    const written = isScope(networks)
      ? givenSizes(networks).flatMap((n) => givenOfSize(networks, n))
      : [networks];
    return written.some(({ n, wiring }) => n > 2 && wiring.shape !== "ring") ? ["one order of ports"] : [];
  }
  const hasOtherUids = !givens.uids && givens.environment?.uids !== "anonymous";
  const hasOtherPorts = !networks.family.endsWith("rings") && sizesOf(part)[1] > 2;
  if (ports === "none")
    return [...(hasOtherUids ? ["uids 1..n only"] : []), ...(hasOtherPorts ? ["one order of ports"] : [])];
  const sampled = [
    ...(hasOtherUids ? ["uid values"] : []),
    ...(hasOtherPorts && ports === "sample" ? ["port orders"] : []),
  ];
  return sampled.length > 0 ? [`${listed(sampled)} sampled`] : [];
}

/** The values that nodes were handed, where the spec does not name them itself. */
export function givenQualifiers(spec: Spec, { givens: { weights, inputs } }: Part): string[] {
  return [
    ...(weights ? [`weights ${listed(weights)} only`] : []),
    ...(inputs && inputs !== spec.inputs ? [`inputs ${show(inputs)} only`] : []),
  ];
}

export function horizonQualifiers(horizon: SpecResult["horizon"]): string[] {
  if (horizon === undefined) return [];
  const { min, max } = horizon;
  return [`runs cut at round ${min === max ? grouped(min) : `${grouped(min)} to ${grouped(max)}`}`];
}

/** Properties that were not asked for, or that were checked on less than the headline's scope. */
export function propertyQualifiers(spec: Spec, tallies: readonly PartCheck[]): string[] {
  const [{ part: main }] = tallies;
  const parts = tallies.filter(({ pass }) => pass === "first").map(({ part }) => part);
  const asked = parts.flatMap(({ properties }) => properties);
  const all = propertiesOf(spec).length;
  // One state settles a reachable and one run a false claim, so the size of their scopes does not matter.
  const elsewhere = parts
    .filter((part) => part !== main && !(isScope(main.networks) && covers(part.networks, main.networks)))
    .flatMap((part) =>
      part.properties
        .filter((property) => !property.expectedFalse && !isReachability(property))
        .map(({ name }) => `"${name}" on ${describeSearched(part)} only`),
    );
  return [
    ...(asked.length < all ? [`${asked.length} of ${all} properties`] : []),
    ...(elsewhere.length > 1 ? [`${elsewhere.length} properties on other scopes`] : elsewhere),
    ...(asked.some(channelCaveat) ? ["induction with bounded channels"] : []),
  ];
}

/** Random runs may never draw the scope's largest size. */
export function runQualifiers({ part, sizes }: PartCheck): string[] {
  const runs = counted(sizes.reduce(addCounts, NO_COUNTS).instances, "run");
  const largest = sizes.at(-1)?.nodes ?? Infinity;
  return [largest < sizesOf(part)[1] ? `${runs} of up to ${counted(largest, "node")}` : runs];
}

/** A role that has no `recover` stays down. */
export function restartQualifiers({ automaton }: Spec, { givens }: Part): string[] {
  if (givens.environment?.restarts && !givens.environment.crashes)
    return ["no restart, since no node may crash"];
  const down = rolesOf(automaton).filter((role) => !signatureOf(automaton, role).recovers);
  return givens.environment?.restarts && down.length > 0 ? [`no restart of ${listed(down)} nodes`] : [];
}
