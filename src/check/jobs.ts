import { predicatesOf } from "../model/check.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import type { Host } from "../usercode/host.ts";
import { withTraps } from "../usercode/traps.ts";
import { ChunkRunner, type Effort, type SweepOptions } from "./chunk-runner.ts";
import { type Chunk, instancesOf, type Ports } from "./chunks.ts";
import { type Part, plan, type Selection } from "./plan.ts";
import { type ChunkResult, changesCourse } from "./tally.ts";

/** Consecutive chunks of one size. The instances are made where the job runs. */
export interface Job extends Effort {
  /** The index of a part in the spec's plan. */
  readonly part: number;
  readonly chunks: readonly Chunk[];
  /** The properties still to be decided. */
  readonly open: readonly string[];
}

export interface JobResult {
  /** One result for each chunk, up to and including the first that settles a property or stops the sweep. */
  readonly chunks: ChunkResult[];
  readonly seconds: number;
}

export function portsOf({ costs, ports = "sample" }: SweepOptions): Ports {
  return costs ? "none" : ports;
}

export function selectionOf(options: Selection & SweepOptions): Selection {
  return options.costs ? { ...options, properties: [] } : options;
}

/** Runs the jobs of one sweep, in whichever thread it lives. */
export class JobRunner {
  private readonly parts: readonly Part[];
  private readonly runner: ChunkRunner;

  constructor(
    spec: Spec,
    private readonly options: Selection & SweepOptions,
    host: Host,
  ) {
    this.parts = plan(spec, selectionOf(options)).map((part) => sweptAs(spec, part, options, host));
    this.runner = new ChunkRunner(spec, { ...options, findsWitnesses: !options.costs }, host);
  }

  run({ part: place, chunks, open, ...effort }: Job): JobResult {
    const results: ChunkResult[] = [];
    const startedAt = performance.now();
    const part = this.parts[place];
    const { runner } = this;
    const extraUids = (nodes: number) => runner.extraUids(part, nodes);
    withTraps(() => {
      for (const chunk of chunks) {
        const instances = instancesOf(part, chunk, portsOf(this.options), extraUids);
        const result = runner.run(part, instances, open, effort);
        const isLast = changesCourse(result) || results.length === chunks.length - 1;
        results.push(isLast ? runner.audited(result) : result);
        if (isLast) break;
      }
    });
    return { chunks: results, seconds: (performance.now() - startedAt) / 1000 };
  }
}

/** The part as a sweep goes through it. */
export function sweptAs(spec: Spec, part: Part, { reduction }: SweepOptions, host: Host): Part {
  return { ...part, ignoresNames: reduction !== false && !namesMatter(spec, part, host) };
}

/**
 * Whether anything can tell one naming of a part's nodes from another. Anonymous nodes cannot, but the spec's own
 * functions see uids. Those are harmless only if they list no keys and name no member that has uids.
 */
function namesMatter(spec: Spec, { givens }: Part, host: Host): boolean {
  if (givens.environment?.uids !== "anonymous") return true;
  const checks = propertiesOf(spec).flatMap(({ checks }) => checks);
  const inductions = checks.some(({ kind }) => kind === "induction");
  const bounds = checks.flatMap((check) => {
    if (check.kind === "predicate") return [check.from, check.lastRound];
    return check.kind === "messages" ? [check.bound] : [];
  });
  const { horizon, within, until, lies, history } = spec;
  const predicates = propertiesOf(spec).flatMap(predicatesOf);
  const code = host.codeOf([...predicates, ...bounds, horizon, within, until, lies, history?.record]);
  return inductions || !code.mayIgnoreOrder || [...code.words].some((word) => /uid|wiring/i.test(word));
}
