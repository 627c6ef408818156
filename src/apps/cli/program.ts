// The commands and their options. Each command's code loads only when it runs, so that --help is quick.
import { Command, Option } from "commander";
import { VERSION } from "../../platform/manifest.ts";
import * as shared from "./options.ts";

const actions = () => import("./actions.ts");

export const program = new Command("ringleader")
  .version(VERSION)
  .description("Checks distributed algorithms on every small network and every schedule.")
  .exitOverride()
  // A server's URL in the wrong place on the command line would be echoed in an error, password and all.
  .configureOutput({ outputError: (text, write) => write(text.replace(/:\/\/.*@/, "://…@")) })
  .hook("preAction", (_, command) => {
    const { redis, ...others } = command.opts();
    if ([...command.args, ...Object.values(others)].some((word) => /^rediss?:\/\//i.test(String(word))))
      command.error("error: a server's URL goes after --redis");
  });

/** The examples are printed after the command's help, and after a mistake in its arguments. */
function command(usage: string, examples: readonly string[], ...options: (Option | Option[])[]): Command {
  const lines = examples.map((example) => `  ringleader ${example}`);
  const text = ["", examples.length > 1 ? "Examples:" : "Example:", ...lines].join("\n");
  const made = program.command(usage).addHelpText("after", text).showHelpAfterError(text);
  for (const option of options.flat()) made.addOption(option);
  return made;
}

command("list", ["list --json"], shared.json)
  .description("show the bundled specs and assignments")
  .action(async (flags) => (await actions()).list(flags));

command("init <assignment>", ["init lcr"])
  .description("write a starter and a handout for a student")
  .option("--out <folder>", "where to write them (default: here)")
  .action(async (assignment, flags) => (await import("./kit.ts")).init(assignment, flags));

command("kit <assignment>", ["kit lcr --out lcr-kit"])
  .description("write all that students get: starter, handout, types, grader and playground, and no answers")
  .requiredOption("--out <folder>", "a new folder for it")
  .action(async (assignment, flags) => (await import("./kit.ts")).kit(assignment, flags));

command("hand-in <assignment> <file>", ["hand-in lcr my-lcr.ts"])
  .description("write the zip that a student hands in: a file, and those that it imports")
  .option("--out <file>", 'the zip to write (default: "NAME-hand-in.zip")')
  .action(async (assignment, file, flags) => (await import("./kit.ts")).handIn(assignment, file, flags));

command(
  "check [spec...]",
  ["check lcr --automaton my-lcr.ts --max-nodes 5"],
  shared.network,
  shared.property,
  shared.search,
  shared.output,
)
  .description("search every network and schedule in a spec's scope; with no spec, all the bundled ones")
  .option("--keep-going", "decide each property, rather than stop at the first violation")
  .addOption(shared.oneOf("--ports <which>", "port numberings to try (default: sample)", "sample", "all"))
  .addOption(new Option("--watch", "check again whenever a file is saved").conflicts(["redis", "checkpoint"]))
  .action(async (specs, flags, self) =>
    flags.watch
      ? (await import("./watch.ts")).watch(specs, flags)
      : (await actions()).check(specs, shared.scopeFlags(self), shared.changesNoSearch(self)),
  );

command(
  "costs <spec>",
  ["costs opt-floodmax --family graphs --max-nodes 5"],
  shared.network,
  shared.search,
  shared.output,
)
  .description("show messages and rounds by size, with the worst instance")
  .addOption(shared.oneOf("--format <name>", "csv is for a spreadsheet", "table", "csv").conflicts("json"))
  .option("--html <file>", "write the costs as a chart")
  .action(async (spec, _, self) => (await actions()).costs(spec, shared.scopeFlags(self)));

command(
  "fuzz <spec>",
  ["fuzz yoyo --automaton my-yoyo.ts --runs 500 --max-nodes 50"],
  shared.network,
  shared.property,
  shared.randomRuns,
  shared.output,
)
  .description(
    "make random runs on large networks (by default to 100 nodes, or 10 for a machine), and minimize what fails",
  )
  .option(
    "--runs <n>",
    "how many (default: 100, or about ten seconds' worth on a cluster)",
    shared.wholeNumber,
  )
  .option("--seed <n>", "repeat the runs of an earlier report", shared.seedNumber)
  .option("--keep-going", "judge each property, rather than stop at the first violation")
  .option("--no-minimize", "leave a failure as it was found")
  .option("--no-exhaustive", "minimize by cuts alone, with no search of smaller networks")
  .action(async (spec, _, self) => (await actions()).fuzz(spec, shared.scopeFlags(self)));

command(
  "run <spec>",
  ['run yoyo --graph "1-5 2-4 3-4 3-5" --html yoyo.html'],
  shared.network,
  shared.property,
  shared.memory,
  shared.output,
)
  .description("make one run on one network, and print it or draw it")
  .option("--seed <n>", "a random schedule, in place of oldest event first", shared.seedNumber)
  .option("--node-inputs <json>", "each node's input, in ring order or by uid, as [0,1,1]", shared.jsonList)
  .option("--html <file>", "write the run as a page")
  .option("--node <uid>", "print only this node's part in the run")
  .action(async (spec, _, self) => (await actions()).run(spec, shared.scopeFlags(self)));

command(
  "replay <file>",
  ["replay counterexamples/lcr-at-most-one-leader-fddc403a.json --html bug.html"],
  shared.savedCode,
  shared.json,
)
  .description("run a saved counterexample against today's code")
  .option("--html <file>", "write the run as a page")
  .option("--node <uid>", "print only this node's part in the run")
  .addOption(
    shared
      .oneOf("--format <name>", "itf prints the run in Informal Trace Format", "text", "itf")
      .conflicts("json"),
  )
  .action(async (file, flags) => (await actions()).replay(file, flags));

command(
  "minimize <file>",
  ["minimize counterexamples/yoyo-all-decide-0c91f2aa.json"],
  shared.savedCode,
  shared.output,
)
  .description("shrink a saved counterexample, and save the result as a new one")
  .option("--no-exhaustive", "by cuts alone, with no search of smaller networks")
  .action(async (file, flags) => (await actions()).minimize(file, flags));

command(
  "validate <spec> <log...>",
  ["validate spec.ts 1.jsonl 2.jsonl 3.jsonl --restarts 1"],
  shared.network,
  shared.memory,
  shared.json,
)
  .description("say whether some run of the model explains the logs of a real one")
  .option("--max-states <n>", "give up after trying this many states", shared.wholeNumber)
  .action(async (spec, logs, _, self) => (await actions()).validate(spec, logs, shared.scopeFlags(self)));

command("playground", ["playground --out playground.html"])
  .description("write the playground: one page in which to write, check and drive an algorithm")
  .option("--out <file>", "the page to write", "playground.html")
  .option("--open", "open it in your browser")
  .action(async (flags) => (await import("./playground.ts")).playground(flags));

command("explore <spec>", ["explore my-spec.ts", "explore lcr --automaton my-lcr.ts"])
  .description("serve the playground on this machine, for files that you edit elsewhere")
  .addOption(shared.automaton)
  .option("--port <n>", "the port to listen on (default: any free one)", shared.portNumber)
  .action(async (spec, flags) => (await import("./playground.ts")).explore(spec, flags));

command("lower-bound <spec>", ["lower-bound lcr --nodes 16"], shared.json)
  .description("follow the proof that comparison-based ring elections need Ω(n log n) messages, on real runs")
  .option("--nodes <n>", "the size of a highly symmetric ring", shared.wholeNumber)
  .option("--ring <uids>", "a ring of your own: uids in sending order, as 3,1,2")
  .addOption(shared.automaton)
  .action(async (spec, flags) => (await actions()).lowerBound(spec, flags));

command(
  "grade <assignment> [path...]",
  ["grade lcr my-lcr.ts", "grade lcr submissions.zip", "grade lcr --assign main=s02 --drop old"],
  shared.entry,
  shared.json,
)
  .description("grade files, folders and zips in the sandbox")
  .addOption(
    shared.oneOf("--as <layout>", "take each folder or zip as one submission, or as a class", "one", "class"),
  )
  .addOption(shared.workers)
  .option("--out <folder>", 'where reports and feedback are merged in (default: "grades")')
  .option(
    "--roster <file>",
    "a gradebook from Canvas, Moodle, Blackboard or Brightspace, to fill in as upload.csv",
  )
  .option("--column <name>", "the roster's column for the grades, where it has several")
  .option("--groups <file>", "Canvas's export of the group set, where teams hand in")
  .option(
    "--assign <row=whose>",
    "say whose a row is: another row's id, or the roster's ids with commas",
    shared.assigned,
  )
  .option("--drop <row>", "remove a row and its feedback", shared.collect)
  .addOption(
    shared
      .oneOf(
        "--format <platform>",
        "grade one submission, and write only that platform's results.json",
        "gradescope",
        "prairielearn",
      )
      .conflicts(["as", "roster", "column", "groups", "assign", "drop"]),
  )
  .addOption(
    new Option("--watch", "grade again whenever a file is saved").conflicts(["format", "assign", "drop"]),
  )
  .action(async (assignment, paths, flags, self) => {
    if (paths.length === 0 && !(flags.roster ?? flags.assign ?? flags.drop))
      self.error("error: missing required argument 'path'");
    return flags.watch
      ? (await import("./watch.ts")).watchGrade(assignment, paths, flags)
      : (await import("./grade.ts")).grade(assignment, paths, flags);
  });

command("autograder <assignment>", ["autograder lcr"], shared.entry)
  .description("build an autograder zip for Gradescope")
  .option("--out <file>", "the zip to write", "autograder.zip")
  .action(async (assignment, flags) => (await import("./kit.ts")).autograder(assignment, flags));

command("worker [file...]", ["worker --redis redis://localhost:6379 my-spec.ts"])
  .description(
    "do the jobs of `check --redis`, for the bundled specs and the specs and automata in these files",
  )
  .requiredOption("--redis <url>", "the Redis server")
  .option("--workers <n>", "the threads for each sweep (default: all cores)", shared.wholeNumber)
  .option(
    "--max-memory <MB>",
    "stop a search at this much memory (default: half of what there is)",
    shared.wholeNumber,
  )
  .action(async (files, flags) => (await actions()).worker(files, flags));
