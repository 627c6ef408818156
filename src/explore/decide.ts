import type { Topology } from "../network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import { expectAgreement, type Findings, isEvidence, type Note } from "../properties/notes.ts";
import type { Obligation } from "../properties/obligation.ts";
import { Read } from "../properties/tracked-view.ts";
import { Pass, type PassOptions } from "./pass.ts";
import type { StateGraph } from "./state-graph.ts";

/** How far a property that reads the round is followed along a cycle, when there is no horizon. */
const ROUNDS_ON_A_CYCLE = 10_000;

/**
 * Decides obligations on one network. The counts are those of the plain search, which is nearly always the only
 * one. Simulations, and rounds that depth does not give, each need a search with more in the state.
 */
export function decide(
  compiled: CompiledSpec,
  graph: StateGraph,
  network: Topology,
  obligations: readonly Obligation[],
  options: PassOptions,
): Findings {
  const search = (asked: readonly Obligation[], timed: boolean, more: Partial<PassOptions>) =>
    new Pass(compiled, graph, compiled.instantiate(network, asked, timed), { ...options, ...more });
  const simulations = obligations.filter(({ check }) => check.kind === "simulation");
  const plain =
    simulations.length > 0 ? obligations.filter((each) => !simulations.includes(each)) : obligations;
  const first = search(plain, false, {});
  let findings = first.run();

  const hasHorizon = compiled.spec.horizon !== undefined;
  const timed = compiled.spec.automaton.kind === "synchronous" && !first.search.graded;
  if (timed && findings.limit === undefined) {
    // A timed search sees no cycles, but only it can tell whether the horizon cuts a run.
    const foundCycle = findings.notes.some(
      ({ kind, obligation }) => kind === "failure" && obligation?.check.kind === "terminates",
    );
    const again = plain.filter(({ check, reads }) =>
      hasHorizon
        ? check.kind !== "liveness" && (check.kind !== "terminates" || !foundCycle)
        : reads & Read.round,
    );
    if (hasHorizon || again.length > 0) {
      const limits = hasHorizon ? {} : { maxRounds: findings.states + ROUNDS_ON_A_CYCLE, measures: false };
      const second = search(again, true, limits).run();
      const isAskedAgain = ({ obligation }: Note) => obligation !== undefined && again.includes(obligation);
      if (second.complete) {
        const failed = findings.notes.filter((note) => isAskedAgain(note) && isEvidence(note));
        expectAgreement(
          failed.map(({ obligation }) => obligation),
          second.notes,
          () => compiled.audit(),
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

/** A limit on the further search stops only the obligations that needed it. */
function joined(first: Findings, further: Findings, asked: readonly Obligation[]): Findings {
  const { limit: reason } = further;
  const stopped =
    reason === undefined || first.limit !== undefined
      ? []
      : asked.map((obligation): Note => ({ kind: "shelved", obligation, reason, postponed: false }));
  return {
    ...first,
    notes: [...first.notes, ...further.notes, ...stopped],
    halted: first.halted || further.halted,
    cut: first.cut || further.cut,
  };
}
