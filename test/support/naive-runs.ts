// Random runs of the naive checker, and its answer to whether some run explains a log.
import fc from "fast-check";
import { Random } from "../../src/model/base/random.ts";
import { keyOf } from "../naive/data.ts";
import { withSelfChannels } from "../naive/networks.ts";
import { THROWN } from "../naive/process.ts";
import { systemOf } from "../naive/systems.ts";
import { buildProtocolSpec } from "./random-protocol-specs.ts";

const oneOf = fc.constantFrom;
const MAX_STATES = 400;

export const CLUSTERS = oneOf(2, 2, 2, 3, { a: 1, b: 1 }, { a: 1, b: 2 }).map((cluster) => ({ cluster }));

/** A spec with no claims of its own, and the naive checker's system for it. */
export function buildCase({ automaton, place, environment, seed }) {
  const { spec, model, networks } = buildProtocolSpec({ automaton, place, environment, properties: [] });
  const wiring = automaton.kind === "synchronous" ? networks[0] : withSelfChannels(networks[0]);
  return { spec, wiring, system: systemOf(model, networks[0]), random: new Random(seed) };
}

/** The log's lines for one of the naive checker's steps. `sent` is what went out, which a crash may have cut short. */
export function linesOf({ moves, to }, { uids, channels }) {
  return moves.map(({ index, event, action, received, sent }) => {
    const incoming = channels.filter((each) => each.to === index);
    const at = (port) => received.find((each) => each.port === port)?.message ?? null;
    const [first] = event === "receive" ? received : [];
    return {
      node: uids[index],
      event: event === "trans" ? "round" : event,
      ...(action && { name: action }),
      ...(first && {
        sender: uids[incoming.find(({ inPort }) => inPort === first.port).from],
        message: first.message,
      }),
      ...(event === "trans" && { inbox: incoming.map((_, port) => at(port)) }),
      output: to.locals[index].output,
      sent: sent.map(({ port, message }) => ({
        to: uids[channels.find(({ from, outPort }) => from === index && outPort === port).to],
        message,
      })),
    };
  });
}

/** The start and the steps of a run. Steps that no node takes, and crashes, are made rarer, so that they come late too. */
export function randomRun({ system, random }, length) {
  const any = (items) => items[random.below(items.length)];
  const start = any(system.starts());
  const steps = [];
  for (let state = start; steps.length < length; state = steps.at(-1).to) {
    const all = system.next(state).filter(({ to }) => to !== THROWN);
    const usual = all.filter(({ to, moves }) => moves.length > 0 && to.crashes === state.crashes);
    if (all.length === 0) break;
    steps.push(any(usual.length > 0 && random.below(4) > 0 ? usual : all));
  }
  return { start, steps };
}

/** Tries every run, in every order. It gives no answer where that would take long. */
export function isExplained({ system, wiring }, log) {
  const seen = new Set();
  function goesOn(state, left) {
    if (left.length === 0) return true;
    const isDownTooSoon = ({ crashed }, index) =>
      crashed && (left.find(({ node }) => node === wiring.uids[index])?.event ?? "recover") !== "recover";
    if (seen.size > MAX_STATES || state.locals.some(isDownTooSoon)) return false;
    const key = keyOf([state, left.map((line) => log.indexOf(line))]);
    if (seen.has(key)) return false;
    seen.add(key);
    const steps = system.next(state).filter(({ to }) => to !== THROWN);
    return steps.some((step) => {
      let rest = left;
      for (const line of linesOf(step, wiring)) {
        const next = rest.find(({ node }) => node === line.node);
        if (!next || Object.keys(next).some((field) => keyOf(next[field]) !== keyOf(line[field])))
          return false;
        rest = rest.filter((each) => each !== next);
      }
      return goesOn(step.to, rest);
    });
  }
  return system.starts().some((start) => goesOn(start, log)) || (seen.size > MAX_STATES ? undefined : false);
}
