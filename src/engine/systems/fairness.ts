import { isMessage, type System, UNFAIR } from "./system.ts";

/** The last time that each thing happened to a group. */
class Times {
  enabled = -1;
  /** Where its last unbroken stretch of being enabled began. */
  enabledFrom = -1;
  taken = -1;
  sent = -1;
}

/**
 * The one statement of which loops a run may go round for ever. It is told of states and steps, each with a time. In a loop:
 *
 * - a group that is enabled throughout is taken, and a strong one is taken if it is ever enabled;
 * - a message that is received is also sent, since it is duplicated only finitely often;
 * - a message that is sent is also received, unless its receiver is at some point unable to take it.
 *
 * For `terminates`, which counts unfair runs too, only the second rule applies.
 */
export class Lap {
  private readonly groups = new Map<number, Times>();
  private now = -1;

  constructor(
    private readonly system: Pick<System, "isStrong">,
    private readonly mustBeFair = true,
  ) {}

  /** The loop comes to a state in which these groups are enabled. */
  visit(time: number, enabled: Iterable<number>): void {
    for (const group of enabled) {
      const times = this.timesOf(group);
      if (times.enabled < 0 || times.enabled < this.now) times.enabledFrom = time;
      times.enabled = time;
    }
    this.now = time;
  }

  take(time: number, group: number, sent: readonly number[] = []): void {
    this.timesOf(group).taken = time;
    for (const message of sent) this.timesOf(message).sent = time;
  }

  /** The groups for which the loop after time `start` breaks a rule, each with the last time that it is to blame for. */
  offences(start = -1): Map<number, number> {
    const offences = new Map<number, number>();
    for (const [group, times] of this.groups) {
      const time = group === UNFAIR ? -1 : this.lastOffence(group, times, start);
      if (time > start) offences.set(group, time);
    }
    return offences;
  }

  /** Whether the loop has received this message. An offence is then that it never sends it. */
  hasTaken(group: number): boolean {
    return this.timesOf(group).taken >= 0;
  }

  private lastOffence(group: number, { enabled, enabledFrom, taken, sent }: Times, start: number): number {
    if (taken > start) return isMessage(group) && sent <= start ? taken : -1;
    if (!this.mustBeFair) return -1;
    const isThroughout = enabled === this.now && enabledFrom <= start + 1;
    if (isMessage(group)) return isThroughout ? sent : -1;
    return isThroughout || this.system.isStrong?.(group) ? enabled : -1;
  }

  private timesOf(group: number): Times {
    if (!this.groups.has(group)) this.groups.set(group, new Times());
    return this.groups.get(group) as Times;
  }
}
