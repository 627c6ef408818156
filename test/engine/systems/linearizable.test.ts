import * as r from "ringleader";
import { expect, test } from "vitest";
import { checked, inEvents, saying } from "../../support/specs.ts";

/** A write of 1 returns, and then a read has these further fields. */
async function judged(read) {
  const automaton = inEvents({
    start: ({ uid }) => (uid === 1 ? [{ call: "write", result: "ok" }] : []),
    wake: (calls, { uid }) => (uid === 1 ? [...calls, { call: "read", ...read }] : calls),
    output: (calls) => calls,
  });
  const register = r.linearizable("a register", {
    start: null,
    operations: ({ output }) => output,
    apply: (value, call) => (call === "read" ? [value, value] : [1, "ok"]),
  });
  return (await checked(automaton, [register], { scope: r.cluster(2) })).properties[0];
}

test("a result that is undefined is an error, and each cure gives a verdict", async () => {
  expect(await judged({ result: undefined })).toMatchObject(saying("error", /Leave result out.*give null/));
  expect(await judged({})).toMatchObject({ verdict: "holds" });
  expect(await judged({ result: null })).toMatchObject({ verdict: "violated" });
  expect(await judged({ result: 1 })).toMatchObject({ verdict: "holds" });
});
