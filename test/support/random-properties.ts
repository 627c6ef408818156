import fc from "fast-check";
import * as api from "../../src/api/index.ts";
import { sum } from "../naive/data.ts";
import { LIVENESS } from "../naive/liveness.ts";
import { LAST_DISTINCT_ROUND } from "../naive/runs.ts";
import { hash } from "./hash.ts";
import { buildAutomaton } from "./random-automata.ts";
import { objectOf } from "./random-operations.ts";
import { unwatched } from "./unwatched.ts";

// A property is generated as a recipe. `buildClaim` makes it a claim for the naive explorer, and `buildProperty`
// makes that a property for the engine. No predicate depends on uids' values or on the order of nodes or channels.

const OF_NETWORK = ["invariant", "atEnd", "reachable", "step"];
const OF_NODES = ["everyNode", "everyNodeAtEnd", "everyNodeStep", "atMostOne"];
const OF_ROUNDS = ["everyNodeByRound", "maxRounds"];

export function formsFor(kind, readsRound = kind === "synchronous") {
  const ofProcesses = [...(kind === "machine" ? [] : OF_NODES), "maxMessages"];
  return [
    ...OF_NETWORK,
    ...ofProcesses,
    ...(readsRound ? OF_ROUNDS : []),
    "terminates",
    "simulates",
    "allOf",
  ];
}

export function randomProperty(kind, readsRound = kind === "synchronous") {
  const fields = [
    "output",
    "output",
    "state",
    "traffic",
    "network",
    ...(readsRound ? ["round", "round"] : []),
  ];
  const among = (forms) =>
    fc.record({
      form: fc.constantFrom(...forms),
      seed: fc.nat(1e6),
      // Each is read only for some values of those before it.
      reads: fc.array(fc.constantFrom(...fields), { minLength: 1, maxLength: 3 }),
      // The predicate gives its rare answer for one view in so many.
      rarity: fc.constantFrom(2, 5, 12, 40, 1e9),
      bound: fc.nat(LAST_DISTINCT_ROUND - 3),
    });
  const forms = formsFor(kind, readsRound);
  const part = among(forms.filter((form) => form !== "allOf" && form !== "reachable"));
  return fc
    .tuple(among(forms), fc.tuple(part, part), fc.constantFrom(false, false, false, true))
    .map(([recipe, parts, isFalse]) => ({
      ...recipe,
      ...(recipe.form === "allOf" && { parts }),
      isFalse: isFalse && recipe.form !== "reachable",
    }));
}

/** Liveness, and claims about states that also read which nodes have crashed. */
export function randomHardProperty(kind) {
  const ofCrashes = kind === "machine" ? [] : ["invariant", "atEnd", "everyNode", "atMostOne"];
  const fields = ["output", "state", ...(kind === "machine" ? [] : ["traffic", "crashed"])];
  return fc.record({
    form: fc.constantFrom(...LIVENESS, ...LIVENESS, ...ofCrashes),
    seed: fc.nat(1e6),
    reads: fc.array(fc.constantFrom(...fields), { minLength: 1, maxLength: 2 }),
    rarity: fc.constantFrom(2, 2, 3, 5, 12),
    isFalse: fc.constantFrom(false, false, false, false, true),
  });
}

/** `automaton` is the recipe of the automaton that the claim is about. */
export function buildClaim(recipe, automaton, name = recipe.form) {
  const { form, seed, bound, isFalse } = recipe;
  const claim = { form, name, isFalse };
  if (form === "allOf") return { ...claim, parts: recipe.parts.map((part) => buildClaim(part, automaton)) };
  if (form === "linearizable") return { ...claim, object: objectOf(seed) };
  if (form === "simulates") return { ...claim, ...simulation(recipe, automaton) };
  if (form === "maxMessages") return { ...claim, bound: ({ n }) => bound * n };
  if (LIVENESS.includes(form)) {
    const [isRare, trigger] = [seed, seed + 1].map((seed) =>
      rareViews({ ...recipe, seed }, automaton, ofNetwork),
    );
    return { ...claim, trigger, predicate: seed % 2 ? isRare : (view) => !isRare(view) };
  }
  const isRare = rareViews(recipe, automaton, OF_NETWORK.includes(form) ? ofNetwork : ofNode);
  return {
    ...claim,
    bound: seed % 2 ? bound : ({ n }) => bound + (n % 2),
    predicate: form === "reachable" || form === "atMostOne" ? isRare : (...views) => !isRare(...views),
  };
}

export function buildProperty(claim) {
  const { form, name, bound } = claim;
  // Watching its variables would slow thousands of tiny checks, and some claims take notes.
  const predicate = claim.predicate && unwatched(claim.predicate);
  if (claim.isFalse) return api.falseClaim(buildProperty({ ...claim, isFalse: false }));
  if (form === "terminates") return api.terminates();
  if (form === "allOf") return api.allOf(name, claim.parts.map(buildProperty));
  if (form === "simulates") return api.simulates(name, claim.other, claim.relation);
  if (form === "linearizable") return api.linearizable(name, claim.object);
  if (form === "leadsTo") return api.leadsTo(name, unwatched(claim.trigger), predicate);
  if (form === "everyNodeByRound") return api.everyNodeByRound(name, bound, predicate);
  return Reflect.get(api, form)(name, form.startsWith("max") ? bound : predicate);
}

/** The other automaton has the same outcomes, more, fewer, or a different length of run. */
function simulation(recipe, automaton) {
  const changes = [
    {},
    { chooses: 1 },
    { chooses: 0 },
    { fuel: automaton.fuel + 1 },
    { fuel: automaton.fuel - 1 },
  ];
  const other = buildAutomaton({ ...automaton, throws: 0, ...changes[recipe.bound % changes.length] });
  const over = automaton.kind === "machine" || recipe.seed % 2 ? "network" : "everyNode";
  const field = recipe.reads[0] === "round" ? "state" : recipe.reads[0];
  const read = (view) => (over === "network" ? ofNetwork : ofNode)(field, view, automaton);
  return { other, relation: { [over]: (own, theirs) => hash(read(own)) === hash(read(theirs)) } };
}

function rareViews({ seed, reads, rarity }, automaton, read) {
  return (first, second, traffic) => {
    let roll = seed;
    for (const [place, field] of reads.entries()) {
      if (place > 0 && roll % 3 === 0) return false;
      const views = second ? [[first], [second], [first, second]][hash(seed, place) % 3] : [first];
      const seen = views.map((view) =>
        field === "round" ? clock(view.round) : read(field, view, automaton),
      );
      const moved = traffic && field === "traffic" && [traffic.received, traffic.sent];
      roll = hash(roll, seen, moved ? moved.map((list) => transfers(list, automaton)) : 0);
      if (traffic && field === "event") roll = hash(roll, traffic.event, traffic.action, traffic.sent.length);
    }
    return hash(roll) % rarity === 0;
  };
}

const clock = (round) => (round < LAST_DISTINCT_ROUND ? round : LAST_DISTINCT_ROUND + (round % 2));
const rankOf = ({ uids }, index) => uids.filter((uid) => uid < uids[index]).length;
const contentOf = (message) => message.number ?? message;

function transfers(list, { blind }) {
  if (blind) return sum(list.map(({ message }) => hash(contentOf(message))));
  return list.map(({ port, message }) => [port, message]);
}

function ofNetwork(field, view, automaton) {
  const { network } = view;
  // The naive link holds what is on its way, and the engine's all that was ever sent.
  if (automaton.unreliable && ["event", "traffic"].includes(field))
    return ofNetwork("tally", view, automaton);
  if (field === "network") return [network.n, network.diam];
  if (automaton.kind === "machine") return field === "output" ? view.state.value : view.state;
  if (field === "history") return view.history;
  if (field === "byzantine") return [view.byzantine, automaton.roles && view.roles];
  // These two are the same however the nodes of a role are renamed.
  if (field === "tally")
    return sum(view.nodes.map((node) => hash(ofNode(field, node, automaton), node.byzantine)));
  if (field === "event")
    return sum(
      view.channels.map(
        ({ from, to, messages }) => messages.length && hash(from === to, messages.map(contentOf)),
      ),
    );
  if (field === "traffic") {
    const each = ({ from, to, messages }) =>
      messages.length && hash(rankOf(network, from), rankOf(network, to), messages.map(contentOf));
    return sum(view.channels.map(each));
  }
  const values = view[{ output: "outputs", state: "states", crashed: "crashed" }[field]];
  return sum(values.map((value, index) => hash(rankOf(network, index), value)));
}

function ofNode(field, node, automaton) {
  if (field === "network") return [rankOf(node.network, node.index), node.network.diam];
  if (field === "traffic")
    return [node.awake, automaton.kind === "synchronous" ? transfers(node.sending, automaton) : 0];
  if (field === "tally") return [automaton.roles && node.role, node.output, node.crashed];
  if (field === "event") return node.awake;
  return node[field];
}
