import { Lap } from "../systems/fairness.ts";
import { isMessage } from "../systems/system.ts";
import type { EdgeList } from "./edge-list.ts";
import { type AddEdge, findComponents, ROOT, shortestPath, type Visit } from "./graph-algorithms.ts";

/**
 * The loops among some states that obey the rules of a `Lap`. Those rules are a Streett condition. A strongly connected
 * component that breaks one may still hold a loop that does not, so the edges to blame are deleted and it is split again.
 */
export class FairLoops {
  /** 1 for each state that lies on such a loop. */
  readonly passes: Uint8Array;
  private readonly deleted: Uint8Array;
  /** 1 for each state that is still to be decided. */
  private readonly open: Uint8Array;
  private readonly componentOf: Int32Array;

  constructor(
    private readonly edges: EdgeList,
    kept: (state: number) => boolean,
    private readonly mustBeFair: boolean,
  ) {
    const { size, first } = edges;
    this.passes = new Uint8Array(size);
    this.deleted = new Uint8Array(first[size]);
    this.open = new Uint8Array(size).map((_, state) => Number(kept(state)));
    this.componentOf = new Int32Array(size);
    const graph = edges.subgraph((edge, source) => this.open[source] === 1 && this.deleted[edge] === 0);
    while (this.open.includes(1)) {
      this.componentOf.fill(ROOT);
      findComponents(graph, (members) => this.open[members[0]] === 1 && this.judge(members));
    }
  }

  /** The edges of a loop from `entry`, which goes on to mend its nearest offence until none is left. */
  from(entry: number): number[] {
    const { edges } = this;
    const { targets, groups, sends } = edges;
    const lap = new Lap(edges.graph.system, this.mustBeFair);
    const mends = (edge: number, group: number) => {
      if (lap.hasTaken(group)) return sends[edge]?.includes(group);
      const isStrong = !isMessage(group) && edges.graph.system.isStrong?.(group);
      return groups[edge] === group || (!isStrong && !edges.groupsEnabledIn(targets[edge]).includes(group));
    };
    const loop: number[] = [];
    lap.visit(0, edges.groupsEnabledIn(entry));
    for (let at = entry; ; ) {
      const offences = [...lap.offences().keys()];
      if (offences.length === 0 && at === entry && loop.length > 0) return loop;
      const isGoal = (edge: number) =>
        offences.length > 0 ? offences.some((group) => mends(edge, group)) : targets[edge] === entry;
      for (const edge of this.nearest(at, isGoal)) {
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
          else deleted[edge] = 1;
        }
      }
      return isLeft;
    };
    for (const state of members) componentOf[state] = members[0];
    if (keep((edge) => componentOf[targets[edge]] === members[0])) {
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
