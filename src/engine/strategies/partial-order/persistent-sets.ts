import { needsMonitor, type PredicateCheck } from "../../../model/check.ts";
import { allowsReduction } from "../../../model/network/environment.ts";
import { featureBeyondBasics } from "../../../model/signature.ts";
import type { NodeAnswers } from "../../properties/node-answers.ts";
import { type Obligation, PropertyError } from "../../properties/obligation.ts";
import { isEvidence, type SearchResult } from "../../properties/search-result.ts";
import { Read } from "../../properties/tracked-view.ts";
import { Pass, type PassOptions } from "../../search/pass.ts";
import { ChannelSystem } from "../../systems/channel-system.ts";
import type { LocalState, LocalStep } from "../../systems/local-state.ts";
import type { Plan, Strategy, Task } from "../strategy.ts";
import type { LocalProofs } from "./local-proofs.ts";
import { PersistentSystem, type Visible } from "./persistent-system.ts";

/** A state costs several times as much by persistent sets, which may also need a second search. */
const LEAST_SAVING = 8;

type PredicateObligation = Obligation<PredicateCheck>;

/** Keeps all that each node goes through. A predicate about several nodes at one moment needs a local proof as well. */
export function persistentSets(proofs: LocalProofs): Strategy {
  return (task) => {
    const { compiled, open, isCovered } = task;
    const asked = open.filter(suitsPartialOrder);
    if (!onlyAnswers(task) || (isCovered && asked.every(spansNodes))) return undefined;
    // All that is open needs the full search, which covers the runs too.
    if (asked.length === 0 && open.length > 0) return undefined;
    return planOf(asked, (options) => {
      const { result, base, system } = searchPersistent(task, asked, options);
      const { nodeAnswers } = compiled.evaluator;
      const { sets } = system;
      nodeAnswers.open(base);
      return {
        ...result,
        proves: (each) => !spansNodes(each) || proofs.proves(each, base, sets, nodeAnswers),
      };
    });
  };
}

/** Also keeps the order of the steps that a predicate about several nodes can see. */
export function withVisibility(visibility: Visibility): Strategy {
  return (task) => {
    const asked = task.open.filter((obligation) => isWithin(visibility, obligation));
    if (!task.isCovered || asked.length === 0 || !onlyAnswers(task)) return undefined;
    const visible = visibleTo(asked, visibility, task.compiled.evaluator.nodeAnswers);
    return planOf(asked, (options) => ({
      ...searchPersistent(task, asked, options, visible).result,
      proves: (each) => isWithin(visibility, each),
    }));
  };
}

/** Whether the nodes only wake and answer messages, on reliable FIFO channels. The proofs in this folder assume that. */
export function onlyAnswers({ compiled: { spec }, network }: Task): boolean {
  return allowsReduction(network.wiring.environment) && !featureBeyondBasics(spec.automaton, spec);
}

export function suitsPartialOrder({ check }: Obligation): boolean {
  return !needsMonitor(check) && check.kind !== "liveness";
}

function planOf(asked: readonly Obligation[], search: Plan["search"]): Plan {
  return {
    method: "persistent sets",
    asked,
    search,
    // It can stray for ever from a failure that is near the start.
    handsOnAtLimit: true,
    pays({ layers: reduced = [] }, fullTrial) {
      const { layers: full = [] } = fullTrial();
      const depth = Math.min(reduced.length, full.length) - 1;
      return full[depth] >= LEAST_SAVING * reduced[depth];
    },
  };
}

/** The search is repeated until no cycle in it leaves an event out. */
function searchPersistent(
  { compiled, graph, network }: Task,
  obligations: readonly Obligation[],
  options: PassOptions,
  visible?: Visible,
): { result: SearchResult; base: ChannelSystem; system: PersistentSystem } {
  const model = compiled.instantiate(network, obligations);
  const base = ChannelSystem.under(model.base);
  const system = new PersistentSystem(base, visible, !visible && obligations.some(spansNodes));
  for (;;) {
    const pass = new Pass(
      compiled,
      graph,
      { ...model, system },
      { ...options, purpose: "by persistent sets" },
    );
    const result = pass.run();
    const cycleOf = result.complete && !result.findings.some(isEvidence) ? pass.cycles() : [];
    const starving = new Set<LocalStep>();
    cycleOf.forEach((cycle, index) => {
      if (cycle !== 0) for (const step of system.stepsIfReduced(graph.load(index))) starving.add(step);
    });
    if (starving.size === 0) return { result, base, system };
    system.applyCycleProviso(starving);
  }
}

/** Whether it relates several nodes in mid-run, so that the order of their steps can matter. */
function spansNodes({ check }: Obligation): boolean {
  return check.kind === "predicate" && check.when !== "end" && check.over !== "everyNode";
}

/** A predicate on the network that reads none of `beyond` can see a step only if it `changes` a node. */
export interface Visibility {
  readonly beyond: number;
  changes(before: LocalState, after: LocalState): boolean;
}

export const OF_OUTPUTS: Visibility = {
  beyond: Read.states | Read.channels,
  changes: (before, after) => before.output !== after.output,
};

export const OF_STATES: Visibility = {
  beyond: Read.channels,
  changes: (before, after) => before.text !== after.text,
};

/** This goes by what the predicate read in the last search. It may read more in the next, so ask again after each. */
function isWithin({ beyond }: Visibility, obligation: Obligation): obligation is PredicateObligation {
  return (
    spansNodes(obligation) &&
    (obligation as PredicateObligation).check.when !== "step" &&
    !(obligation.reads & beyond)
  );
}

function visibleTo(
  obligations: readonly PredicateObligation[],
  visibility: Visibility,
  answers: NodeAnswers,
): Visible {
  const sees = (obligation: PredicateObligation, node: number, before: LocalState, after: LocalState) => {
    if (obligation.check.over === "network") return visibility.changes(before, after);
    try {
      return answers.ofState(obligation, node, before) !== answers.ofState(obligation, node, after);
    } catch (error) {
      if (error instanceof PropertyError) return true;
      throw error;
    }
  };
  return (node, { before, after }) =>
    obligations.some((obligation) => sees(obligation, node, before as LocalState, after as LocalState));
}
