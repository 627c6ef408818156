import fc from "fast-check";
import { original as before, Immer } from "immer";
import { everyNodeAtEnd } from "ringleader";
import { expect, test } from "vitest";
import { encode } from "../../src/model/value/encode.ts";
import { NativeProgram } from "../../src/usercode/native-program.ts";
import { checked, inEvents, inRounds } from "../support/specs.ts";

const KNOWLEDGE = { uid: 1, inDegree: 1, outDegree: 1 };

const ON_COPIES = { mayEditCopy: true, compares: "never", constants: new Set(), rebindings: new Map() };

test("edits of a plain copy come to what immer's produce gives", () => {
  const edits = [
    (s, k) => s.list.push({ k }),
    (s) => s.list.shift(),
    (s) => s.list.reverse(),
    (s, k) => s.list.splice(k, 1, s.best),
    (s, k) => Object.assign(s.list, { [k]: { k } }),
    (s, k) => Object.assign(s, { best: s.list[k] ?? s.best }),
    (s) => s.best.k++,
    (s, k) => s.set.add(k),
    (s, k) => s.set.delete(k),
  ];
  const start = () => ({ list: [{ k: 7 }, { k: 8 }], best: { k: 0 }, set: new Set([1]) });
  const immer = new Immer({ autoFreeze: false });
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(edits.length - 1), fc.nat(2)), { maxLength: 6 }), (steps) => {
      const trans = (s) => {
        for (const [edit, k] of steps) if (k <= s.list.length) edits[edit](s, k);
      };
      const call = { handler: "trans", state: encode(start(), "state"), inbox: [null] };
      const [{ value }] = new NativeProgram(inRounds({ trans }), ON_COPIES).run(KNOWLEDGE, call);
      expect(value).toBe(encode(immer.produce(start(), trans), "state"));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a call that is made again on a draft sends and chooses once", () => {
  const automaton = inEvents({
    wake(s, { send, choose }) {
      const pick = choose([1, 2]);
      send(0, pick);
      s.list[pick] = 0;
    },
  });
  const outcomes = new NativeProgram(automaton, ON_COPIES).run(KNOWLEDGE, {
    handler: "wake",
    state: '{"list":[]}',
  });
  expect(outcomes).toEqual([
    { value: '{"list":{"#sparse":[2,[[1,0]]]}}', sends: [[0, "1"]], choices: ["1"], oneIn: 2 },
    { value: '{"list":{"#sparse":[3,[[2,0]]]}}', sends: [[0, "2"]], choices: ["2"], oneIn: 2 },
  ]);
});

test("code that uses immer under another name gets a draft", async () => {
  const earlier = before;
  const automaton = inRounds({
    start: () => ({ now: 0, was: 0 }),
    trans(s) {
      if (s.now > 0) return;
      s.now = 1;
      s.was = earlier(s).now - 1;
    },
  });
  const result = await checked(automaton, [everyNodeAtEnd("saw", ({ state }) => state.was === -1)]);
  expect(result.verdict).toBe("holds");
});
