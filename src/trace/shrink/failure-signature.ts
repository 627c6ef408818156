import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import type { Obligation } from "../../engine/properties/obligation.ts";
import type { Failed } from "../../engine/properties/outcome.ts";
import type { FailingRun, RunFinding } from "../../engine/properties/search-result.ts";
import type { Path } from "../../engine/systems/moves.ts";
import { needsSearch, type PropertyDefinition } from "../../model/check.ts";
import type { Thrown } from "../../usercode/program.ts";

/** The identity of a failure: one property, or one exception from one place. Shrinking must not slip to another. */
export class FailureSignature {
  readonly obligations: readonly Obligation[];
  private readonly identity: string | undefined;
  private readonly trails = new Map<string, string>();

  constructor(
    private readonly compiled: CompiledSpec,
    readonly property: PropertyDefinition | undefined,
    thrown?: Thrown,
  ) {
    this.obligations = property ? compiled.obligationsOf(property) : [];
    this.identity = thrown && this.identify(thrown);
  }

  /** Whether this is the exception sought. If neither a property nor an exception was given, any will do. */
  readonly threw = (thrown: Thrown): boolean =>
    this.property === undefined && (this.identity === undefined || this.identify(thrown) === this.identity);

  readonly is = (finding: RunFinding): finding is RunFinding & Failed<FailingRun> => {
    if (finding.kind !== "failed") return false;
    const { thrown } = finding.evidence;
    return thrown ? this.threw(thrown) : finding.obligation?.property === this.property;
  };

  /** Whether playing this failing run again is enough to see it fail. */
  showsIn({ loopsTo }: Path): boolean {
    return loopsTo === undefined || this.property === undefined || !needsSearch(this.property);
  }

  /** An exception's place is all the user's lines on its stack, so that two callers of one `assert` differ. */
  private identify({ handler, message, stack }: Thrown): string {
    let trail = this.trails.get(stack);
    if (trail === undefined) {
      trail = [...new Set(this.compiled.host.trail(stack))].join(" ");
      this.trails.set(stack, trail);
    }
    // A message may hold uids, so it counts only where there is no stack, and then without its numbers.
    return `${handler} ${trail} ${trail ? message.split(":")[0] : message.replace(/\d+/g, "")}`;
  }
}
