// A state is stored as text, so an object that plain JavaScript would have in two places comes back as two equal ones.
// That can change a result only if both of these are so of one value, and then it is an error:
// - it is shared: some call gives a result that has such an object twice, or has it from a constant;
// - it is relied on: some call answers differently once its objects are made one.
import { UserError } from "../model/base/errors.ts";
import type { Code } from "./code.ts";
import { hooks } from "./hooks.ts";
import { textOf } from "./sharing.ts";

/** After so many calls, a half of the audit that has had nothing to go with is dropped. */
const FIRST_CALLS = 300;

export function reliesOnIdentity(place: string, userFunction: unknown): UserError {
  return new UserError(
    `${place}its result depends on the identity of an object (as with ===, includes, indexOf or has), but data is ` +
      'copied from step to step. Compare ids or indices, or use equal(a, b) from "ringleader"',
    { userFunction, stack: "" },
  );
}

/** For one automaton and its properties. Either finding may come first. */
export class IdentityAudit {
  /** By the value's text. */
  readonly shared = new Set<string>();
  readonly reliances = new Map<string, UserError>();
  error: UserError | undefined;
  /** Set by a caller that searches again if `hasMissed`. Most code never needs the audit, which can triple its time. */
  mayRelax = false;
  seeksSharing = true;
  seeksReliance = true;
  private hasCompared = false;
  private calls = 0;

  /** It is for a machine, whose results are not encoded anyway. */
  constructor(private readonly isSharingCostly = false) {}

  /** Whether a half that was dropped has turned out to be needed. */
  get hasMissed(): boolean {
    return this.hasCompared && (!this.seeksSharing || (!this.seeksReliance && this.shared.size > 0));
  }

  noteCall(): void {
    if (++this.calls !== FIRST_CALLS || !this.mayRelax) return;
    this.seeksSharing = this.hasCompared || !this.isSharingCostly;
    this.seeksReliance = this.shared.size > 0;
  }

  /** Whether the code may have compared objects since this was last asked. */
  mayHaveCompared({ compares }: Pick<Code, "compares">): boolean {
    if (!hooks.hasComparedObjects && compares !== "silently") return false;
    hooks.hasComparedObjects = hooks.hasComparedStored = false;
    this.hasCompared = true;
    return true;
  }

  /** Takes the objects in one value, each as often as it occurs. */
  noteResult(objects: readonly object[], constants: ReadonlySet<object>, isFrozenShared = false): void {
    const seen = objects.length > 2 && new Set(objects).size < objects.length ? new Set<object>() : undefined;
    for (let i = 0; i < objects.length; i++) {
      const object = objects[i];
      if (seen?.has(object) || constants.has(object) || (isFrozenShared && Object.isFrozen(object)))
        this.noteShared(textOf(object));
      seen?.add(object);
    }
  }

  noteShared(text: string): void {
    this.shared.add(text);
    this.error ??= this.reliances.get(text);
  }

  noteReliance(texts: readonly string[], error: () => UserError): void {
    for (const text of texts) {
      this.reliances.set(text, error());
      if (this.shared.has(text)) this.error ??= this.reliances.get(text);
    }
  }
}
