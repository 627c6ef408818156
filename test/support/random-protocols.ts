import fc from "fast-check";
import { asynchronous, roles, synchronous } from "../../src/api/index.ts";
import { hash } from "./hash.ts";
import { change, listingKeys, sometimes } from "./random-automata.ts";
import { operate } from "./random-operations.ts";
import { unwatched } from "./unwatched.ts";

// Automata that know their neighbours. They use uids only as names: they reply, remember senders, and pass names on.
// So the nodes of one role are interchangeable, unless the recipe plants an `asymmetry`.

const oneOf = fc.constantFrom;

const action = fc.record({
  optional: oneOf(false, false, true),
  whenIdle: oneOf(false, false, true),
  guarded: oneOf(true, true, true, false),
});

const ASYMMETRIES = [
  "one node",
  "one step",
  "one step",
  "one sender",
  "order of uids",
  "first neighbour",
  "start",
];

export function randomProtocol(kind, fixed = {}) {
  return fc
    .record({
      seed: fc.nat(1e6),
      values: oneOf(2, 2, 3),
      fuel: oneOf(1, 1, 2),
      loops: fc.boolean(),
      chooses: oneOf(0, 0, 4),
      throws: oneOf(0, 0, 0, 0, 0, 0, 0, 40),
      // How a node keeps the senders that it has heard from.
      names: oneOf("none", "none", "last", "sorted", "set", "record", "bits", "ports"),
      asymmetry: fc.oneof(fc.constant(undefined), oneOf(...ASYMMETRIES)),
      operations: fc.constant(0),
      // For the first role and the second.
      wakes: fc.tuple(fc.boolean(), fc.boolean()),
      recovers: oneOf([true, true], [true, true], [true, false]),
      actions: fc.array(action, { maxLength: 2 }),
    })
    .map((recipe) => ({ kind, ...recipe, ...fixed }));
}

/** About one message in `refuses` waits. With "one refusal", one node accepts some that the others do not, or the reverse. */
export function refusingProtocol(fixed = {}) {
  const extras = oneOf({}, {}, { asymmetry: undefined }, { asymmetry: "one refusal" });
  return fc
    .tuple(randomProtocol("asynchronous", fixed), oneOf(2, 3, 5), extras)
    .map(([recipe, refuses, extra]) => ({ ...recipe, refuses, ...extra }));
}

/** The recipe's `roles`, if it has any, are a list of names. */
export function buildProtocol(recipe) {
  const [define, handlersOf] =
    recipe.kind === "synchronous" ? [synchronous, inRounds] : [asynchronous, underSchedules];
  function member(place) {
    const handlers = hidden(handlersOf({ ...recipe, seed: recipe.seed + place }, place));
    return define(recipe.seed % 2 ? listingKeys(handlers) : handlers);
  }
  if (recipe.roles === undefined) return member(0);
  return roles(Object.fromEntries(recipe.roles.map((role, place) => [role, member(place)])));
}

/** Watching their variables would take longer than searches this small. */
function hidden(value) {
  if (typeof value === "function") return unwatched(value);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, hidden(each)]));
}

const NAMES = {
  none: { empty: () => null, has: () => false, add: () => null },
  last: { empty: () => null, has: (last, uid) => last === uid, add: (_, uid) => uid },
  sorted: {
    empty: () => [],
    has: (list, uid) => list.includes(uid),
    add: (list, uid) => [...new Set([...list, uid])].sort((a, b) => a - b),
  },
  set: { empty: () => new Set(), has: (set, uid) => set.has(uid), add: (set, uid) => new Set([...set, uid]) },
  record: {
    empty: () => ({}),
    has: (record, uid) => uid in record,
    add: (record, uid) => ({ ...record, [uid]: true }),
  },
  bits: {
    empty: () => 0,
    has: (bits, uid) => (bits & (1 << uid)) > 0,
    add: (bits, uid) => bits | (1 << uid),
  },
  ports: {
    empty: ({ senders }) => senders.map(() => false),
    has: (flags, uid, { senders }) => flags[senders.indexOf(uid)] === true,
    add: (flags, uid, { senders }) => flags.map((flag, port) => flag || senders[port] === uid),
  },
};

const remembered = ({ names }, { heard }, node, uids) =>
  uids.filter((uid) => NAMES[names].has(heard, uid, node));

/** What a node can tell of its state without telling one name from another. */
const summary = (recipe, state, node) => [
  state.value,
  state.fuel,
  state.operations,
  remembered(recipe, state, node, node.senders).length,
  recipe.roles && [node.role, node.members(node.role).length],
];

/** The same, of a message. */
function heard(recipe, state, node, { number, about }, sender) {
  const { asymmetry, seed, names } = recipe;
  const planted =
    (asymmetry === "one sender" && sender === 1 + (seed % 3)) ||
    (asymmetry === "order of uids" && sender < node.uid);
  return [
    number,
    about === node.uid,
    sender === node.uid,
    NAMES[names].has(state.heard, sender, node),
    planted,
  ];
}

function decide(recipe, node, ...seen) {
  let roll = hash(recipe.seed, seen);
  // Only some steps differ, so that the node may look like the others for a while.
  const every = { "one node": 3, "one step": 12 }[recipe.asymmetry] ?? 0;
  if (node.uid === 1 + (recipe.seed % 3) && sometimes(every, roll, "odd")) roll++;
  const choice = sometimes(recipe.chooses, roll, "choose") ? node.choose([0, 1]) : 0;
  if (sometimes(recipe.throws, roll, choice, "throw")) throw new Error("planted");
  return hash(roll, choice);
}

function common(recipe) {
  return {
    start(node) {
      const planted = recipe.asymmetry === "start" && node.uid === 2;
      const roll = decide({ ...recipe, throws: 0 }, node, "start") + Number(planted);
      const operations = sometimes(4, roll, "begun") ? operate([], recipe.operations, roll) : [];
      return {
        value: roll % recipe.values,
        fuel: recipe.fuel,
        heard: NAMES[recipe.names].empty(node),
        operations,
      };
    },
    output: ({ value }) => ({ bit: value % 2 }),
  };
}

function next(recipe, state, node, roll, burnt, senders = []) {
  const noted = senders.reduce((names, uid) => NAMES[recipe.names].add(names, uid, node), state.heard);
  const operations = operate(state.operations, recipe.operations, roll);
  const value = hash(roll, "value") % recipe.values;
  return change(state, roll, { value, fuel: Math.max(0, state.fuel - burnt), heard: noted, operations });
}

function forget(recipe, state, node, roll) {
  if (sometimes(4, roll, "durable")) return;
  return change(state, roll, {
    ...state,
    value: roll % recipe.values,
    heard: NAMES[recipe.names].empty(node),
  });
}

function messageOf(recipe, roll, about) {
  return { number: hash(roll, "message") % 2, ...(recipe.names === "last" && { about }) };
}

function inRounds(recipe, place) {
  return {
    ...common(recipe),
    msgs(state, port, node) {
      const to = node.neighbours[port];
      const planted = recipe.asymmetry === "first neighbour" && port === 0;
      const known = remembered(recipe, state, node, [to]).length;
      const roll = hash(recipe.seed, summary(recipe, state, node), known, planted);
      return state.fuel > 0 && roll % 3 > 0 ? messageOf(recipe, roll, state.heard) : null;
    },
    trans(state, inbox, node) {
      const senders = node.senders.filter((_, port) => inbox[port] !== null);
      const seen = inbox.flatMap((each, port) =>
        each ? hash(heard(recipe, state, node, each, node.senders[port])) : [],
      );
      const before = summary(recipe, state, node);
      // A node that has no fuel left may still be stirred by a message.
      const stirred = (seen.length > 0 || recipe.loops) && sometimes(2, recipe.seed, before, seen.sort());
      if (state.fuel === 0 && !stirred) return;
      const roll = decide(recipe, node, before, seen.sort());
      const burnt = recipe.loops ? hash(roll, "fuel") % 2 : 1;
      return next(
        recipe,
        state,
        node,
        roll,
        burnt,
        recipe.names === "last" && senders.length > 1 ? [] : senders,
      );
    },
    ...(recipe.recovers[place] && {
      recover: (state, node) =>
        forget(recipe, state, node, decide(recipe, node, summary(recipe, state, node))),
    }),
  };
}

function underSchedules(recipe, place) {
  const reaches = (node, uid) => uid === node.uid || node.neighbours.includes(uid);

  function send(state, node, roll, sender = node.uid) {
    const message = messageOf(recipe, roll, sender);
    const { neighbours, uid } = node;
    const one = () => (recipe.asymmetry === "first neighbour" ? neighbours[0] : node.choose(neighbours));
    const some = () => (neighbours.length > 0 ? [one()] : []);
    const recipients = [
      undefined,
      undefined,
      () => [uid],
      () => (sender === uid ? some() : [sender]),
      () => (sender === uid ? some() : [sender]).flatMap((each) => [each, each]),
      () => (recipe.roles ? node.members(recipe.roles[roll % 2]) : some()),
      () => neighbours.filter((each) => !remembered(recipe, state, node, neighbours).includes(each)),
    ][hash(roll, "to") % 7];
    if (recipients === undefined) return node.broadcast(message);
    const all = recipients().filter((each) => reaches(node, each));
    for (const [at, each] of all.entries())
      node.sendTo(each, all.indexOf(each) < at ? { ...message, number: 2 } : message);
  }

  /** Sending costs fuel, so that the channels stay finite. Those of an unreliable network always are. */
  function act(state, node, name) {
    const roll = decide(recipe, node, name, summary(recipe, state, node));
    if (state.fuel === 0 && recipe.unreliable && recipe.loops && roll % 4 > 0) send(state, node, roll);
    if (state.fuel === 0)
      return recipe.loops && roll % 3 > 0 ? next(recipe, state, node, roll, 0) : undefined;
    if (roll % 4 > 0) send(state, node, roll);
    return next(recipe, state, node, roll, 1);
  }

  const actionOf = ({ guarded, ...flags }, name) => ({
    ...flags,
    ...(!flags.optional && {
      fair: [undefined, undefined, "strong", "weak"][hash(recipe.seed, name, "fair") % 4],
    }),
    ...(guarded && {
      when: (state, node) =>
        state.fuel > 0
          ? !sometimes(4, recipe.seed, name, state.value)
          : recipe.loops && sometimes(3, recipe.seed, name, summary(recipe, state, node)),
    }),
    run: (state, node) => act(state, node, name),
  });

  return {
    ...common(recipe),
    ...((recipe.wakes[place] || (place === 0 && recipe.actions.length === 0)) && {
      wake: (state, node) => act(state, node, "wake"),
    }),
    actions: Object.fromEntries(
      recipe.actions.slice(place).map((each, at) => [`act${at}`, actionOf(each, `act${at}`)]),
    ),
    ...(recipe.refuses > 0 && {
      accepts(state, message, node) {
        // A message that is refused is not dead, so most stale ones are let in.
        if (recipe.isStale?.(state, message) && message.number !== recipe.seed % 3) return true;
        const seen = [summary(recipe, state, node), heard(recipe, state, node, message, node.sender)];
        const planted = recipe.asymmetry === "one refusal" && node.uid === 1 + (recipe.seed % 3);
        const roll = hash(recipe.seed, "accepts", seen);
        if (sometimes(recipe.throws, roll, "throw")) throw new Error("planted");
        return !sometimes(recipe.refuses, roll, "waits") !== (planted && sometimes(3, roll, "odd"));
      },
    }),
    receive(state, message, port, node) {
      const { sender } = node;
      if (sender !== (node.senders[port] ?? node.uid)) throw new Error("the port is not the sender's");
      if (recipe.isStale?.(state, message)) return;
      const roll = decide(
        recipe,
        node,
        summary(recipe, state, node),
        heard(recipe, state, node, message, sender),
      );
      if (roll % 4 === 0) return;
      const burns = roll % 4 === 1 && state.fuel > 0;
      if (burns) send(state, node, roll, sender);
      // A reply leaves the channels no fuller, unless it answers a lie.
      else if (recipe.loops && roll % 4 === 2 && message.number < 2 && !recipe.lied && reaches(node, sender))
        node.sendTo(sender, messageOf(recipe, roll, message.about));
      return next(recipe, state, node, roll, Number(burns), [sender]);
    },
    ...(recipe.recovers[place] && {
      recover(state, node) {
        const roll = decide(recipe, node, "recover", summary(recipe, state, node));
        if (sometimes(2, roll, "greets")) send(state, node, roll);
        return forget(recipe, state, node, roll);
      },
    }),
  };
}
