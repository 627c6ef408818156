import { LimitReached } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { CompiledSpec, InstanceModel } from "../properties/compiled-spec.ts";
import type { Observer } from "../properties/evaluator.ts";
import { undecidedAtCut, undecidedOutside } from "../properties/horizon.ts";
import { isViolation, type Obligation } from "../properties/obligation.ts";
import { failureOn, type RunFinding, type SearchResult } from "../properties/search-result.ts";
import type { Move } from "../systems/moves.ts";
import { BreadthFirst } from "./breadth-first.ts";
import { type Components, findComponents } from "./graph-algorithms.ts";
import { shortestLasso } from "./lasso.ts";
import { decideLiveness } from "./liveness.ts";
import { diveForOverrun, shortestOverrun } from "./overrun.ts";
import { movesAlong, pathTo, ShortestRuns } from "./paths.ts";
import type { StateGraph } from "./state-graph.ts";
import { firstTrapped } from "./traps.ts";

/** A search that may never end looks for cycles and overruns at this many states, and at each fourfold. */
const FIRST_LOOK = 20_000;
/** Random runs are made only from this many states. A smaller search is over soon, and gives a shortest run. */
const PROBES_FROM = 300_000;
/** And from this many transitions built. The first runs cost a tenth of a second, as V8 compiles the search again. */
const PROBES_FROM_TRANSITIONS = 2_000_000;
/** They take one step for so many states of the search. */
const STATES_A_PROBE_STEP = 200;
const NO_CYCLES = new Int32Array(0);
const VISITS_AFTER_A_DIVE = 300_000;

export interface PassOptions {
  /** Whether a violation leaves the other properties to be decided. */
  readonly keepGoing: boolean;
  readonly measuresCosts: boolean;
  /** How it differs from the plain search, for the display of progress: "up to symmetry". */
  readonly purpose?: string;
  /** For a timed search with no horizon, which a cycle would keep going for ever. */
  readonly maxRounds?: number;
  /** In place of the compiled spec's. */
  readonly maxStates?: number;
  /** Where only some exceptions are of interest. The others end their runs unreported. */
  readonly isWanted?: (thrown: Thrown) => boolean;
  /** In place of the compiled spec's evaluator. */
  readonly observer?: Observer;
  /** Is told the number of states while the search goes on, and may throw to abandon it. */
  readonly afterLayer?: (states: number) => void;
  /** Makes random runs of about so many steps in all, and gives their failures. They reach deeper than a search. */
  readonly probe?: (obligations: readonly Obligation[], steps: number) => RunFinding[];
}

/** One search of one instance, with what must be worked out from the whole graph: cycles and message counts. */
export class Pass {
  readonly search: BreadthFirst;
  private readonly findings: RunFinding[] = [];
  private readonly observer: Observer;
  private readonly liveness: Obligation[];
  private readonly terminations: Obligation[];
  /** The checks of end states, which say nothing of a run that can no longer end. */
  private readonly needEnds: Obligation[];
  private bounds: InstanceModel["messageBounds"];
  private mostSent = 0;
  private limit: string | undefined;
  private known: Components | undefined;

  constructor(
    private readonly compiled: CompiledSpec,
    private readonly graph: StateGraph,
    private readonly model: InstanceModel,
    private readonly options: PassOptions,
  ) {
    // On an unreliable network not every cycle is a run, so there `terminates` is decided as liveness is.
    const isLive = ({ check }: Obligation) =>
      check.kind === "liveness" || (check.kind === "terminates" && model.system.fairLoss !== undefined);
    this.liveness = model.obligations.filter(isLive);
    this.terminations = model.obligations.filter((each) => each.check.kind === "terminates" && !isLive(each));
    // A horizon cuts every run that does not end, and the cut is judged.
    this.needEnds = model.obligations.filter(
      ({ check }) =>
        model.horizon === Infinity &&
        check.kind === "predicate" &&
        check.when === "end" &&
        !check.ignoresCuts,
    );
    this.bounds = model.messageBounds;
    this.observer = options.observer ?? compiled.evaluator;
    this.observer.open(model.base, model.obligations, model.monitors, true);
    this.observer.findings.push(...model.errors);
    this.search = new BreadthFirst(graph, model.system, this.observer, {
      maxStates: options.maxStates ?? compiled.maxStates,
      maxDepth: options.maxRounds ?? model.horizon,
      isWanted: this.isWanted,
      cutIsEnd: options.maxRounds === undefined,
      countsMessages: options.measuresCosts || this.bounds.length > 0,
      judgesEnds:
        model.monitors.length > 0 ||
        model.obligations.some(({ check }) => check.kind === "predicate" && check.when === "end"),
      seeksTraps: this.needEnds.length > 0,
    });
  }

  run(): SearchResult {
    const { search, graph } = this;
    graph.host.onSearch?.(this.options.purpose);
    this.untilLimit(() => this.explore());
    graph.listener = undefined;
    if (this.limit) this.untilLimit(() => this.lookForEarlyFailures(true));
    else if (search.finished) this.untilLimit(() => this.conclude());
    this.findings.push(...new ShortestRuns(this.observer, search, this.model).findings(this.isWanted));
    return {
      findings: this.findings,
      states: Math.min(graph.size - search.outside, this.options.maxStates ?? this.compiled.maxStates),
      transitions: search.transitions,
      layers: search.layers,
      complete: search.finished && this.limit === undefined,
      halted: !this.options.keepGoing && this.findings.some(isViolation),
      limit: this.limit,
      cut: search.cut && this.options.maxRounds === undefined,
      leftWithin: search.outside > 0,
      mostSent: Math.max(this.mostSent, search.mostSent),
    };
  }

  /** Once the search is complete: for each state, a positive number if it lies on a cycle. */
  cycles(): Int32Array {
    return this.search.graded ? NO_CYCLES : this.components().cycleOf;
  }

  private components(): Components {
    this.known ??= findComponents(this.graph.upTo(this.search.expanded));
    return this.known;
  }

  private get isWanted(): (thrown: Thrown) => boolean {
    return this.options.isWanted ?? (() => true);
  }

  private untilLimit(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.limit ??= error.message;
    }
  }

  private explore(): void {
    const { search, graph } = this;
    for (let nextLook = FIRST_LOOK; !search.finished && !this.settled(); ) {
      search.nextLayer();
      if (!search.finished) this.options.afterLayer?.(graph.size);
      this.checkMessageBounds(search.mostSent);
      if (graph.size < nextLook || search.finished) continue;
      nextLook = graph.size * 4;
      this.lookForEarlyFailures(false);
    }
  }

  /** Whether there is no reason to search on. */
  private settled(): boolean {
    const { search } = this;
    const threw = search.exceptionAt !== undefined;
    if (search.findings.length === 0 && this.findings.length === 0 && !threw) return false;
    const found = [...search.findings, ...this.findings];
    if ((threw || found.some(isViolation)) && !this.options.keepGoing) return true;
    // A failure outranks an error in another check of the same property, so those are searched on.
    return this.model.obligations.every((each) =>
      found.some(({ kind, obligation }) =>
        kind === "failed"
          ? obligation?.property === each.property
          : kind !== "reached" && obligation === each,
      ),
    );
  }

  /** What can be found without the whole graph. */
  private lookForEarlyFailures(last: boolean): void {
    this.compiled.host.checkInterrupt();
    for (const { obligation, bound } of this.bounds) {
      const moves = diveForOverrun(this.model.system, bound, this.model.horizon);
      if (moves === undefined) continue;
      let shortest: Move[] | undefined;
      try {
        shortest = this.overrun(bound, VISITS_AFTER_A_DIVE);
      } catch (error) {
        if (!(error instanceof LimitReached)) throw error;
      }
      this.noteOverrun(obligation, shortest ?? moves, shortest !== undefined);
    }
    this.refuteLiveness();
    if (this.terminations.length > 0 && !this.search.graded)
      this.noteLasso(findComponents(this.graph.upTo(this.search.expanded)).cycleOf, last);
    const built = this.search.transitions - this.search.leftOut;
    if (last || (this.graph.size >= PROBES_FROM && built >= PROBES_FROM_TRANSITIONS)) this.probe();
  }

  private probe(): void {
    const { model, options, graph } = this;
    if (options.probe === undefined || this.settled()) return;
    const found = [...this.search.findings, ...this.findings];
    const open = model.obligations.filter((each) => !found.some(({ obligation }) => obligation === each));
    const reads = model.obligations.map((each) => each.reads);
    this.findings.push(...options.probe(open, Math.max(graph.size, PROBES_FROM) / STATES_A_PROBE_STEP));
    // The runs have used the same evaluator.
    const monitors = model.monitors.filter(({ obligation }) => open.includes(obligation));
    this.observer.open(model.base, open, monitors, true);
    for (const [place, obligation] of model.obligations.entries()) obligation.reads = reads[place];
  }

  private conclude(): void {
    const { search, model, options } = this;
    // Under a horizon, an ungraded graph has paths longer than any run. A timed search counts those messages.
    const counts = (options.measuresCosts || this.bounds.length > 0) && model.horizon === Infinity;
    if (!search.graded && (counts || this.terminations.length > 0)) {
      const { cycleOf, heaviest } = this.components();
      if (this.terminations.length > 0) this.noteLasso(cycleOf, true);
      if (counts) this.checkMessageBounds(search.sentAtStart + heaviest);
    }
    this.refuteLiveness();
    for (const obligation of model.obligations) {
      const message = this.whyUnknown(obligation);
      if (message) this.findings.push({ kind: "unknown", obligation, message });
    }
    if (search.firstBackward < Infinity && this.known?.hasCycle !== false) this.noteTrap();
  }

  private noteTrap(): void {
    const { search, graph } = this;
    const found = [...search.findings, ...this.findings];
    const open = this.needEnds.filter((each) => !found.some(({ obligation }) => obligation === each));
    const trapped = open.length > 0 ? firstTrapped(search) : undefined;
    if (trapped === undefined) return;
    const toTrap = { network: graph.system.network, moves: movesAlong(graph, pathTo(search, trapped)) };
    const message = "a run comes to a state from which no end can be reached";
    for (const obligation of open) this.findings.push({ kind: "unknown", obligation, message, toTrap });
  }

  private refuteLiveness(): void {
    const open = this.liveness.filter((each) => !this.findings.some(({ obligation }) => obligation === each));
    if (open.length > 0) this.findings.push(...decideLiveness(open, this.model, this.search));
  }

  private whyUnknown({ check }: Obligation): string | undefined {
    const { cut, ends, outside } = this.search;
    const { maxRounds } = this.options;
    if (cut && maxRounds !== undefined) {
      return `it reads the round, and a run never ends. It holds through round ${grouped(maxRounds)}; give a horizon`;
    }
    const reason = outside > 0 && undecidedOutside(check);
    if (reason) return reason;
    if (cut) return undecidedAtCut(check, this.model.base.network, this.model.horizon);
    if (ends === 0 && check.kind === "predicate" && check.when === "end") return "no run ends";
    return undefined;
  }

  /** Finds the runs behind the bounds that `sent` exceeds. */
  private checkMessageBounds(sent: number): void {
    this.mostSent = Math.max(this.mostSent, sent);
    for (const { obligation, bound } of this.bounds) {
      if (sent <= bound || (this.model.horizon < Infinity && !this.search.graded)) continue;
      this.noteOverrun(obligation, this.overrun(bound, Infinity) as Move[], true);
    }
  }

  private overrun(bound: number, maxVisits: number): Move[] | undefined {
    const { system, horizon } = this.model;
    return shortestOverrun(system, bound, { maxDepth: horizon, maxVisits }, this.compiled.host);
  }

  private noteOverrun(obligation: Obligation, moves: Move[], shortest: boolean): void {
    this.bounds = this.bounds.filter((entry) => entry.obligation !== obligation);
    this.findings.push(failureOn(this.model.system.network, obligation, moves, shortest));
  }

  private noteLasso(cycleOf: Int32Array, last: boolean): void {
    const { search } = this;
    const lasso = shortestLasso(search, cycleOf);
    // A shorter one may yet close in the layers to come.
    const certain = lasso !== undefined && (search.finished || lasso.length <= search.depth + 1);
    if (lasso === undefined || lasso.length > this.model.horizon || !(certain || last)) return;
    const stem = pathTo(search, lasso.entry);
    const moves = movesAlong(this.graph, [...stem, ...lasso.loop]);
    for (const obligation of this.terminations.splice(0)) {
      this.findings.push(
        failureOn(this.model.system.network, obligation, moves, lasso.shortest && certain, stem.length - 1),
      );
    }
  }
}
