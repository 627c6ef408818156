import type { Topology } from "../network/network.ts";
import { Read } from "../properties/lens.ts";
import { expectAgreement, type Findings, isEvidence, type Note } from "../properties/notes.ts";
import type { Question } from "../properties/question.ts";
import type { Subject } from "../properties/subject.ts";
import { Pass, type PassOptions } from "./pass.ts";
import type { StateGraph } from "./state-graph.ts";

/** How far a property that reads the round is followed along a cycle, when there is no horizon. */
const ROUNDS_ON_A_CYCLE = 10_000;

/**
 * Decides questions on one network. The counts are those of the plain search, which is nearly always the only
 * one. Simulations, and rounds that depth does not give, each need a search with more in the state.
 */
export function decide(
  subject: Subject,
  graph: StateGraph,
  network: Topology,
  questions: readonly Question[],
  options: PassOptions,
): Findings {
  const search = (asked: readonly Question[], timed: boolean, more: Partial<PassOptions>) =>
    new Pass(subject, graph, subject.setUp(network, asked, timed), { ...options, ...more });
  const simulations = questions.filter(({ check }) => check.kind === "simulation");
  const plain = simulations.length > 0 ? questions.filter((each) => !simulations.includes(each)) : questions;
  const first = search(plain, false, {});
  let findings = first.run();

  const hasHorizon = subject.spec.horizon !== undefined;
  const timed = subject.spec.automaton.kind === "synchronous" && !first.search.graded;
  if (timed && findings.limit === undefined) {
    // A timed search sees no cycles, but only it can tell whether the horizon cuts a run.
    const foundCycle = findings.notes.some(
      ({ kind, question }) => kind === "failure" && question?.check.kind === "terminates",
    );
    const again = plain.filter(({ check, reads }) =>
      hasHorizon
        ? check.kind !== "liveness" && (check.kind !== "terminates" || !foundCycle)
        : reads & Read.round,
    );
    if (hasHorizon || again.length > 0) {
      const limits = hasHorizon ? {} : { maxRounds: findings.states + ROUNDS_ON_A_CYCLE, measures: false };
      const second = search(again, true, limits).run();
      const isAskedAgain = ({ question }: Note) => question !== undefined && again.includes(question);
      if (second.complete) {
        const failed = findings.notes.filter((note) => isAskedAgain(note) && isEvidence(note));
        expectAgreement(
          failed.map(({ question }) => question),
          second.notes,
          () => subject.audit(),
        );
      }
      const notes = second.limit ? findings.notes : findings.notes.filter((note) => !isAskedAgain(note));
      findings = hasHorizon
        ? { ...joined({ ...findings, notes }, second, []), mostSent: second.mostSent, limit: second.limit }
        : joined({ ...findings, notes }, second, again);
    }
  }
  // A simulation may fail near the start even where the plain search has met a limit.
  return simulations.reduce(
    (known, simulation) =>
      known.halted
        ? known
        : joined(known, search([simulation], false, { measures: false }).run(), [simulation]),
    findings,
  );
}

/** A limit on the further search stops only the questions that needed it. */
function joined(first: Findings, further: Findings, asked: readonly Question[]): Findings {
  const { limit: reason } = further;
  const stopped =
    reason === undefined || first.limit !== undefined
      ? []
      : asked.map((question): Note => ({ kind: "shelved", question, reason, postponed: false }));
  return {
    ...first,
    notes: [...first.notes, ...further.notes, ...stopped],
    halted: first.halted || further.halted,
    cut: first.cut || further.cut,
  };
}
