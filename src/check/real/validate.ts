// Whether some run of the model explains a log: a depth-first search for an order of the nodes' lines.
import { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import type { BaseSystem } from "../../engine/systems/automaton-system.ts";
import { ChannelSystem } from "../../engine/systems/channel-system.ts";
import { movesFrom } from "../../engine/systems/moves.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import { counted, grouped } from "../../model/base/words.ts";
import { signaturesOf } from "../../model/signature.ts";
import type { Spec } from "../../model/spec.ts";
import type { Verdict } from "../../model/verdict.ts";
import type { Host } from "../../usercode/host.ts";
import { instancesIn } from "../chunks.ts";
import { describePart, plan, type Selection } from "../plan.ts";
import { ChannelRules } from "./channel-rules.ts";
import { describeEvent, describeOutcome, type Happening, sameValue } from "./happening.ts";
import type { Line } from "./log.ts";
import { POSITIONS, Progress, type Rules, SLOTS, TOTAL } from "./progress.ts";
import { SystemRules } from "./system-rules.ts";

export interface ValidationResult {
  readonly name: string;
  /** `holds` if some run explains the log, and `violated` if none does. */
  readonly verdict: Verdict;
  readonly message: string;
  /** The line at which the run that explains most is stuck, and what its node could have done there. */
  readonly unexplained?: { file: string; line: number; logged: string; possible: string[] };
}

const MOST_SHOWN = 8;

export function validateLines(
  spec: Spec,
  lines: readonly Line[],
  options: Selection & { readonly maxStates?: number },
  host: Host,
): ValidationResult {
  const { maxStates = 2_000_000 + 20 * lines.length } = options;
  const [part] = plan(spec, { ...options, properties: [] });
  if (part.givens.ties)
    throw new UserError("a log names nodes by uid, so validate cannot have repeated uids");
  const compiled = new CompiledSpec({ ...spec, history: undefined }, host, maxStates).unbounded();
  const byNode = new Map(lines.map(({ node }): [typeof node, Line[]] => [node, []]));
  for (const line of lines) byNode.get(line.node)?.push(line);
  let states = 0;
  const onState = () => {
    if (++states % 4096 === 0) host.checkMemory(0);
    if (states > maxStates)
      throw new LimitReached(
        `no answer after ${grouped(maxStates)} states. Log more fields, or raise --max-states`,
      );
  };
  const idlers = signaturesOf(spec.automaton).flatMap(({ actions }) =>
    actions.filter(({ whenIdle }) => whenIdle),
  );
  const needsIdleness = lines.some(
    (line) => line.event === "action" && idlers.some(({ name }) => (line.name ?? name) === name),
  );
  let best: Search | undefined;
  let stranger = lines[0];
  for (const network of instancesIn(part)) {
    const uids = spec.automaton.kind === "machine" ? [...byNode.keys()] : network.uids;
    const missing = [...byNode].find(([uid]) => !uids.includes(uid as number));
    stranger = missing?.[1][0] ?? stranger;
    if (missing) continue;
    const system = compiled.instantiate(network, []).base;
    const own = uids.map((uid) => byNode.get(uid) ?? []);
    const search = explain(system, own, needsIdleness, onState);
    if (search.furthest > (best?.furthest ?? -1)) best = search;
    if (search.furthest === lines.length) break;
  }
  const setting = describePart(part);
  if (best === undefined)
    throw new UserError(`${stranger.file}:${stranger.line}: there is no node ${stranger.node} in ${setting}`);
  const unexplained = best.furthest < lines.length ? best.run(best.furthest).obstacle() : undefined;
  compiled.audit();
  const having = (field: "output" | "sent") =>
    grouped(lines.filter((line) => line[field] !== undefined).length);
  const message = unexplained
    ? `no run explains ${unexplained.file}:${unexplained.line}, on ${setting}`
    : `a run explains ${counted(lines.length, "line")} (${having("output")} with output, ${having("sent")} with sent), on ${setting}`;
  return { name: spec.name, verdict: unexplained ? "violated" : "holds", message, unexplained };
}

/** Gives a finished search, which has explained all the lines only if the model can. */
function explain(
  system: BaseSystem,
  lines: readonly Line[][],
  needsIdleness: boolean,
  onState: () => void,
): Search {
  const goal = lines.reduce((sum, { length }) => sum + length, 0);
  const searchBy = (rulesOn: (progress: Progress) => Rules) =>
    new Search(system, new Progress(lines), rulesOn, onState);
  if (!(system instanceof ChannelSystem))
    return searchBy((progress) => new SystemRules(system, progress)).run(goal);
  const quick = searchBy((progress) => new ChannelRules(system, progress, true));
  const exact = needsIdleness ? searchBy((progress) => new SystemRules(system, progress)) : quick;
  const patience = 20_000 + 1.5 * goal;
  // An unreliable network is idle if its nodes are, so a run that the quick rules find is real. The system's own steps are
  // slow there, since its channels only grow.
  const isSlow = needsIdleness && system.channels.isSet;
  if (isSlow && quick.run(goal, patience).furthest === goal) return quick;
  if (!exact.run(goal, isSlow ? 500 : patience).hasGivenUp) return exact;
  // To reject a long log, the exact search must try every count of faults and every order. Rules that allow more need not.
  const lax = searchBy((progress) => new ChannelRules(system, progress, false)).run(goal);
  return lax.furthest < goal ? lax : exact.run(goal);
}

class Search {
  /** The most lines that one run has explained. */
  furthest = 0;
  hasGivenUp = false;
  private readonly rules: Rules;

  constructor(
    private readonly system: BaseSystem,
    private readonly progress: Progress,
    rulesOn: (progress: Progress) => Rules,
    private readonly onState: () => void,
  ) {
    this.rules = rulesOn(progress);
  }

  /** Stops in the first state in which so many lines are explained, if there is one. */
  run(goal: number, maxStates = Infinity): this {
    const { progress } = this;
    const seen = new Set<string>();
    const stack: { mark: number; moves: Iterator<() => void> }[] = [{ mark: 0, moves: this.starts() }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      progress.undo(top.mark);
      const move = top.moves.next();
      if (move.done) {
        stack.pop();
        continue;
      }
      move.value();
      this.furthest = Math.max(this.furthest, progress.get(TOTAL, 0));
      if (progress.get(TOTAL, 0) >= goal) break;
      if (seen.size === seen.add(progress.key).size) continue;
      this.hasGivenUp = seen.size > maxStates;
      if (this.hasGivenUp) break;
      this.onState();
      stack.push({ mark: progress.mark, moves: this.rules.moves()[Symbol.iterator]() });
    }
    return this;
  }

  /** Of the nodes that are stuck, this blames the first that is not merely waiting for another. */
  obstacle(): ValidationResult["unexplained"] {
    const { progress, rules } = this;
    const next = (node: number) => progress.next(node) as Line;
    const alike = (node: number) => rules.offers(node, { ...next(node), output: undefined, sent: undefined });
    const stuck = progress.unfinished().filter((node) => rules.offers(node, next(node)).length === 0);
    const misreported = stuck.filter((each) => alike(each).length > 0).map(next);
    const node =
      stuck.find((each) => misreported.includes(next(each)) || !this.mayYetArrive(next(each), misreported)) ??
      stuck[0] ??
      progress.unfinished()[0];
    const events = ["recover", "receive", "wake", "action", "round", "step"] as const;
    const offers =
      alike(node).length > 0 ? alike(node) : events.flatMap((event) => rules.offers(node, { event }));
    const who = this.system.nodes ? `node ${next(node).node}` : "the machine";
    const describe = (each: Happening) =>
      [`${who} ${describeEvent(each)}`, describeOutcome(each)].filter(Boolean).join(", ");
    const possible = [...new Set(offers.map(describe))];
    const more = possible.length > MOST_SHOWN ? [`and ${grouped(possible.length - MOST_SHOWN)} more`] : [];
    const { file, line } = next(node);
    return { file, line, logged: describe(next(node)), possible: [...possible.slice(-MOST_SHOWN), ...more] };
  }

  /** Whether a line that is still to be explained may send the message. Those that are `misreported` may send anything. */
  private mayYetArrive({ event, node, sender, message }: Line, misreported: readonly Line[]): boolean {
    const { progress } = this;
    const maySend = (line: Line) =>
      line.node !== node &&
      (sender ?? line.node) === line.node &&
      (!line.sent ||
        misreported.includes(line) ||
        line.sent.some((each) => each.to === node && sameValue(message, each.message)));
    return (
      event === "receive" &&
      progress.lines.some((own, at) => own.slice(progress.get(POSITIONS, at)).some(maySend))
    );
  }

  private *starts(): Generator<() => void> {
    for (const { effect } of movesFrom(this.system, undefined)) {
      if (effect.failure) throw new UserError(`the model's start throws ${effect.failure.thrown.message}`);
      yield () => {
        for (const [slot, value] of effect.state.entries()) this.progress.set(SLOTS, slot, value);
      };
    }
  }
}
