// Where the tests' submissions are. Most of Yo-Yo's are a patch of one file, and are written out when asked for.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { patched } from "../../support/patched.js";

const FOLDER = fileURLToPath(new URL("submissions", import.meta.url));
const WRITTEN = fileURLToPath(new URL("../../../scratch/submissions", import.meta.url));

const RETIRES = 'new Set(values).size === 1 && outs.every((port) => state.links[port] === "cut")';
const RECEIVES = "state.mail[port].push(message);";
const BEGINS_AGAIN = 'begin(state, retires ? "not-leader" : "leader");';

/** What each of Yo-Yo's submissions changes in eager.ts. */
const YOYO = {
  // Keeps a diary of its messages, so that nearly every schedule has states of its own.
  "arrival-order.ts": [
    ["roles: [],", "$& diary: new Map(),"],
    [RECEIVES, "state.diary.set(state.diary.size, port); $&"],
  ],
  // Mixes two iterations: the next one's value is thrown away while this one's votes are due.
  "drops-early-values.ts": [
    [RECEIVES, 'if (state.phase === "up" && typeof message === "number") return; $&'],
  ],
  // Has every comparison the wrong way round.
  "elects-largest.ts": [
    ["queue.shift() < uid", "queue.shift() > uid"],
    ["Math.min(...ins", "Math.max(...ins"],
    ["Math.min(...values)", "Math.max(...values)"],
  ],
  // Retires only from an iteration that it began as a sink with one link.
  "lazy.ts": [[RETIRES, "ins.length === 1 && outs.length === 0"]],
  // A node that retires does not say so.
  "losers-never-decide.ts": [['"not-leader"', '"unknown"']],
  // Leaves the roles out of its output.
  "no-roles.ts": [["({ status, roles }) => ({ status, roles })", "({ status }) => ({ status })"]],
  // Takes having no links left for a win.
  "retired-nodes-lead.ts": [[BEGINS_AGAIN, 'begin(state, "leader");']],
  // Never prunes. Votes tell a source whether any other value was seen, and the last source announces.
  "unpruned.ts": [
    [RECEIVES, 'if (message === "elected") return finish(state, "not-leader", node.send); $&'],
    [
      `retires = ${RETIRES}`,
      "unrivalled = new Set(values).size <= 1 && votes.every((each) => each.unrivalled)",
    ],
    ["retires || values.indexOf(values[i]) < i", "false"],
    ["send(port, { yes, cut });", "send(port, { yes, unrivalled });"],
    [
      BEGINS_AGAIN,
      'begin(state, "leader"); if (unrivalled && ins.length === 0) finish(state, "leader", send);',
    ],
    [
      "function begin",
      `function finish(state, status, send) {
        if (state.phase === "done") return;
        [state.status, state.phase] = [status, "done"];
        for (const port of ports(state, "out")) send(port, "elected");
      }
      $&`,
    ],
  ],
};

export const submissionsTo = (assignment) => [
  ...readdirSync(join(FOLDER, assignment)).filter((file) => file !== "parts"),
  ...(assignment === "yoyo" ? Object.keys(YOYO) : []),
];

/** The file of a submission such as "lcr/announcing.ts". */
export function submissionFile(path) {
  const [assignment, name] = path.split("/");
  if (assignment !== "yoyo" || !(name in YOYO)) return join(FOLDER, path);
  const text = patched(readFileSync(join(FOLDER, "yoyo/eager.ts"), "utf8"), ...YOYO[name]);
  // Two workers may ask for one file at once, so it is put in place whole.
  const [file, part] = [join(WRITTEN, name), join(WRITTEN, `${process.pid}.part`)];
  mkdirSync(WRITTEN, { recursive: true });
  writeFileSync(part, text);
  renameSync(part, file);
  return file;
}
