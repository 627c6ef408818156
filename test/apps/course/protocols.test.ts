import { join } from "node:path";
import { grade } from "ringleader";
import { expect, test } from "vitest";
import { folderWith } from "../../support/cli.ts";

const automaton = ({
  guard = "",
  recover = "recover(state) { state.asked = false; },",
  grant = "!state.granted",
} = {}) => `
import { asynchronous, roles } from "ringleader";
const client = asynchronous({
  start: () => ({ asked: false, holds: false }),
  actions: { ask: { ${guard} when: ({ asked }) => !asked, run(state, node) { state.asked = true; node.sendTo(node.members("server")[0], "ask"); } } },
  receive(state) { state.holds = true; },
  ${recover}
  output: ({ holds }) => holds,
});
const server = asynchronous({
  start: () => ({ granted: false }),
  receive(state, _message, _port, node) { if (${grant}) node.sendTo(node.sender, "yours"); state.granted = true; },
  recover() {},
  output: () => false,
});
export default roles({ client, server });`;

const ASSIGNMENT = `
import { assignment, atMostOne, cluster, spec } from "ringleader";
import automaton from "./reference.ts";
export default assignment({ spec: spec({ name: "lock", automaton, scope: cluster({ client: 2, server: 1 }),
  environment: { crashes: 1, restarts: 1 }, properties: [atMostOne("one holder", ({ output }) => output)] }) });`;

test("roles, actions and restarts are graded, and a submission may assume no more than the assignment", async () => {
  const folder = folderWith({
    "lock.ts": ASSIGNMENT,
    "reference.ts": automaton(),
    "class/a-right.ts": automaton(),
    "class/b-grants-twice.ts": automaton({ grant: "true" }),
    "class/c-waits-for-idleness.ts": automaton({ guard: "whenIdle: true," }),
    "class/d-never-restarts.ts": automaton({ recover: "" }),
    "class/e-strongly-fair.ts": automaton({ guard: 'fair: "strong",' }),
  });
  const { submissions } = await grade(join(folder, "lock.ts"), [join(folder, "class")], { workers: 1 });
  expect(submissions).toMatchObject([
    { status: "passed", score: 1, flagged: false },
    { status: "failed", score: 0 },
    { status: "invalid", message: expect.stringContaining('"ask" has whenIdle') },
    { status: "invalid", message: expect.stringContaining('"client" needs a recover') },
    { status: "invalid", message: expect.stringContaining('"ask" has fair: "strong"') },
  ]);
});
