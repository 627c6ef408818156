import fc from "fast-check";
import { spec } from "../../src/api/index.ts";
import { LIVENESS } from "../naive/liveness.ts";
import { hash } from "./hash.ts";
import { change } from "./random-automata.ts";
import { buildMachine } from "./random-machines.ts";
import { buildPlace } from "./random-networks.ts";
import { buildClaim, buildProperty } from "./random-properties.ts";
import { buildProtocol } from "./random-protocols.ts";
import { ANCHOR } from "./random-specs.ts";
import { unwatched } from "./unwatched.ts";

const oneOf = fc.constantFrom;
const OF_NETWORK = ["invariant", "atEnd", "reachable", "step", ...LIVENESS];
const OF_NODES = ["everyNode", "everyNodeAtEnd", "everyNodeStep", "everyNodeStep", "atMostOne"];

/** With `symmetric`, it reads nothing that tells apart two nodes of one role. */
function randomClaim({ kind }, { symmetric, history, horizon }) {
  const shared = symmetric ? ["tally", "event"] : ["tally", "event", "output", "state", "traffic", "crashed"];
  const ofNetwork = [
    ...shared,
    ...(symmetric ? [] : ["byzantine"]),
    ...(history ? ["history", "history"] : []),
  ];
  const among = (forms, fields) =>
    fc.record({
      form: oneOf(...forms),
      seed: fc.nat(1e6),
      reads: fc.array(oneOf(...fields), { minLength: 1, maxLength: 2 }),
      rarity: oneOf(2, 3, 5, 12, 40, 150),
      bound: fc.nat(4),
      isFalse: oneOf(false, false, false, false, true),
    });
  const forms = [...OF_NETWORK, "terminates", "maxMessages"];
  const ofNodes =
    horizon === undefined
      ? among(OF_NODES, shared)
      : among([...OF_NODES, "everyNodeByRound", "maxRounds"], [...shared, "round"]);
  const claim =
    kind === "machine"
      ? among([...forms, ...LIVENESS], ["output", "state"])
      : fc.oneof({ arbitrary: among(forms, ofNetwork), weight: 2 }, ofNodes);
  return claim.map((recipe) => ({ ...recipe, isFalse: recipe.isFalse && recipe.form !== "reachable" }));
}

/** A recipe for a whole check of a protocol or a machine. `more` has generators that replace the defaults. */
export function randomProtocolSpec(automaton, place, more = {}) {
  const seldom = fc
    .option(fc.nat(1e6), { nil: undefined, freq: 2 })
    .map((seed) => (seed % 2 ? seed : undefined));
  const settings = fc.record({
    automaton,
    place,
    environment: fc.constant({}),
    // The seeds of these two.
    history: seldom,
    within: seldom,
    symmetric: oneOf(true, true, false),
    ...more,
  });
  return settings.chain((recipe) =>
    fc
      .array(randomClaim(recipe.automaton, recipe), { minLength: 7, maxLength: 7 })
      .map((properties) => ({ ...recipe, properties })),
  );
}

/** It keeps a small digest of some steps, which depends on their order. */
function historyOf(seed, { symmetric, automaton }) {
  function record(history, before, after, { event, action, received, sent }) {
    const who = symmetric ? 0 : before.index;
    const step = [
      who,
      before.output,
      after.output,
      after.crashed,
      event,
      action,
      received.length,
      sent.length,
    ];
    const roll = hash(seed, step, automaton.roles && after.role);
    if (roll % 3 === 0) return change(history, roll, { digest: hash(roll, history.digest) % 3 });
  }
  return { start: { digest: 0 }, record: unwatched(record) };
}

function withinOf(seed, { automaton, symmetric, history }) {
  const ofProcesses = [symmetric ? "tally" : "state", "event", history ? "history" : "tally"];
  const reads = [automaton.kind === "machine" ? "state" : ofProcesses[seed % 3]];
  return unwatched(buildClaim({ form: "invariant", seed, reads, rarity: 5 }, automaton).predicate);
}

/** The same fields as `buildSpec` gives. */
export function buildProtocolSpec({ place, environment, properties, horizon, ...rest }) {
  const { scope, options, networks } = buildPlace(place);
  const roles = typeof place.cluster === "object" ? Object.keys(place.cluster) : undefined;
  const automaton = {
    ...rest.automaton,
    roles,
    lied: environment.byzantine > 0,
    unreliable: environment.unreliable,
  };
  const recipe = { ...rest, automaton };
  const isMachine = automaton.kind === "machine";
  const lies = () => [{ number: 0 }, { number: 2 }, { number: 0 }].slice(0, 1 + (automaton.seed % 3));
  const written = {
    automaton: isMachine ? buildMachine(automaton) : buildProtocol(automaton),
    knows: isMachine || place.cluster ? [] : ["neighbours"],
    environment,
    horizon,
    lies: automaton.lied ? unwatched(lies) : undefined,
    history: recipe.history && historyOf(recipe.history, recipe),
    within: recipe.within && withinOf(recipe.within, recipe),
  };
  const objects = automaton.operations > 0 ? [0, 1, 2].map((at) => automaton.seed + at) : [];
  const allowed = properties.map((each) =>
    environment.unreliable && each.form === "maxMessages" ? { ...each, form: "terminates" } : each,
  );
  const all = [...allowed, ...objects.map((seed) => ({ form: "linearizable", seed }))];
  const named = new Map(
    all.map((each, at) => [each.form === "terminates" ? each.form : `${each.form} ${at}`, each]),
  );
  const claims = [...[...named].map(([name, each]) => buildClaim(each, automaton, name)), ANCHOR];
  const specOf = (claims) =>
    spec({ name: "random", ...written, scope, properties: claims.map(buildProperty) });
  return {
    spec: specOf(claims),
    specOf,
    options,
    model: { ...written, knows: place.cluster ? ["n", "neighbours"] : written.knows },
    networks,
    claims,
    narrowed: !place.cluster,
  };
}
