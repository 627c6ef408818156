import fc from "fast-check";
import { spec } from "../../src/api/index.ts";
import { withRepeats, withTies } from "../naive/networks.ts";
import { buildAutomaton } from "./random-automata.ts";
import { buildPlace } from "./random-networks.ts";
import { buildClaim, buildProperty, randomHardProperty, randomProperty } from "./random-properties.ts";

/** It never fails, so the engine cannot stop before it has seen every state. */
export const ANCHOR = { form: "invariant", name: "anchor", predicate: () => true };

/**
 * A recipe for a whole check, from generators of automata, places and horizons. Following a round-reading property
 * along a cycle is slow, so that is generated only with `roundsOnCycles`.
 */
export function randomSpec(
  automata,
  places,
  { horizons = fc.constant(undefined), roundsOnCycles = false } = {},
) {
  return fc.tuple(automata, places, horizons).chain(([automaton, place, horizon]) => {
    const { kind, loops } = automaton;
    const readsRound = kind === "synchronous" && (roundsOnCycles || !loops || horizon !== undefined);
    const properties = fc.array(randomProperty(kind, readsRound), {
      minLength: roundsOnCycles ? 2 : 6,
      maxLength: roundsOnCycles ? 3 : 9,
    });
    return properties.map((properties) => ({ automaton, place, horizon, properties }));
  });
}

/** Such recipes in an environment, with liveness in place of some of their properties. */
export function inEnvironments(specs, environments) {
  return fc.tuple(specs, environments).chain(([recipe, environment]) => {
    const { automaton, place, properties } = recipe;
    const isTwoWayRing = place.twoWay || place.family === "two-way rings";
    const halved = environment.uids === "repeated" &&
      place.ring && { ring: place.ring.map((uid) => uid % 2) };
    return fc.array(randomHardProperty(automaton.kind), { minLength: 6, maxLength: 6 }).map((hard) => ({
      ...recipe,
      automaton: { ...automaton, anonymous: environment.uids === "anonymous" },
      place: { ...place, ...halved },
      environment: { ...environment, unoriented: Boolean(environment.unoriented && isTwoWayRing) },
      properties: [...hard, ...properties.slice(0, 4)],
    }));
  });
}

/** `spec` and `options` are for the engine; `model`, `networks`, `claims` and `narrowed` for the naive explorer. */
export function buildSpec({ automaton, place, horizon, properties, environment }, { anchored = true } = {}) {
  const { scope, options, networks } = buildPlace(place);
  const model = {
    automaton: buildAutomaton(automaton),
    knows: automaton.knows,
    environment,
    inputs: automaton.knows.includes("input") ? [0, "0"] : undefined,
    horizon: horizon === undefined ? undefined : ({ n }) => horizon + (n % 2),
  };
  // The name of terminates() is fixed, so a spec can have only one.
  const nameOf = ({ form }, index) => (form === "terminates" ? form : `${form} ${index}`);
  const named = new Map(properties.map((recipe, index) => [nameOf(recipe, index), recipe]));
  const claims = [...named].map(([name, recipe]) => buildClaim(recipe, automaton, name));
  if (anchored) claims.push(ANCHOR);
  return {
    spec: spec({ name: "random", ...model, scope, properties: claims.map(buildProperty) }),
    options,
    model,
    networks:
      environment?.uids === "repeated" ? networks.flatMap(place.family ? withRepeats : withTies) : networks,
    claims,
    narrowed: !place.family,
  };
}
