import { Lap } from "../systems/fairness.ts";
import { isMessage } from "../systems/system.ts";
import { Adversary } from "./adversary.ts";
import type { EdgeList } from "./edge-list.ts";
import { type AddEdge, findComponents, ROOT, shortestPath, type Visit } from "./graph-algorithms.ts";

/**
 * The loops among some states that obey the rules of a `Lap`. Those rules are a Streett condition. A strongly connected
 * component that breaks one may still hold a loop that does not, so the edges to blame are deleted and it is split again.
 * `againstChance` keeps only the loops that an adversary can stay on whatever the flips.
 */
export class FairLoops {
  /** 1 for each state that lies on such a loop. */
  readonly passes: Uint8Array;
  private readonly deleted: Uint8Array;
  /** 1 for each state that is still to be decided. */
  private readonly open: Uint8Array;
  private readonly componentOf: Int32Array;
  private readonly adversary: Adversary | undefined;

  constructor(
    private readonly edges: EdgeList,
    kept: (state: number) => boolean,
    private readonly mustBeFair: boolean,
    againstChance = false,
  ) {
    const { size, first } = edges;
    this.passes = new Uint8Array(size);
    this.deleted = new Uint8Array(first[size]);
    this.open = new Uint8Array(size).map((_, state) => Number(kept(state)));
    this.componentOf = new Int32Array(size);
    this.adversary = againstChance ? new Adversary(edges, this.deleted) : undefined;
    const graph = edges.subgraph((edge, source) => this.open[source] === 1 && this.deleted[edge] === 0);
    while (this.open.includes(1)) {
      this.componentOf.fill(ROOT);
      findComponents(graph, (members) => this.open[members[0]] === 1 && this.judge(members));
    }
  }

  /** How many states the loops through `entry` cover. */
  sizeAround(entry: number): number {
    const around = this.edges.subgraph((edge) => this.deleted[edge] === 0);
    const seen = new Set([entry]);
    for (const state of seen) around.edges(state, (target) => seen.add(target));
    return seen.size;
  }

  /**
   * The edges of a loop from `entry`, which goes on to mend its nearest offence until none is left. For its first
   * `thorough` steps it also comes back for the other outcomes of each flip. It `isWhole` if it has left none out.
   */
  from(entry: number, thorough = 0): { loop: number[]; isWhole: boolean } {
    const { edges } = this;
    const { targets, groups, sends } = edges;
    const lap = new Lap(edges.graph.system, this.mustBeFair);
    const mends = (edge: number, group: number) => {
      if (lap.hasTaken(group)) return sends[edge]?.includes(group);
      const isStrong = !isMessage(group) && edges.graph.system.isStrong?.(group);
      return groups[edge] === group || (!isStrong && !edges.groupsEnabledIn(targets[edge]).includes(group));
    };
    const loop: number[] = [];
    const [untried, answered] = [new Set<number>(), new Set<number>()];
    lap.visit(0, edges.groupsEnabledIn(entry));
    for (let at = entry; ; ) {
      const offences = [...lap.offences().keys()];
      const goesBack = untried.size > 0 && loop.length < thorough;
      if (offences.length === 0 && !goesBack && at === entry && loop.length > 0)
        return { loop, isWhole: untried.size === 0 };
      const isGoal = (edge: number) => {
        if (goesBack) return untried.has(edge);
        return offences.length > 0 ? offences.some((group) => mends(edge, group)) : targets[edge] === entry;
      };
      for (const edge of this.nearest(at, isGoal)) {
        for (const other of (!answered.has(edge) && this.adversary?.alternativesTo(at, edge)) || []) {
          if (!answered.has(other)) untried.add(other);
          answered.add(other);
        }
        untried.delete(edge);
        at = targets[edge];
        lap.take(loop.push(edge), groups[edge], sends[edge]);
        lap.visit(loop.length, edges.groupsEnabledIn(at));
      }
    }
  }

  /** Takes a component as one loop through all its edges. It stays open only if that offends, and some edges are not to blame. */
  private judge(members: readonly number[]): void {
    const { edges, deleted, componentOf } = this;
    const { first, targets, groups, sends } = edges;
    /** Deletes the members' edges that fail a test, and says whether any is left. */
    const keep = (test: (edge: number, source: number) => boolean) => {
      let isLeft = false;
      for (const state of members) {
        for (let edge = first[state]; edge < first[state + 1]; edge++) {
          if (deleted[edge] === 0 && test(edge, state)) isLeft = true;
          else deleted[edge] ||= 1;
        }
      }
      return isLeft;
    };
    for (const state of members) componentOf[state] = members[0];
    if (keep((edge) => componentOf[targets[edge]] === members[0])) {
      if (this.adversary?.confine(members)) return;
      const lap = new Lap(edges.graph.system, this.mustBeFair);
      for (const [time, state] of members.entries()) {
        lap.visit(time, edges.groupsEnabledIn(state));
        for (let edge = first[state]; edge < first[state + 1]; edge++)
          if (deleted[edge] === 0) lap.take(time, groups[edge], sends[edge]);
      }
      const offences = lap.offences();
      const offends = (group: number) => offences.has(group);
      const starved = [...offences.keys()].filter((group) => !isMessage(group));
      const isBlameless = (edge: number, source: number) =>
        !offends(groups[edge]) &&
        !sends[edge]?.some(offends) &&
        !starved.some((group) => edges.groupsEnabledIn(source).includes(group));
      if (offences.size === 0) for (const state of members) this.passes[state] = 1;
      else if (keep(isBlameless)) return;
    }
    for (const state of members) this.open[state] = 0;
  }

  /** The edges of a shortest way to a goal inside the component, which always has one. */
  private nearest(from: number, isGoal: (edge: number) => boolean): number[] {
    const inside = this.edges.subgraph((edge) => this.deleted[edge] === 0);
    const seen = new Set([from]);
    const onward = (state: number, add: AddEdge) =>
      inside.edges(state === ROOT ? from : state, (target, edge) => {
        if (!seen.has(target) || isGoal(edge)) add(target, edge);
        seen.add(target);
      });
    return (shortestPath(inside.host, onward, (_, edge) => isGoal(edge)) as Visit[]).map(
      ({ label }) => label,
    );
  }
}
