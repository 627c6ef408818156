import { transformSync } from "esbuild";
import { conforms } from "ringleader";
import { expect, test } from "vitest";
import { ROOT } from "../../support/cli.ts";
import { FENCE, read } from "../../support/pages.ts";
import { sized } from "../../support/size.ts";

const [, , PRINTED] = [...read("docs/tutorials/real-code.md").matchAll(FENCE)].find(([, , text]) =>
  text.startsWith("// server.ts"),
);
const MENDED = PRINTED.replace('kind === "vote"', "$& && isCurrent");

function conformanceOf(source) {
  const Server = new Function(
    `${transformSync(source.replace("export ", ""), { loader: "ts" }).code}; return Server`,
  )();
  const implementation = {
    create: (node) => new Server(node),
    apply: (server, { kind, sender, message }) =>
      kind === "receive"
        ? server.receive(sender, message)
        : kind === "action"
          ? server.timeout()
          : server.restart(),
    observe: ({ role, disk }) => ({ role, term: disk.term }),
  };
  return conforms(`${ROOT}examples/raft/spec.ts`, implementation, {
    environment: { unreliable: true },
    ...sized({ maxStates: 1500, runs: 8 }, {}),
  });
}

test("the tutorial's class conforms once it is mended", async () => {
  const { verdict, covered, steps } = await conformanceOf(MENDED);
  expect([verdict, covered]).toEqual(["sampled", steps]);
});

// The last column is how many events at one node are enough to show the slip.
test.each([
  ["counts an old vote", '"vote" && isCurrent', '"vote"', 3],
  ["answers an old request", '"request" && isCurrent', '"request"', 2],
  ["does not save its vote", "await this.save(term, sender);", "", 2],
  ["forgets its vote in a restart", "restart() {", "$& this.disk.votedFor = null;", 3],
  ["keeps its vote in a new term", "this.save(term, null)", "this.save(term, this.disk.votedFor)", 3],
  ["does not step down", /null\);\s+this.role = "follower";/, "null);", 3],
  ["does not count itself", "new Set([this.node.uid])", "new Set()", 2],
  ["counts votes as a follower", ' && this.role === "candidate"', "", 3],
  ["answers everyone", "this.node.sendTo(sender, ", "this.node.broadcast(", 1],
  ["compares terms as text", "term > this.disk.term", "String(term) > String(this.disk.term)", 12],
])("conformance catches a server that %s", async (_, right, wrong, events) => {
  const { verdict, failure, message } = await conformanceOf(MENDED.replace(right, wrong));
  expect(verdict, message).toBe("violated");
  expect(failure.events.length, message).toBeLessThanOrEqual(events);
});
