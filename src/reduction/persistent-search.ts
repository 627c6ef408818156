import { Pass, type PassOptions } from "../explore/pass.ts";
import type { StateGraph } from "../explore/state-graph.ts";
import type { Topology } from "../network/network.ts";
import { type Findings, isEvidence } from "../properties/notes.ts";
import type { Question } from "../properties/question.ts";
import type { Subject } from "../properties/subject.ts";
import type { ChannelSystem } from "../semantics/channel-system.ts";
import type { LocalStep } from "../semantics/local-state.ts";
import type { LocalSets } from "./local-sets.ts";
import { PersistentSystem, type Visible } from "./persistent-system.ts";

export interface PersistentResult extends Findings {
  readonly system: ChannelSystem;
  /** Exact, once the search is complete. Empty unless a question is about several nodes. */
  readonly sets: LocalSets;
}

/** A search by persistent sets, repeated until no cycle in it leaves an event out. */
export function searchPersistent(
  subject: Subject,
  graph: StateGraph,
  network: Topology,
  questions: readonly Question[],
  options: PassOptions,
  visible?: Visible,
): PersistentResult {
  const setting = subject.setUp(network, questions);
  const base = setting.base as ChannelSystem;
  const system = new PersistentSystem(base, visible, !visible && questions.some(spansNodes));
  for (;;) {
    const pass = new Pass(subject, graph, { ...setting, system }, options);
    const findings = pass.run();
    const cycleOf = findings.complete && !findings.notes.some(isEvidence) ? pass.cycles() : [];
    const starving = new Set<LocalStep>();
    cycleOf.forEach((cycle, index) => {
      if (cycle !== 0) for (const step of system.stepsIfReduced(graph.load(index))) starving.add(step);
    });
    if (starving.size === 0) return { ...findings, system: base, sets: system.sets };
    system.makeSticky(starving);
  }
}

/** Whether it relates several nodes in mid-run, so that the order of their steps can matter. */
export function spansNodes({ check }: Question): boolean {
  return check.kind === "predicate" && check.when !== "end" && check.over !== "everyNode";
}
