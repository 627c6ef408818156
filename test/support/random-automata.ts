import fc from "fast-check";
import { asynchronous, machine, synchronous } from "../../src/api/index.ts";
import { hash } from "./hash.ts";
import { unwatched } from "./unwatched.ts";

// An automaton is generated as a recipe: plain data that a failing test can print. Its handlers are hashes of
// what they see. Every one has finitely many states, since work costs fuel unless the recipe `loops`.

const oneOf = fc.constantFrom;

/** `kind` is "synchronous", "asynchronous" or "machine". `fixed` overrides parts of the recipe. */
export function randomAutomaton(kind, fixed = {}) {
  return fc
    .record({
      seed: fc.nat(1e6),
      values: oneOf(2, 3, 3, 7),
      fuel: oneOf(1, 2, 3, 4),
      loops: fc.boolean(),
      // One call in so many chooses, or throws. Zero is never.
      chooses: oneOf(0, 2, 3, 6),
      throws: oneOf(0, 0, 0, 0, 30),
      knows: oneOf([], [], [], [], [], ["n", "diam"], ["n"], ["isRoot"], ["weights"], ["input"]),
      // It only compares uids and ignores port numbers, so relabelling changes nothing.
      blind: fc.constant(false),
      // Under schedules: the most messages sent on waking, and one node in how many sends any.
      burst: oneOf(1, 1, 2, 3),
      starters: oneOf(1, 2),
    })
    .map((recipe) => ({ kind, ...recipe, ...(kind === "machine" && { knows: [] }), ...fixed }));
}

export function buildAutomaton(recipe) {
  const { kind } = recipe;
  const handlers = { synchronous: inRounds, asynchronous: underSchedules, machine: asMachine }[kind](recipe);
  // Watching their variables would take longer than searches this small.
  const hidden = Object.fromEntries(Object.entries(handlers).map(([name, each]) => [name, unwatched(each)]));
  const lists = kind !== "machine" && recipe.seed % 3 === 0;
  return { synchronous, asynchronous, machine }[kind](lists ? listingKeys(hidden) : hidden);
}

/** The engine keeps the order of keys for code that can see it. These automata always write theirs in one order. */
export function listingKeys({ start, ...others }) {
  return { ...others, start: (node) => Object.fromEntries(Object.entries(start(node))) };
}

/** Values that a careless encoding would confuse. */
export function oddValue(number) {
  return [null, Number.NaN, new Set([0, 1]), new Set([1, 0]), undefined, new Map([[0, 1n]]), "null"][number];
}

export function sometimes(every, ...seen) {
  return every > 0 && hash(...seen) % every === 0;
}

const uidOf = ({ anonymous }, node) => (anonymous ? 0 : node.uid);

/** A number that decides what a handler does. */
function decide(recipe, node, ...seen) {
  const known = recipe.knows.map((grant) => (grant === "weights" ? node.weights.toSorted() : node[grant]));
  const roll = hash(
    recipe.seed,
    recipe.blind ? 0 : uidOf(recipe, node),
    node.inDegree,
    node.outDegree,
    known,
    seen,
  );
  // The options may be equal, and a second choice may depend on the first.
  let choice = sometimes(recipe.chooses, roll, "choose") ? node.choose([0, roll % 5]) : 0;
  if (choice === 4) choice += node.choose([0, 1]);
  if (sometimes(recipe.throws, roll, choice, "throw")) throw new Error("planted");
  return hash(roll, choice);
}

function messageOf(recipe, node, roll) {
  const number = hash(roll, "message") % 3;
  return recipe.blind ? { number, uid: uidOf(recipe, node) } : [0, false, ""][number];
}

function heard(recipe, node, message) {
  return recipe.blind && message ? [message.number, Math.sign(message.uid - uidOf(recipe, node))] : message;
}

function start(recipe, node) {
  const roll = decide({ ...recipe, chooses: recipe.chooses * 2, throws: recipe.throws * 2 }, node, "start");
  return { value: oddValue(roll % recipe.values), fuel: recipe.fuel };
}

/** It shows less than the state, so that many states share an output. */
function output(recipe, state) {
  if (sometimes(recipe.throws * 3, recipe.seed, state, "output")) throw new Error("planted");
  return { bit: hash(recipe.seed, state.value) % 2 };
}

/** Edits the state or returns a new one. */
export function change(state, roll, next) {
  if (sometimes(2, roll, "return")) return next;
  Object.assign(state, next);
}

function inRounds(recipe) {
  return {
    start: (node) => start(recipe, node),
    msgs(state, port, node) {
      const roll = hash(recipe.seed, state, recipe.blind ? 0 : [port, uidOf(recipe, node)]);
      if (sometimes(recipe.throws * 3, roll, "throw")) throw new Error("planted");
      if (state.fuel > 0 && roll % 3 > 0) return messageOf(recipe, node, roll);
      return roll % 2 ? null : undefined;
    },
    trans(state, inbox, node) {
      const seen = inbox.map((message) => hash(heard(recipe, node, message)));
      if (state.fuel === 0 && (!recipe.loops || sometimes(2, recipe.seed, state, "rest"))) return;
      const roll = decide(recipe, node, state, recipe.blind ? seen.sort() : seen);
      // Runs that burn fuel at different rates reach one state in different rounds.
      const burnt = (hash(roll, "fuel") % 2) + (recipe.loops ? 0 : 1);
      const fuel = Math.max(0, state.fuel - burnt);
      return change(state, roll, { value: oddValue(roll % recipe.values), fuel });
    },
    output: (state) => output(recipe, state),
  };
}

function underSchedules(recipe) {
  function send(node, roll, count) {
    for (let i = 0; i < count && node.outDegree > 0; i++) {
      const ports = recipe.blind ? Array(node.outDegree).keys() : [hash(roll, i) % node.outDegree];
      for (const port of ports) node.send(port, messageOf(recipe, node, roll + i));
    }
  }
  return {
    start: (node) => start(recipe, node),
    wake(state, node) {
      const roll = decide(recipe, node, state, "wake");
      if (sometimes(recipe.starters, roll, "starts")) send(node, roll, 1 + (roll % recipe.burst));
    },
    receive(state, message, port, node) {
      const roll = decide(recipe, node, state, heard(recipe, node, message), recipe.blind ? 0 : port);
      const count = [0, 0, 1, 1, 1, Math.min(2, recipe.burst)][hash(roll, "count") % 6];
      // Passing one message on leaves the channels no fuller, so it may be free.
      const free = count === 0 || (recipe.loops && count === 1 && (!recipe.blind || node.outDegree === 1));
      if (!free && state.fuel === 0) return;
      send(node, roll, count);
      return change(state, roll, {
        value: oddValue(roll % recipe.values),
        fuel: state.fuel - (free ? 0 : 1),
      });
    },
    output: (state) => output(recipe, state),
  };
}

function asMachine(recipe) {
  const stateOf = (roll, fuel) => ({ value: oddValue(roll % recipe.values), fuel });
  return {
    start: ({ n }) => [0, recipe.chooses].map((i) => stateOf(hash(recipe.seed, n, i), 2 * recipe.fuel)),
    setUpMessages: ({ n }) => hash(recipe.seed, n, "sets up") % 3,
    *next(state, { n, diam }) {
      const roll = hash(recipe.seed, state, n, diam);
      if (sometimes(recipe.throws, roll, "throw")) throw new Error("planted");
      for (let i = 0; i < [0, 1, 2, 2, 3, 3][roll % 6]; i++) {
        const fuel = state.fuel - (hash(roll, i, "fuel") % 2) - (recipe.loops ? 0 : 1);
        if (fuel >= 0) yield [`move ${i}`, stateOf(hash(roll, i), fuel), hash(roll, i, "sends") % 3];
      }
    },
  };
}
