import fc from "fast-check";
import { instantiate } from "ringleader/runtime";
import { expect, test } from "vitest";
import { keyOf } from "../naive/data.ts";
import { forRandom } from "../support/differential.ts";
import { buildCase, CLUSTERS, linesOf, randomRun } from "../support/naive-runs.ts";
import { refusingProtocol } from "../support/random-protocols.ts";

const cases = fc.record({
  automaton: refusingProtocol({ throws: 0, fuel: 3 }),
  place: CLUSTERS,
  environment: fc.constant({ crashes: 2, restarts: 2 }),
  seed: fc.nat(),
});

/** Enough draws to meet every outcome of a call, which has at most four. */
const DRAWS = 60;

test("in each state of a run, a real node can do just what the naive checker says", async () => {
  const seen = new Set();
  const features = [
    "wake",
    "receive",
    "action",
    "recover",
    "waits",
    "to itself",
    "choice",
    "roles",
    "idle",
    "optional",
  ];
  const agrees = (recipe) => {
    const made = buildCase(recipe);
    const { spec, wiring, system, random } = made;
    const { uids, roles } = wiring;
    const { start, steps } = randomRun(made, 10);
    if (roles) seen.add("roles");
    for (const state of [start, ...steps.map(({ to }) => to)]) {
      const whole = system.next({ ...state, crashes: Infinity });
      for (const [index, local] of state.locals.entries()) {
        const [uid, role] = [uids[index], roles?.[index]];
        const { actions } = role ? spec.automaton.handlers[role] : spec.automaton.handlers;
        const restore = (more) =>
          instantiate(spec.automaton, {
            ...{
              uid,
              role,
              neighbours: uids.filter((each) => each !== uid),
              state: local.state,
              asleep: !local.awake,
            },
            members: (wanted) => uids.filter((_, at) => roles[at] === wanted),
            random: () => random.below(2 ** 30) / 2 ** 30,
            send() {},
            ...more,
          });
        const expectOutcomes = (act, possible) => {
          const expected = new Set(
            possible.map((step) => keyOf([step.to.locals[index].state, linesOf(step, wiring)])),
          );
          const actual = new Set();
          for (let draw = 0; draw < 2 || (draw < DRAWS && actual.size < expected.size); draw++) {
            const [lines, sent] = [[], []];
            const node = restore({
              log: (line) => lines.push(line),
              send: (to, message) => sent.push({ to, message }),
            });
            act(node);
            expect(lines.flatMap((line) => line.sent)).toEqual(sent);
            for (const line of lines)
              line.sent.sort((a, b) => (a.to === uid) - (b.to === uid) || a.to - b.to);
            if (lines.length > 0) actual.add(keyOf([node.state, lines]));
            if (sent.some(({ to }) => to === uid)) seen.add("to itself");
          }
          expect(actual).toEqual(expected);
          seen.add(possible[0]?.moves[0].event ?? "waits");
          if (expected.size > 1) seen.add("choice");
        };
        const stepsOf = (...what) =>
          whole.filter((step) => keyOf(step.what.slice(0, what.length)) === keyOf(what));
        if (stepsOf("restart", index).length > 0)
          expectOutcomes((node) => node.recover(), stepsOf("restart", index));
        if (local.crashed) continue;
        expectOutcomes((node) => node.wake(), stepsOf("wake", index));
        for (const [place, { from, to, inPort }] of wiring.channels.entries()) {
          const [message] = state.queues[place];
          if (to === index && message)
            expectOutcomes((node) => node.receive(uids[from], message), stepsOf("receive", index, inPort));
        }
        // With the other nodes down and the channels empty, only this node can keep the network from being idle.
        const locals = state.locals.map((each) => (each === local ? each : { ...each, crashed: true }));
        const alone = system.next({ ...state, locals, queues: state.queues.map(() => []) });
        const names = alone.filter(({ what }) => what[0] === "action").map(({ what }) => what[2]);
        expect(new Set(restore().enabled())).toEqual(new Set(names));
        for (const name of new Set(stepsOf("action", index).map(({ what }) => what[2]))) {
          expectOutcomes((node) => node.fire(name), stepsOf("action", index, name));
          if (actions[name].whenIdle) seen.add("idle");
          if (actions[name].optional) seen.add("optional");
        }
      }
    }
  };
  await forRandom(cases, 30, agrees, { seen, features, always: features });
});
