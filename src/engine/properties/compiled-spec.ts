import type { Automaton } from "../../model/automaton.ts";
import { UserError } from "../../model/base/errors.ts";
import type { LinearizabilityCheck } from "../../model/check.ts";
import {
  type Predicate,
  type PropertyDefinition,
  predicatesOf,
  type SimulationCheck,
} from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import { handlerOf, hasActions } from "../../model/signature.ts";
import { listedInputs, propertiesOf, type Spec } from "../../model/spec.ts";
import { objectsIn } from "../../model/value/containers.ts";
import { decode } from "../../model/value/decode.ts";
import { isRecord } from "../../model/value/show.ts";
import { programOf } from "../../usercode/audited-program.ts";
import type { Code } from "../../usercode/code.ts";
import { boundOn } from "../../usercode/failures.ts";
import { type Parse, parserInOrderOf } from "../../usercode/field-order.ts";
import { type Host, MAX_MEMO_BYTES } from "../../usercode/host.ts";
import type { IdentityAudit } from "../../usercode/identity.ts";
import type { KeyOrder } from "../../usercode/key-order.ts";
import { membersIn } from "../../usercode/members.ts";
import { namesEveryField } from "../../usercode/state-flow.ts";
import { unknownHandlerAmong } from "../../usercode/unknown-handlers.ts";
import type { Watch } from "../../usercode/watch.ts";
import { watchPredicates } from "../../usercode/watch.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { Semantics } from "../systems/semantics.ts";
import { BoundedSystem } from "./bounded-system.ts";
import { Evaluator } from "./evaluator.ts";
import { HistorySystem } from "./history-system.ts";
import { LinearizabilityMonitor } from "./linearizability.ts";
import { type Monitor, MonitoredSystem } from "./monitor.ts";
import { type Finding, Obligation } from "./obligation.ts";
import { errored } from "./outcome.ts";
import { judgeWith, PreparedPredicate } from "./predicate-calls.ts";
import { RefinementMonitor } from "./simulation.ts";

/** The automaton on one network, with the obligations to put to it. */
export interface InstanceModel {
  readonly base: BaseSystem;
  /** `base`, with a slot for each monitor. */
  readonly system: BaseSystem;
  readonly obligations: readonly Obligation[];
  readonly monitors: readonly Monitor[];
  readonly messageBounds: readonly { readonly obligation: Obligation; readonly bound: number }[];
  /** Obligations whose bound could not be worked out. */
  readonly errors: readonly Finding<never>[];
  readonly horizon: number;
}

/** A spec's automaton and properties, with all that is remembered about them from one network to the next. */
export class CompiledSpec {
  readonly evaluator = new Evaluator();
  readonly parse: Parse;
  private readonly semantics: Semantics;
  private readonly predicates: Predicate[];
  private readonly watch: Watch;
  readonly prepared = new Map<Predicate, PreparedPredicate>();
  private unknownHandler: UserError | undefined;
  private readonly others = new Map<Obligation, Map<Automaton, Semantics>>();
  private readonly obligations = new Map<PropertyDefinition, Obligation[]>();

  constructor(
    readonly spec: Spec,
    readonly host: Host,
    readonly maxStates = Infinity,
    /** False turns off the shortcuts that rest on reading the code. */
    private readonly shortcuts = true,
    /** Runs then end where the spec's `until` is true. */
    private readonly measuresCosts = false,
  ) {
    this.predicates = [
      ...propertiesOf(spec).flatMap(predicatesOf),
      spec.within,
      spec.until,
      spec.history?.record,
      spec.lies,
    ].filter((each) => each !== undefined);
    this.watch = watchPredicates(this.predicates, host.closures);
    const code = this.codeOf(spec.automaton);
    this.semantics = this.semanticsOf(spec.automaton, "kept", true, code);
    // Inputs and a history's start are written in the spec, outside any function.
    const given = objectsIn([listedInputs(spec), spec.history && decode(spec.history.start)]).filter(
      isRecord,
    );
    const records = [...code.records, ...given.map((record) => Object.keys(record))];
    this.parse = parserInOrderOf({ ...code, records }, !(shortcuts && code.mayIgnoreOrder));
    const { identity } = this;
    for (const each of this.predicates)
      this.prepared.set(each, new PreparedPredicate(each, host.codeOf([each]), identity, listedInputs(spec)));
  }

  get identity(): IdentityAudit {
    return this.semantics.audit.identity;
  }

  /** A sweep replaces a full compiled spec, which is what bounds its memory. */
  get full(): boolean {
    return (
      this.all.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_MEMO_BYTES ||
      this.evaluator.nodeAnswers.isOutOfStamps
    );
  }

  /** Which of the automaton's handlers have run, and whether each has ever changed a state or sent a message. */
  get activity(): ReadonlyMap<string, boolean> {
    return this.semantics.activity;
  }

  obligationsOf(property: PropertyDefinition): Obligation[] {
    let obligations = this.obligations.get(property);
    if (obligations === undefined) {
      obligations = property.checks.map(
        (check) =>
          new Obligation(
            property,
            check,
            check.kind === "predicate" ? this.prepared.get(check.predicate) : undefined,
          ),
      );
      this.obligations.set(property, obligations);
    }
    return obligations;
  }

  horizonOn(network: Topology): number {
    const { horizon } = this.spec;
    return horizon === undefined ? Infinity : Math.floor(boundOn(horizon, network, "the horizon"));
  }

  /** The same spec, with the automaton's own system wrapped on each network. The two share all that they remember. */
  wrapping(wrap: (system: BaseSystem) => BaseSystem): CompiledSpec {
    return Object.create(this, { wrap: { value: wrap } });
  }

  /** The same spec and memo, with runs that neither `within` nor the horizon cuts. */
  unbounded(): CompiledSpec {
    return Object.create(this, { spec: { value: { ...this.spec, within: undefined, horizon: undefined } } });
  }

  instantiate(network: Topology, obligations: readonly Obligation[], timed = false): InstanceModel {
    const { history, within, until } = this.spec;
    judgeWith(this.prepared);
    let base = this.wrap(this.semantics.on(network, this.maxStates, timed));
    if (history) base = new HistorySystem(base, history, this.host);
    if (within) base = new BoundedSystem(base, within);
    if (until && this.measuresCosts) base = new BoundedSystem(base, until, "until");
    const horizon = this.horizonOn(network);
    const monitors: Monitor[] = [];
    const messageBounds: InstanceModel["messageBounds"][number][] = [];
    const errors: Finding<never>[] = [];
    for (const obligation of obligations) {
      if (obligation.check.kind === "simulation") {
        const simulation = obligation as Obligation<SimulationCheck>;
        const other = this.beside(obligation, obligation.check.other, network);
        monitors.push(new RefinementMonitor(simulation, base.slots + monitors.length, base, other, horizon));
      } else if (obligation.check.kind === "linearizability") {
        monitors.push(
          new LinearizabilityMonitor(
            obligation as Obligation<LinearizabilityCheck>,
            base.slots + monitors.length,
            base,
          ),
        );
      } else if (obligation.check.kind === "messages") {
        try {
          if (base.fairLoss)
            throw new UserError(
              "maxMessages cannot be checked on an unreliable network, where duplicates have no limit",
            );
          messageBounds.push({ obligation, bound: boundOn(obligation.check.bound, network, "the bound") });
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          errors.push({ ...errored(error), obligation });
        }
      }
    }
    const system = monitors.length > 0 ? new MonitoredSystem(base, monitors) : base;
    return { base, system, obligations, monitors, messageBounds, errors, horizon };
  }

  /** An automaton on a network, with a memo for this obligation alone. It is audited with the spec's own. */
  beside(obligation: Obligation, automaton: Automaton, network: Topology): BaseSystem {
    const own = this.others.get(obligation) ?? new Map<Automaton, Semantics>();
    const semantics =
      own.get(automaton) ??
      this.semanticsOf(automaton, obligation.check.kind === "induction" ? "any" : "kept");
    this.others.set(obligation, own.set(automaton, semantics));
    return semantics.on(network, this.maxStates);
  }

  /** Throws a `UserError` if a handler or predicate has shown itself impure. No result may be reported before this passes. */
  audit(): void {
    for (const { audit } of this.all) audit.review();
    const impurity = this.unknownHandler ?? this.watch();
    if (impurity) throw impurity;
  }

  private codeOf({ handlers }: Automaton): Code {
    return this.host.codeOf([handlers, ...this.predicates]);
  }

  /** `order` applies only if the user's code can see the order of keys. */
  private semanticsOf(
    automaton: Automaton,
    order: KeyOrder,
    isSearched = false,
    code = this.codeOf(automaton),
  ): Semantics {
    const { host } = this;
    const unknown = unknownHandlerAmong(membersIn(automaton, code.captured), automaton.kind, code.words);
    if (unknown) {
      const userFunction = handlerOf(automaton, unknown.member.role, unknown.member.name);
      this.unknownHandler ??= new UserError(unknown.message, { userFunction, stack: "" });
    }
    const isSorted = this.shortcuts && code.mayIgnoreOrder;
    const { handlers } = automaton;
    let namesFields: boolean | undefined;
    const isUnordered = (field: string) => {
      if (!isSorted || code.isPartial || !code.onlyTestsMembers(field) || !hasActions(handlers)) return false;
      namesFields ??= namesEveryField(
        Object.values(handlers.actions)
          .flatMap(({ each, when, run }) => [each, when, run])
          .filter((each) => typeof each === "function"),
        this.predicates,
        host.closures,
      );
      return namesFields;
    };
    return new Semantics(
      automaton,
      this.spec,
      host,
      isSorted ? "sorted" : order,
      isSearched && !programOf(automaton) ? isUnordered : undefined,
    );
  }

  private wrap(system: BaseSystem): BaseSystem {
    return system;
  }

  private get all(): Semantics[] {
    return [this.semantics, ...[...this.others.values()].flatMap((own) => [...own.values()])];
  }
}
