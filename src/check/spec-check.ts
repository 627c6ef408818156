import { INTERRUPTED, UserError } from "../model/base/errors.ts";
import { grouped, listed } from "../model/base/words.ts";
import { isReachability } from "../model/check.ts";
import { channelCaveat } from "../model/induction.ts";
import { namedNodes } from "../model/network/notation.ts";
import { hasActions, rolesOf, signatureOf } from "../model/signature.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { show } from "../model/value/show.ts";
import { worst } from "../model/verdict.ts";
import { sizesOf } from "./chunks.ts";
import { PartCheck } from "./part-check.ts";
import { covers, describeNetworks, describePart, isScope, type Part, plan, type Selection } from "./plan.ts";
import { type PropertyResult, type SpecResult, widen, withFinalCosts } from "./results.ts";
import type { Stop } from "./tally.ts";
import { idleHandlers, SENT_A_MESSAGE } from "./vacuity.ts";
import type { Passing } from "./verdict-of.ts";

/** A violation is already in the verdict of its property, so that stop adds nothing. */
const VERDICT_OF_STOP = { limit: "inconclusive", error: "error", violation: "holds" } as const;

/** The passes that check one spec, by search or by random runs. It can be cut short at any moment and still report. */
export abstract class SpecCheck {
  protected readonly passes: PartCheck[];
  private readonly startedAt = performance.now();
  private interrupted: Stop | undefined;

  /** Throws a `UserError` where the selection makes no sense for the spec. */
  constructor(
    protected readonly spec: Spec,
    private readonly selected: Selection,
    private readonly passing: Passing,
    growsTo?: number,
  ) {
    const parts = plan(spec, { ...selected, isSampled: passing === "sampled" }, growsTo);
    this.passes = parts.map((part, place) => new PartCheck(part, place, passing));
    // Options may leave one property's own scope empty. That property alone is then undecided.
    const empty = this.passes.find(
      (pass, index) => pass.empty && (index === 0 || selected.maxNodes === undefined),
    );
    if (empty) throw new UserError(`the scope is empty: ${describeNetworks(empty.part.networks)}`);
  }

  protected interrupt(): void {
    this.interrupted = { kind: "limit", message: INTERRUPTED };
  }

  /** A pass that went through the whole of the headline's scope, if one did. */
  protected get finishedPass(): PartCheck | undefined {
    return this.passes.find(
      ({ part, finished }) => finished && part.networks === this.passes[0].part.networks,
    );
  }

  result(): SpecResult {
    const [main] = this.passes;
    const stops = this.stops();
    const stop = stops.find(({ kind }) => kind === "error") ?? stops.at(-1);
    const message = stop?.message ?? stops.find((each) => each.message)?.message;
    const properties = this.propertyResults(stop);
    const verdict = worst([
      ...properties.map(({ verdict }) => verdict),
      ...stops.map(({ kind }) => VERDICT_OF_STOP[kind]),
      this.passing,
    ]);
    const horizon = this.passes.map(({ tally }) => tally.horizon).reduce(widen);
    const hasFailed = verdict === "violated" || verdict === "error";
    const qualifiers = hasFailed ? [] : this.qualifiers(horizon, properties.length > 0);
    const notes = verdict === "holds" || verdict === "sampled" ? this.idleHandlers() : [];
    const note = this.selected.graphFile?.graph?.note;
    if (note) notes.push(note);
    const nodeNames = isScope(main.part.networks) ? [] : namedNodes(main.part.networks.wiring);
    return {
      name: this.spec.name,
      verdict,
      scope: describeSearched(main.part),
      ...(qualifiers.length > 0 && { qualifiers }),
      ...(notes.length > 0 && { notes }),
      ...(nodeNames.length > 0 && { nodeNames }),
      sizes: withFinalCosts((this.finishedPass ?? main).sizes),
      properties,
      ...(message && { message }),
      ...(horizon && { horizon }),
      seconds: Math.round(performance.now() - this.startedAt) / 1000,
    };
  }

  private stops(): Stop[] {
    const { caveat } = this.passes[0].tally;
    // The pass for exceptions is meant to end at its own limit. The headline says how far it got.
    const ends = this.passes.map(({ kind, tally: { stop } }) =>
      kind === "exceptions" && stop?.kind === "limit" ? undefined : stop,
    );
    const stops = [...ends, this.interrupted].filter((stop) => stop !== undefined);
    return caveat === undefined ? stops : [{ kind: "limit", message: caveat }, ...stops];
  }

  /** They come in the spec's order, with an exception last. A property that had two passes takes the later result. */
  private propertyResults(stop: Stop | undefined): PropertyResult[] {
    const results = this.passes.flatMap((pass, index) => {
      const hasOwnScope = index > 0 && pass.kind !== "exceptions";
      const own = hasOwnScope && { scope: describeSearched(pass.part), sizes: pass.sizes };
      return pass.results(stop).map((result) => ({ ...result, ...own }));
    });
    const names = new Set([...propertiesOf(this.spec), ...results].map(({ name }) => name));
    return [...names].flatMap((name) => results.findLast((result) => result.name === name) ?? []);
  }

  /** What the headline must add to its verdict and scope: all that was sampled or left out. */
  private qualifiers(horizon: SpecResult["horizon"], hasProperties: boolean): string[] {
    const { spec, passes } = this;
    const { weights, inputs, drawsInputs, environment } = passes[0].part.givens;
    const qualifiers = this.coverage();
    if (this.selected.graphFile?.graph?.numbered) qualifiers.push("uids in the file's order only");
    if (horizon) {
      const { min, max } = horizon;
      qualifiers.push(`runs cut at round ${grouped(min)}${min === max ? "" : ` to ${grouped(max)}`}`);
    }
    if (passes.some(({ tally }) => tally.leftWithin)) qualifiers.push("runs cut by within");
    if (environment?.restarts) {
      // A role that has no `recover` stays down.
      const down = rolesOf(spec.automaton).filter((role) => !signatureOf(spec.automaton, role).recovers);
      if (!environment.crashes) qualifiers.push("no restart, since no node may crash");
      else if (down.length > 0) qualifiers.push(`no restart of ${listed(down)} nodes`);
    }
    if (weights) qualifiers.push(`weights ${listed(weights)} only`);
    if (inputs && inputs !== spec.inputs) qualifiers.push(`inputs ${show(inputs)} only`);
    if (drawsInputs) qualifiers.push("inputs from an arbitrary");
    return hasProperties ? [...qualifiers, ...propertyQualifiers(spec, passes)] : qualifiers;
  }

  /** Why the progress bar starts from zero with this pass, unless it is the first. */
  protected purposeOf(pass: PartCheck): string | undefined {
    const { kind, part } = pass;
    if (pass === this.passes[0]) return undefined;
    if (kind === "exceptions") return "again, for exceptions in the networks that no property needed";
    const names = listed(part.properties.map(({ name }) => `"${name}"`));
    return kind === "deferred"
      ? `again, for the long search of ${names} that was put off`
      : `on ${describeSearched(part)}, the scope of ${names}`;
  }

  /** How much of the headline's scope was gone through, where that is not all. */
  protected abstract coverage(): string[];

  private idleHandlers(): string[] {
    const { kind } = this.spec.automaton;
    // A handler may first act on a network that was not reached.
    if (!this.passes.some(({ finished }) => finished)) return [];
    const exercised = new Set(this.passes.flatMap(({ tally }) => [...tally.exercised]));
    if (kind !== "machine") return idleHandlers(this.spec.automaton, exercised);
    const none = hasActions(this.spec.automaton.handlers)
      ? "no action was ever enabled"
      : "next never gave a step";
    if (!this.passes.some(({ tally }) => tally.counts.transitions > 0)) return [none];
    const checks = this.passes.flatMap(({ part }) => part.properties).flatMap(({ checks }) => checks);
    return checks.some((check) => check.kind === "messages") && !exercised.has(SENT_A_MESSAGE)
      ? ["no step counted a message, as [label, state, 1] would"]
      : [];
  }
}

/** The result for a spec that could not be checked at all. */
export function errorResult(name: string, message: string): SpecResult {
  return { name, verdict: "error", scope: "", sizes: [], properties: [], message, seconds: 0 };
}

/** Describes the sizes that a part really has. A range of uids, or a list of networks, may run out early. */
export function describeSearched(part: Part): string {
  const [minNodes, maxNodes] = sizesOf(part);
  if (!isScope(part.networks) || minNodes > maxNodes) return describePart(part);
  return describePart({ ...part, networks: { ...part.networks, minNodes, maxNodes } });
}

/** Properties that were not asked for, or that were checked on less than the headline's scope. */
function propertyQualifiers(spec: Spec, passes: readonly PartCheck[]): string[] {
  const [{ part: main }] = passes;
  const parts = passes.filter(({ kind }) => kind === "first").map(({ part }) => part);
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
