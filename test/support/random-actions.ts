import fc from "fast-check";
import { machine } from "../../src/api/index.ts";
import { copy } from "../naive/data.ts";
import { STRONG } from "../naive/schedules.ts";
import { unwatched } from "./unwatched.ts";

// Random machines, as source code, since what is learned of an action rests on a parse of its code. `s` is the state,
// `i` the item, and `t` the tools.

const start = (values) => ({
  x: values,
  pc: [0, 0],
  box: { a: 0, inner: { b: 1 } },
  rows: [{ v: 0 }, { v: 1 }],
  queue: [],
  bag: new Set(),
  map: new Map(),
  spare: null,
});

/** By what they exercise. Each keeps the state small, and none throws. */
const EDITS = {
  plain: [
    "s.x = (s.x + 1) % 3",
    "s.x = i",
    "s.pc[i] = (s.pc[i] + 1) % 3",
    "s.pc[i] = s.x",
    "s.pc[s.x % 2] = 0",
    "s.x = s.pc[1 - i]",
    "s.box.inner.b = s.pc[i] % 2",
    "s.box.a = 1 - s.box.a",
    "s.rows[i].v = s.box.a",
    "s.x = s.x",
    "s.pc.fill(i)",
  ],
  choose: [
    "s.x = t.choose([0, s.pc[i]])",
    "if (t.choose([true, false])) s.pc[i] = 1; else s.box.a = s.x % 2",
  ],
  moved: [
    "s.rows.reverse()",
    "s.rows[i] = { v: s.x % 2 }",
    "s.box = { ...s.box, a: i }",
    "const [p, q] = s.rows; s.rows = [q, p]; p.v = i",
    "s.spare = s.rows[i]; s.rows[i] = { v: 0 }",
    "s.rows.sort((p, q) => p.v - q.v)",
    "s.spare = structuredClone(s.rows[i])",
  ],
  growing: [
    "if (s.queue.length < 2) s.queue.push(i)",
    "s.x = s.queue.shift() ?? s.x",
    "if (s.pc.length < 3) s.pc.push(s.x % 2)",
    "s.pc.length = 2",
    "s.rows.push(s.rows.shift())",
  ],
  members: [
    "s.bag.add(i)",
    "s.bag.add('m' + s.x % 2)",
    "s.bag.delete(i)",
    "if (s.bag.delete(1 - i)) s.x = 0",
    "s.x = s.bag.size % 3",
    "s.bag.clear()",
  ],
  ordered: [
    "s.bag.add(i)",
    "s.bag.add(1 - i); s.x = [...s.bag][0] === 1 ? 1 : 0",
    "s.bag = new Set([...s.bag].slice(1))",
    "s.map.set(i, s.x % 2)",
    "s.x = [...s.map.keys()][0] ?? 2; s.map.delete(i)",
  ],
  keys: [
    "const { a } = s.box; delete s.box.a; s.box.a = a",
    "s.box.extra = i",
    "delete s.box.extra",
    "s.x = Object.keys(s.box).indexOf('a')",
    "s.box = { inner: s.box.inner, a: s.box.a }",
  ],
  aliases: [
    "s.spare = s.rows[i]",
    "if (s.spare) s.spare.v = 1 - s.spare.v",
    "s.rows[i] = s.rows[1 - i]",
    "s.spare = null",
  ],
};

const TESTS = [
  "s.x !== i",
  "s.x === 2",
  "s.pc[i] < 2",
  "s.pc[i] === 0",
  "s.pc[1 - i] === 1",
  "s.pc.includes(2)",
  "s.pc.length > 2",
  "s.box.a === s.box.inner.b",
  "'extra' in s.box",
  "s.rows[i].v === 1",
  "s.spare?.v === 1",
  "s.queue.at(-1) === i",
  "s.bag.has(i)",
  "s.bag.has('m1')",
  "s.map.get(i) === 1",
];

const condition = fc
  .tuple(fc.constantFrom(...TESTS), fc.constantFrom("&&", "||", "|| !", "&& !"), fc.constantFrom(...TESTS))
  .map(([first, joint, second]) => `${first} ${joint}(${second})`);

export const FEATURES = Object.keys(EDITS);

export const randomActions = fc
  .subarray(FEATURES.slice(1), { minLength: 1, maxLength: 2 })
  .chain((features) => {
    const special = fc.constantFrom(...features.flatMap((feature) => EDITS[feature]));
    const action = fc.record({
      each: fc.constantFrom(
        "[0, 1]",
        "[0, 1]",
        "[0, 1]",
        "[1]",
        "(s) => [0, 1].filter((i) => s.pc[i] !== s.x)",
      ),
      when: fc.oneof(fc.constant("true"), condition, condition),
      edits: fc.array(fc.oneof(special, fc.constantFrom(...EDITS.plain)), { minLength: 1, maxLength: 2 }),
      returns: fc.constantFrom(false, false, false, false, false, true),
      fair: fc.constantFrom("weak", "weak", "strong", "optional"),
    });
    return fc.record({
      features: fc.constant(features),
      actions: fc.array(action, { minLength: 2, maxLength: 4 }),
      conditions: fc.array(condition, { minLength: 4, maxLength: 4 }),
    });
  });

const compiled = (source) => new Function(`"use strict"; return ${source}`)();

/** A predicate's source has no item, so there `i` is 0. */
export const predicateOf = (source) => compiled(`({ state: s }) => { const i = 0; return ${source}; }`);

/** Steps of a process `i` in a row of `N`, as a guard and an edit. Few processes move, so there are few states. */
const ROW_STEPS = [
  ["s.at[i] < 2", "s.at[i]++"],
  ["s.at[i] === 2", "s.at[i] = 0"],
  ["s.at[i] === 1", "s.at[i] = t.choose([0, 1, 2])"],
  ["s.at[i] > 0", "s.on[i] = true"],
  ["s.on[i]", "s.on[i] = false"],
  ["s.at[i] === 0 && s.on[next]", "s.at[i] = 2"],
  ["s.at[next] === 2", "s.at[next] = 1"],
  ["s.at[i] === 2 && s.count < 9", "s.count++; s.at[i] = 0"],
  ["s.count % 3 === 1", "s.on[i] = s.at[next] === 1"],
  ["s.at[i] === 1", "s.sent.add(i)"],
  ["s.sent.has(next)", "s.sent.delete(next); s.at[i] = 0"],
];

/** Machines with more steps than a sleep set has bits, and more processes than a set of waiting groups has. */
export const randomRows = fc.record({
  size: fc.constantFrom(3, 9, 14, 26, 29, 31, 35),
  movers: fc.uniqueArray(fc.nat(34), { minLength: 2, maxLength: 3 }),
  actions: fc.array(
    fc.record({
      step: fc.constantFrom(...ROW_STEPS),
      each: fc.constantFrom("numbers", "numbers", "numbers", "numbers", "records", "function"),
    }),
    { minLength: 2, maxLength: 6 },
  ),
});

export function rowAsActions({ size, movers, actions }) {
  const moving = [...new Set(movers.map((i) => i % size))];
  const all = Array.from({ length: size }, (_, i) => i);
  const lists = {
    numbers: JSON.stringify(all),
    records: JSON.stringify(moving.map((i) => ({ i }))),
    function: `(s) => [${moving}].filter((i) => s.at[i] !== 1 || s.on[i])`,
  };
  const names = `const i = item.i ?? item, next = [${moving}][([${moving}].indexOf(i) + 1) % ${moving.length}];`;
  // A process that does not move may still have a step that changes nothing.
  const sources = actions.map(
    ({ step: [when, edit], each }, number) =>
      `a${number}: { each: ${lists[each]},
        when(s, item) { ${names} return [${moving}].includes(i) ? ${when} : (i + ${number}) % 7 === s.count; },
        run(s, item, t) { ${names} if ([${moving}].includes(i)) { ${edit}; } } }`,
  );
  const start = `{ at: [${all.map(() => 0)}], on: [${all.map(() => false)}], count: 0, sent: new Set() }`;
  const ask = `ask: { each: [${moving}], when: (s, i) => s.at[i] === 0, run(s, i) { s.at[i] = 1; } }`;
  return machine(compiled(`{ start: () => [${start}], actions: { ${sources}, ${ask} } }`));
}

export function asActions({ actions }) {
  const sources = actions.map(({ each, when, edits, returns, fair }, number) => {
    const body = edits.map((edit) => `{ ${edit}; }`).join(" ");
    const run = returns
      ? `(old, i, t) => { const s = structuredClone(old); ${body} return s; }`
      : `(s, i, t) => { ${body} }`;
    const duty = fair === "optional" ? "optional: true" : `fair: "${fair}"`;
    return `a${number}: { each: ${each}, when: (s, i) => ${when}, run: ${run}, ${duty} }`;
  });
  return machine(compiled(`{ start: () => [0, 1].map(${start}), actions: { ${sources} } }`));
}

/** The same machine as `next`, by plain JavaScript. Each outcome edits a copy, in which no object is in two places. */
export function asNext({ handlers }) {
  function* outcomes(action, value, item, picks = []) {
    const [draft, left] = [copy(value), [...picks]];
    let open = 0;
    const choose = (options) => {
      if (left.length === 0) open ||= options.length;
      return options[left.shift() ?? 0];
    };
    const after = action.run(draft, item, { choose }) ?? draft;
    if (open === 0) yield after;
    for (let pick = 0; pick < open; pick++) yield* outcomes(action, value, item, [...picks, pick]);
  }
  function* next(value) {
    for (const [name, action] of Object.entries(handlers.actions))
      for (const item of typeof action.each === "function" ? action.each(value) : action.each)
        if (action.when(value, item))
          for (const after of outcomes(action, value, item)) yield [`${name} ${item}`, copy(after)];
  }
  const fair = (label) => {
    const action = handlers.actions[label.split(" ")[0]];
    return action.optional ? null : (action.fair === "strong" ? STRONG : "") + label;
  };
  return machine({ start: unwatched(handlers.start), next: unwatched(next), fair: unwatched(fair) });
}
