import { InternalError } from "../../../model/base/errors.ts";
import type { Topology } from "../../../model/network/network.ts";
import { NO_EXCEPTION } from "../../../model/spec.ts";
import type { CompiledSpec } from "../../properties/compiled-spec.ts";
import type { Obligation } from "../../properties/obligation.ts";
import type { Failed } from "../../properties/outcome.ts";
import type { FailingRun, RunFinding } from "../../properties/search-result.ts";
import { failureOn } from "../../properties/search-result.ts";
import { Run } from "../../runs/run.ts";
import { movesThrough } from "../../search/paths.ts";
import type { Move, Path } from "../../systems/moves.ts";
import { movesFrom, play } from "../../systems/moves.ts";
import type { System } from "../../systems/system.ts";
import type { Orbits } from "./orbits.ts";
import type { QuotientSystem } from "./quotient-system.ts";

/**
 * Turns a failing path through representatives into a real run of the same length. Each of the run's
 * images is a run too, and one of them shows the failure.
 */
export function lift(
  compiled: CompiledSpec,
  quotient: QuotientSystem,
  orbits: Orbits,
  finding: RunFinding & Failed<FailingRun>,
): RunFinding {
  const { obligation, evidence } = finding;
  const { network } = quotient;
  const { states, throws } = realStates(quotient, orbits, evidence.path.moves);
  const { base } = compiled.instantiate(network, []);
  // Several steps may join the same two states, so the one that breaks the obligation is looked for afresh.
  const isOnStep = obligation?.check.kind === "predicate" && obligation.check.when === "step";
  if (isOnStep) states.pop();
  const tried = new Set<string>();
  for (let element = 0; element < orbits.group.order; element++) {
    const ending = states.length > 0 ? orbits.image(states[states.length - 1], element).join() : "";
    if (tried.has(ending)) continue;
    tried.add(ending);
    const moves = movesThrough(
      base,
      states.map((state) => orbits.image(state, element)),
    );
    const thrower =
      throws &&
      [
        ...movesFrom(base, states.length > 0 ? orbits.image(states[states.length - 1], element) : undefined),
      ].find(({ effect }) => effect.failure);
    if (thrower) return failureOn(network, obligation, [...moves, thrower.move], evidence.shortest);
    const failing = obligation && failingVariant(compiled, network, obligation, moves, isOnStep);
    if (failing) return failureOn(network, obligation, failing, evidence.shortest);
  }
  compiled.audit();
  throw new InternalError(
    `a search up to symmetry found that "${obligation?.property.name ?? NO_EXCEPTION}" fails, but no run shows it`,
  );
}

/** A real run that ends in the path's own last state. */
export function liftPath(base: System, quotient: QuotientSystem, orbits: Orbits, path: Path): Path {
  return { ...path, moves: movesThrough(base, realStates(quotient, orbits, path.moves).states) };
}

/** The states of a real run that ends in the path's own last state. */
function realStates(
  quotient: QuotientSystem,
  orbits: Orbits,
  moves: readonly Move[],
): { states: Int32Array[]; throws: boolean } {
  const state = new Int32Array(quotient.slots);
  const visited: { state: Int32Array; applied: number }[] = [];
  for (const { event, picks } of moves) {
    if (play(quotient, state, event, (key) => picks?.get(key) ?? 0).effect.failure) break;
    visited.push({ state: state.slice(), applied: orbits.applied });
  }
  let element = 0;
  const states = visited.reverse().map(({ state, applied }) => {
    const image = orbits.image(state, element);
    element = orbits.group.compose(applied, element);
    return image;
  });
  return { states: states.reverse(), throws: visited.length < moves.length };
}

/** The moves, and with `isOnStep` one more, if they break the obligation. */
function failingVariant(
  compiled: CompiledSpec,
  network: Topology,
  obligation: Obligation,
  moves: readonly Move[],
  isOnStep: boolean,
): Move[] | undefined {
  const replay = (all: readonly Move[]) => {
    const run = new Run(compiled.instantiate(network, [obligation]), compiled.evaluator);
    for (const { event, picks } of all) run.take(event, (key) => picks?.get(key) ?? 0);
    return run;
  };
  const fails = (all: readonly Move[]) => {
    const run = replay(all);
    if (run.over) run.end();
    return run.findings.some(({ kind }) => kind === "failed");
  };
  if (!isOnStep) return fails(moves) ? [...moves] : undefined;
  const { model, state } = replay(moves);
  return [...movesFrom(model.system, state)].map(({ move }) => [...moves, move]).find(fails);
}
