import { Mistake } from "../base/errors.ts";
import type { Automaton } from "../model/automaton.ts";
import {
  type Predicate,
  type PropertyDefinition,
  predicatesOf,
  type SimulationCheck,
} from "../model/check.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { refuseUnknownHandlers } from "../model/unknown-handlers.ts";
import type { Topology } from "../network/network.ts";
import type { BaseSystem } from "../semantics/automaton-system.ts";
import { boundOn } from "../semantics/bound.ts";
import { type Host, MAX_MEMO_BYTES, type Watch } from "../semantics/host.ts";
import { type KeyOrder, listsKeys, stringifies } from "../semantics/key-order.ts";
import { Semantics } from "../semantics/semantics.ts";
import type { System } from "../semantics/system.ts";
import { Judge } from "./judge.ts";
import { Monitor } from "./monitor.ts";
import { MonitoredSystem } from "./monitored-system.ts";
import { preparePredicates } from "./predicate-calls.ts";
import { type Finding, Question } from "./question.ts";

/** The automaton on one network, with the questions to put to it. */
export interface Setting {
  readonly base: BaseSystem;
  /** `base`, with a slot for each monitor. */
  readonly system: System;
  readonly questions: readonly Question[];
  readonly monitors: readonly Monitor[];
  readonly messageBounds: readonly { readonly question: Question; readonly bound: number }[];
  /** Questions whose bound could not be worked out. */
  readonly spoilt: readonly Finding[];
  readonly horizon: number;
}

/** A spec's automaton and properties, with all that is remembered about them from one network to the next. */
export class Subject {
  readonly judge = new Judge();
  private readonly semantics: Semantics;
  private readonly predicates: Predicate[];
  private readonly watch: Watch;
  private readonly others = new Map<Question, Map<Automaton, Semantics>>();
  private readonly questions = new Map<PropertyDefinition, Question[]>();

  constructor(
    readonly spec: Spec,
    readonly host: Host,
    readonly maxStates = Infinity,
  ) {
    this.predicates = propertiesOf(spec).flatMap(predicatesOf);
    this.watch = host.watchPredicates(this.predicates);
    preparePredicates(this.predicates, host);
    this.semantics = this.semanticsOf(spec.automaton, "kept");
  }

  /** A sweep replaces a full subject, which is what bounds its memory. */
  get full(): boolean {
    return (
      this.all.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_MEMO_BYTES || this.judge.nodeAnswers.worn
    );
  }

  /** Which of the automaton's handlers have run, and whether each has ever changed a state or sent a message. */
  get activity(): ReadonlyMap<string, boolean> {
    return this.semantics.activity;
  }

  questionsOf(property: PropertyDefinition): Question[] {
    let questions = this.questions.get(property);
    if (questions === undefined) {
      questions = property.checks.map((check) => new Question(property, check));
      this.questions.set(property, questions);
    }
    return questions;
  }

  horizonOn(network: Topology): number {
    const { horizon } = this.spec;
    return horizon === undefined ? Infinity : Math.floor(boundOn(horizon, network, "the horizon"));
  }

  setUp(network: Topology, questions: readonly Question[], timed = false): Setting {
    const base = this.semantics.on(network, this.maxStates, timed);
    const horizon = this.horizonOn(network);
    const monitors: Monitor[] = [];
    const messageBounds: Setting["messageBounds"][number][] = [];
    const spoilt: Finding[] = [];
    for (const question of questions) {
      if (question.check.kind === "simulation") {
        const simulation = question as Question<SimulationCheck>;
        const other = this.beside(question, question.check.other, network);
        monitors.push(new Monitor(simulation, base.slots + monitors.length, base, other, horizon));
      } else if (question.check.kind === "messages") {
        try {
          messageBounds.push({ question, bound: boundOn(question.check.bound, network, "the bound") });
        } catch (mistake) {
          if (!(mistake instanceof Mistake)) throw mistake;
          spoilt.push({ question, nodes: [], mistake });
        }
      }
    }
    const system = monitors.length > 0 ? new MonitoredSystem(base, monitors) : base;
    return { base, system, questions, monitors, messageBounds, spoilt, horizon };
  }

  /** An automaton on a network, with a memo for this question alone. It is audited with the spec's own. */
  beside(question: Question, automaton: Automaton, network: Topology): BaseSystem {
    const own = this.others.get(question) ?? new Map<Automaton, Semantics>();
    const semantics =
      own.get(automaton) ?? this.semanticsOf(automaton, question.check.kind === "induction" ? "any" : "kept");
    this.others.set(question, own.set(automaton, semantics));
    return semantics.on(network, this.maxStates);
  }

  /** Throws a `Mistake` if a handler or predicate has shown itself impure. No result may be reported before this passes. */
  audit(): void {
    for (const { audit, automaton } of this.all) {
      audit.review();
      refuseUnknownHandlers(
        automaton,
        () => this.host.codeOf([automaton.handlers, ...this.predicates]).texts,
      );
    }
    const impurity = this.watch();
    if (impurity) throw impurity;
  }

  /** `order` applies only if the user's code can see the order of keys. */
  private semanticsOf(automaton: Automaton, order: KeyOrder): Semantics {
    const { host } = this;
    const [own, predicates] = [host.codeOf([automaton.handlers]), host.codeOf(this.predicates)];
    const isSeen = listsKeys(own) || stringifies(own) || listsKeys(predicates);
    return new Semantics(automaton, this.spec.knows, host, isSeen ? order : "sorted");
  }

  private get all(): Semantics[] {
    return [this.semantics, ...[...this.others.values()].flatMap((own) => [...own.values()])];
  }
}
