// `npm run bench` runs every part, and `npm run bench -- unreduced sweeps` only those.
import { cpus } from "node:os";
import { cluster } from "./cluster.js";
import { consensus, undying } from "./consensus.js";
import { deep } from "./deep-bugs.js";
import { distinct, fuzzing } from "./fuzzing.js";
import { grading } from "./grading.js";
import { machines } from "./machines.js";
import { playground } from "./playground.js";
import { defaults, faults, protocols } from "./protocols.js";
import { regrading } from "./regrading.js";
import { memory, reduced, sweeps, threads, unreduced } from "./search.js";
import { shrinking } from "./shrinking.js";

const PARTS = {
  unreduced,
  reduced,
  protocols,
  machines,
  consensus,
  undying,
  faults,
  defaults,
  sweeps,
  threads,
  memory,
  fuzzing,
  deep,
  distinct,
  shrinking,
  grading,
  regrading,
  playground,
  cluster,
};

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part "${unknown}". There are: ${Object.keys(PARTS).join(", ")}`);

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of wanted.length > 0 ? wanted : Object.keys(PARTS)) await PARTS[name]();
