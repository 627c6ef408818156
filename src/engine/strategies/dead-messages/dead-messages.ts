import { range } from "../../../model/base/arrays.ts";
import { unlessBroken } from "../../../model/base/errors.ts";
import type { PredicateCheck } from "../../../model/check.ts";
import { BoundedSystem } from "../../properties/bounded-system.ts";
import type { Obligation } from "../../properties/obligation.ts";
import type { RunFinding, SearchResult } from "../../properties/search-result.ts";
import { Read } from "../../properties/tracked-view.ts";
import type { BaseSystem } from "../../systems/automaton-system.ts";
import { ChannelSystem } from "../../systems/channel-system.ts";
import { doesNothing, type LocalState, type LocalStep } from "../../systems/local-state.ts";
import { randomSteps } from "../../systems/moves.ts";
import { fullSearch, type Plan, type Task } from "../strategy.ts";
import type { Orbits } from "../symmetry/orbits.ts";
import { type Repeat, symmetry } from "../symmetry/symmetry.ts";
import { CannotPrune, Deadness } from "./deadness.ts";
import { PrunedSystem, Pruner } from "./pruned-system.ts";
import { realRun } from "./real-run.ts";

const WALKS = 6;
const STEPS_A_WALK = 100;
/** It gives up once the passes that did not stand have cost so many times the largest of them, and some more states. */
const WASTE = { times: 8, more: 100_000, aPass: 1000 };

/** Drops the messages that can never matter again. docs/internals/dead-messages.md has the proof. */
export function deadMessages(task: Task): Plan | undefined {
  return pruning(task, (pruned, repeat) => {
    const plan = fullSearch(pruned);
    return {
      ...plan,
      method: "dropping dead messages",
      search: (options) => repeat((afterLayer) => plan.search({ ...options, afterLayer })),
    };
  });
}

export function deadMessagesAndSymmetry(task: Task): Plan | undefined {
  return pruning(task, (pruned, repeat) => {
    const plan = symmetry(pruned, repeat);
    return plan && !plan.pays ? { ...plan, method: "symmetry, dropping dead messages" } : undefined;
  });
}

/** `planOn` makes a plan for the pruned system. Its searches must go through `repeat`. */
function pruning(task: Task, planOn: (pruned: Task, repeat: Repeat) => Plan | undefined): Plan | undefined {
  const { compiled, network, open } = task;
  if (compiled.spec.history) return undefined;
  const real = compiled.instantiate(network, []).base;
  const system = ChannelSystem.under(real);
  const asked = open.filter((obligation) => suitsPruning(obligation, system));
  if ((asked.length === 0 && open.length > 0) || !seemsToPay(task, real)) return undefined;

  const ofSteps = asked.filter(({ check }) => check.kind === "predicate" && check.when === "step");
  const isUnseen = (node: number, step: LocalStep) =>
    ofSteps.every((each) =>
      compiled.evaluator.nodeAnswers.ofStep(each as Obligation<PredicateCheck>, node, step),
    );
  const pruner = new Pruner(system, ofSteps.length > 0 ? isUnseen : undefined, compiled.host);
  const pruned = {
    ...task,
    open: asked,
    compiled: compiled.wrapping((base) => new PrunedSystem(base, pruner)),
  };
  const plan = planOn(pruned, (search, orbits) => untilItStands(pruned, pruner, search, orbits));
  return (
    plan && {
      method: plan.method,
      asked: plan.asked,
      search: (options) =>
        unlessBroken(() => {
          const found = plan.search(options);
          const findings = found?.findings.map((finding) => realFinding(finding, real, pruner));
          return found && findings?.every((each) => each !== undefined) ? { ...found, findings } : undefined;
        }),
    }
  );
}

/** Whether the obligation has the same answer when dead messages are dropped. */
function suitsPruning(
  { check, reads }: Obligation,
  { channels, processes, environment }: ChannelSystem,
): boolean {
  switch (check.kind) {
    case "predicate":
      // A real run can spend a fault on a dead message, and then have none left to get out of a loop.
      if (check.when === "end" && (environment.loss || environment.duplication)) return false;
      return !(reads & Read.channels) && (check.when !== "step" || check.over !== "network");
    case "liveness": {
      // Dead messages can keep a network from being idle, or be all that an unordered channel delivers.
      const waitsForIdleness = processes.some(({ signature }) =>
        signature.actions.some(({ whenIdle, optional }) => whenIdle && !optional),
      );
      // The proof is about single runs, and says nothing of what an adversary can make sure of.
      return channels.isFifo && !waitsForIdleness && check.form !== "almostSurely";
    }
    case "terminates":
    case "messages":
      return !channels.isSet;
    default:
      return check.kind !== "simulation";
  }
}

/** Pruning slows each step a little, so it is used only if some message dies in a few random runs. */
function seemsToPay({ compiled }: Task, real: BaseSystem): boolean {
  const system = ChannelSystem.under(real);
  const deadness = new Deadness(system, compiled.host);
  const someDies = unlessBroken(() => {
    const calls = range(WALKS).flatMap((seed) => randomSteps(real, seed, STEPS_A_WALK));
    for (const { node, step } of calls)
      deadness.noteStep(node, step.before as LocalState, step.after as LocalState);
    return calls.some(
      ({ node, step }) =>
        doesNothing(step) &&
        step.received.some(({ port, message }) =>
          deadness.isDead(node, step.after as LocalState, port, message),
        ),
    );
  });
  if (real instanceof BoundedSystem && real.reads & Read.channels) return false;
  return someDies !== undefined && (someDies || system.channels.isSet);
}

/** A pass that takes a live message for dead proves nothing, not even a failure. The next one knows more steps. */
function untilItStands(
  { graph }: Task,
  pruner: Pruner,
  search: Parameters<Repeat>[0],
  orbits: Orbits | undefined,
): SearchResult | undefined {
  pruner.startSearch(orbits);
  const afterLayer = () => {
    if (!pruner.deadness.stands || pruner.isObserved) throw new CannotPrune();
  };
  for (let [wasted, largest] = [0, 0]; wasted <= WASTE.times * largest + WASTE.more; ) {
    pruner.startPass();
    try {
      const result = search(afterLayer);
      afterLayer();
      pruner.endSearch();
      return result;
    } catch (error) {
      if (!(error instanceof CannotPrune) || pruner.deadness.stands || pruner.isObserved) throw error;
    }
    wasted += graph.size + WASTE.aPass;
    largest = Math.max(largest, graph.size);
  }
  return undefined;
}

function realFinding(finding: RunFinding, real: BaseSystem, pruner: Pruner): RunFinding | undefined {
  if (finding.toTrap) return { ...finding, toTrap: realRun(real, pruner, finding.toTrap, false) };
  if (finding.kind !== "failed" || finding.isSampled) return finding;
  const check = finding.obligation?.check;
  const drains = check?.kind === "liveness" || (check?.kind === "predicate" && check.when === "end");
  const path = realRun(real, pruner, finding.evidence.path, drains);
  return path && { ...finding, evidence: { ...finding.evidence, path } };
}
