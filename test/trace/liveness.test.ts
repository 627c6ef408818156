import {
  almostSurely,
  alwaysReachable,
  check,
  eventuallyAlways,
  minimize,
  replay,
  rings,
  spec,
} from "ringleader";
import { expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { foundIn } from "../support/saved.ts";
import { inEvents } from "../support/specs.ts";

/** Tokens go round for ever. A node is done once it has had one, unless it is `stubborn`. */
const tokens = (form, stubborn) =>
  spec({
    name: "tokens",
    scope: rings({ maxNodes: 3 }),
    automaton: inEvents({
      start: () => false,
      wake: (_, { send }) => send(0, "token"),
      receive(_, message, __, { send }) {
        send(0, message);
        return !stubborn;
      },
    }),
    properties: [form("all done", ({ outputs }) => outputs.every(Boolean))],
  });

test.for([almostSurely, alwaysReachable, eventuallyAlways])(
  "a lasso against %o replays, shrinks, and can be fixed",
  async (form) => {
    const broken = tokens(form, true);
    const { file, story } = foundIn(await check(broken, { ring: "1,2,3", out: folderWith() }));
    expect(story.loopsTo).toBe(3);
    expect(await replay(file, { spec: broken })).toMatchObject({ status: "fails" });
    // One node wakes, and passes its own token to itself.
    expect(foundIn(await minimize(file, { spec: broken }))).toMatchObject({ nodes: 1, steps: 2 });
    expect(await replay(file, { spec: tokens(form, false) })).toMatchObject({ status: "fixed" });
  },
);
