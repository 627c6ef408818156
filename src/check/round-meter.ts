import type { PropertyDefinition } from "../model/check.ts";
import { everyNodeStep, isActive } from "../model/properties.ts";

/** Measures the last round that sends a message or changes an output, as a property that always holds. */
export class RoundMeter {
  private last = 0;

  readonly property: PropertyDefinition = everyNodeStep("rounds", (before, after, traffic) => {
    // Reading the network keeps the answer from being reused in the next instance, which would skip this call.
    if (isActive(before, after, traffic) && after.network) this.last = Math.max(this.last, after.round);
    return true;
  });

  /** Also resets it. */
  read(): number {
    const { last } = this;
    this.last = 0;
    return last;
  }
}
