import { sameNumbers } from "../../../model/base/arrays.ts";
import { InternalError } from "../../../model/base/errors.ts";
import type { BaseSystem } from "../../systems/automaton-system.ts";
import { ChannelSystem } from "../../systems/channel-system.ts";
import { type Move, movesFrom, type Path, type Played, play } from "../../systems/moves.ts";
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
  const moves = [path.moves[0]];
  let { state } = replay(real, new Int32Array(real.slots), moves[0]);
  let stored = replay(pruned, new Int32Array(real.slots), moves[0]).state;

  function take(isWanted: (played: Played) => boolean): boolean {
    const played = [...movesFrom(real, state)].find(isWanted);
    if (played === undefined) return false;
    moves.push(played.move);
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
      effect.steps[0]?.step === wanted.steps[0]?.step &&
      effect.failure?.step === wanted.failure?.step &&
      pruner.areAlike(effect.state, wanted.state);
    while (!take(isLike))
      if (!take(isSilent)) throw new InternalError("no real run follows a search without dead messages");
    stored = wanted.state;
  }

  function drain(): void {
    while (!isSet && take(isSilent));
  }

  const stemEnd = (path.loopsTo ?? path.moves.length - 1) + 1;
  for (const move of path.moves.slice(1, stemEnd)) follow(move);
  if (drains) drain();
  if (path.loopsTo === undefined) return { ...path, moves };
  const lapStarts = new Map<string, number>();
  while (!lapStarts.has(state.join())) {
    if (lapStarts.size === MAX_LAPS) return undefined;
    lapStarts.set(state.join(), moves.length - 1);
    for (const move of path.moves.slice(stemEnd)) {
      follow(move);
      drain();
    }
  }
  return { ...path, moves, loopsTo: lapStarts.get(state.join()) };
}
