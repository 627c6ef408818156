import { sameNumbers } from "../../../model/base/arrays.ts";
import { InternalError } from "../../../model/base/errors.ts";
import type { BaseSystem } from "../../systems/automaton-system.ts";
import { ChannelSystem } from "../../systems/channel-system.ts";
import { type Move, type MoveResult, movesFrom, type Path, type Played, play } from "../../systems/moves.ts";
import { PrunedSystem, type Pruner } from "./pruned-system.ts";

/** A loop that has not closed after so many laps has dead messages piling up behind one that is never received. */
const MAX_LAPS = 8;

/**
 * Turns a path through pruned states into a real run, by putting back the *silent* steps that pruning stands for:
 * receipts of dead messages, and on an unreliable network the steps that only send. With `drains`, no dead message is
 * left to receive at its end. It gives nothing for a loop that does not close.
 */
export function realRun(real: BaseSystem, pruner: Pruner, path: Path, drains: boolean): Path | undefined {
  const pruned = new PrunedSystem(real, pruner);
  const { isSet } = ChannelSystem.under(real).channels;
  const replay = (system: BaseSystem, from: Int32Array, { event, picks }: Move) =>
    play(system, from.slice(), event, (key) => picks?.get(key) ?? 0).effect;
  const [start] = path.moves;
  const run: Played[] = [{ move: start, effect: replay(real, new Int32Array(real.slots), start) }];
  let { state } = run[0].effect;
  let stored = replay(pruned, new Int32Array(real.slots), start).state;

  function take(isWanted: (played: Played) => boolean): boolean {
    const played = [...movesFrom(real, state)].find(isWanted);
    if (played === undefined) return false;
    run.push(played);
    state = played.effect.state;
    return true;
  }

  // A silent step only shortens a queue, or only adds to a set, so there cannot be an endless row of them.
  const isSilent = ({ effect }: Played) =>
    !effect.failure &&
    (isSet || effect.messages === 0) &&
    !sameNumbers(effect.state, state) &&
    pruner.areAlike(effect.state, stored);

  function follow(move: Move): void {
    const wanted = replay(pruned, stored, move);
    const isLike = ({ effect }: Played) =>
      takesSameStep(effect, wanted) && pruner.areAlike(effect.state, wanted.state);
    while (!take(isLike))
      if (!take(isSilent)) throw new InternalError("no real run follows a search without dead messages");
    stored = wanted.state;
  }

  function drain(): void {
    while (take(isSilent));
  }

  const stemEnd = (path.loopsTo ?? path.moves.length - 1) + 1;
  for (const move of path.moves.slice(1, stemEnd)) follow(move);
  if (isSet) return { ...path, moves: withoutUnusedSends(real, run) };
  if (drains) drain();
  if (path.loopsTo === undefined) return { ...path, moves: run.map(({ move }) => move) };
  const lapStarts = new Map<string, number>();
  while (!lapStarts.has(state.join())) {
    if (lapStarts.size === MAX_LAPS) return undefined;
    lapStarts.set(state.join(), run.length - 1);
    for (const move of path.moves.slice(stemEnd)) {
      follow(move);
      drain();
    }
  }
  return { ...path, moves: run.map(({ move }) => move), loopsTo: lapStarts.get(state.join()) };
}

/** Most silent steps on an unreliable network send what the run never receives. They are left out, and the rest played again. */
function withoutUnusedSends(real: BaseSystem, [start, ...run]: readonly Played[]): Move[] {
  const { wires } = ChannelSystem.under(real);
  const needed = new Set<string>();
  const kept = run.toReversed().filter(({ effect: { steps, failure } }, place) => {
    const { node, step } = failure ?? steps[0] ?? {};
    if (node === undefined || step === undefined) return true;
    const used = step.sent.filter(({ port, message }) =>
      needed.delete(`${wires.outgoing[node][port]} ${message}`),
    );
    if (step.before === step.after && used.length === 0 && place > 0) return false;
    for (const { port, message } of step.received) needed.add(`${wires.incoming[node][port]} ${message}`);
    return true;
  });
  let { state } = start.effect;
  const again = kept.reverse().map(({ effect: wanted }) => {
    const played = [...movesFrom(real, state)].find(
      ({ effect }) =>
        takesSameStep(effect, wanted) &&
        sameNumbers(effect.state.subarray(0, wires.n), wanted.state.subarray(0, wires.n)),
    ) as Played;
    state = played.effect.state;
    return played.move;
  });
  return [start.move, ...again];
}

function takesSameStep(one: MoveResult, other: MoveResult): boolean {
  return one.steps[0]?.step === other.steps[0]?.step && one.failure?.step === other.failure?.step;
}
