// `fuzz` and `run`, which make single runs where `check` searches them all.

import { randomInt } from "node:crypto";
import { Fuzz, fuzzAndMinimize } from "../../check/fuzz.ts";
import type { MinimizeOptions } from "../../check/minimize-story.ts";
import type { SpecResult } from "../../check/results.ts";
import { PLAIN, type Schedule } from "../../engine/runs/scheduler.ts";
import { UserError } from "../../model/base/errors.ts";
import { type Network, Topology } from "../../model/network/network.ts";
import { hasActions, signaturesOf } from "../../model/signature.ts";
import { type DrawingHints, propertiesOf, type Spec } from "../../model/spec.ts";
import { withGraphFile } from "../../platform/graph-file.ts";
import { nodeHost } from "../../platform/node-host.ts";
import { ProgressDisplay, type Screen } from "../../platform/progress.ts";
import { timed } from "../../platform/timeouts.ts";
import type { Story } from "../../trace/story.ts";
import type { CheckOptions } from "./check.ts";
import { type SpecArgument, withTarget } from "./target.ts";

export type SampleOptions = Omit<CheckOptions, "ports" | "redis" | "checkpoint">;

export interface FuzzOptions extends SampleOptions, Omit<MinimizeOptions, "family"> {
  /** By default 100, and on a fixed cluster as many as fit in a fixed number of steps. */
  readonly runs?: number;
  /** A new one by default. The result has it. */
  readonly seed?: number;
  /** False leaves a failure as it was found. */
  readonly minimize?: boolean;
}

export function sample(
  given: SpecArgument,
  options: FuzzOptions,
  progressStream?: Screen,
): Promise<SpecResult> {
  return withTarget(given, options, async (spec) => {
    const { seed = randomInt(2 ** 31) } = options;
    const display = progressStream && new ProgressDisplay(progressStream, spec.name, spec.automaton.kind);
    const onRun = display?.onRun.bind(display);
    const sampling = { ...(await withGraphFile(options)), seed, onRun };
    try {
      return timed(spec, () => fuzzAndMinimize(spec, sampling, nodeHost(options.maxMemory)));
    } finally {
      display?.close();
    }
  });
}

export interface RunOptions extends SampleOptions {
  /** One from `arbitraryNetwork`, in place of `graph`, `ring` or `nodes`. */
  readonly network?: Network;
  /** By default events happen in the order in which they became possible, and `choose` takes the first option. */
  readonly schedule?: Schedule;
  /** An input for each node: in the order of a ring, and otherwise by rising uid. */
  readonly nodeInputs?: readonly unknown[];
  /** For a random schedule, and with `nodes` a random network. */
  readonly seed?: number;
}

export interface RunResult extends SpecResult, DrawingHints, Partial<Pick<Spec, "automaton">> {
  /** Up to the failure, if there is one. */
  readonly story?: Story;
  /** The spec's properties that `properties` left out. */
  readonly unchecked?: readonly string[];
  /** Whether the run reached its end or the horizon. */
  readonly ended?: boolean;
}

export function runOnce(given: SpecArgument, options: RunOptions): Promise<RunResult> {
  return withTarget(given, options, async (spec) => {
    // The plain schedule takes no step that need not happen, so it might show a run in which nothing happens.
    const { automaton } = spec;
    const isOptional =
      automaton.kind === "machine"
        ? hasActions(automaton.handlers) || automaton.handlers.fair !== undefined
        : signaturesOf(automaton).some(({ actions }) => actions.some(({ optional }) => optional));
    const {
      network,
      graph,
      ring,
      nodes,
      maxNodes,
      seed = isOptional && !options.schedule ? 1 : undefined,
    } = options;
    const { schedule = seed === undefined ? PLAIN : undefined } = options;
    if (network !== undefined && !(network instanceof Topology))
      throw new UserError("network must come from arbitraryNetwork()");
    if (
      spec.scope &&
      !spec.scope.cluster &&
      [network, graph, ring, nodes, maxNodes].every((option) => option === undefined)
    ) {
      throw new UserError("a run needs its network: give --graph, --ring, or --nodes for a random one");
    }
    const { nodeInputs, inputs = nodeInputs } = options;
    if (nodeInputs && inputs !== nodeInputs)
      throw new UserError("give only one of --inputs and --node-inputs");
    const sampling = {
      ...(await withGraphFile(options)),
      inputs,
      network,
      runs: 1,
      seed: seed ?? 0,
      schedule,
    };
    const work = timed(spec, () => {
      const made = new Fuzz(spec, sampling, nodeHost(options.maxMemory));
      made.run({ records: true });
      return made;
    });
    const unchecked = propertiesOf(spec)
      .map(({ name }) => name)
      .filter((name) => options.properties?.includes(name) === false);
    const { draw, drawMessage } = spec;
    const result = { ...work.result(), seed, draw, drawMessage, automaton, unchecked, ended: work.ended };
    const failed = result.properties.find(({ verdict }) => verdict === "violated")?.counterexample;
    return { ...result, story: failed?.story ?? (result.verdict === "error" ? undefined : work.story) };
  });
}
