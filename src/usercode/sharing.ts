// Finds the values for which it matters to a call whether equal objects are one object or several.
import { LimitReached } from "../model/base/errors.ts";
import { isContainer, mapParts, objectsIn } from "../model/value/containers.ts";
import { encode } from "../model/value/encode.ts";

/** Of constants that are all equal, such as several `[]`, so many are tried. */
const MAX_TWINS = 8;

/** Copies data. Within one run, it makes some equal objects one. */
export type Copy = <T>(value: T) => T;

const texts = new WeakMap<object, string>();

/** The same for equal objects, and empty for what is not data. */
export function textOf(object: object): string {
  let text = texts.get(object);
  try {
    text ??= encode(object, "value");
  } catch {
    return "";
  }
  if (Object.isFrozen(object)) texts.set(object, text);
  return text;
}

/** The objects that users' code can reach without being given them. */
export class Constants {
  private byText: Map<string, object[]> | undefined;

  constructor(
    private readonly objects: Iterable<object>,
    private readonly more?: Constants,
  ) {}

  equalTo(text: string): object[] {
    if (this.byText === undefined) {
      this.byText = new Map();
      for (const object of [...this.objects].filter(isContainer)) {
        const twins = this.byText.get(textOf(object)) ?? [];
        if (twins.length < MAX_TWINS) this.byText.set(textOf(object), [...twins, object]);
      }
    }
    return [...(this.byText.get(text) ?? []), ...(this.more?.equalTo(text) ?? [])];
  }
}

export interface Trial {
  /** What the call is given. */
  readonly inputs: readonly unknown[];
  readonly constants: Constants;
  /** Makes the call on copies of the inputs. */
  call(copy: Copy): unknown;
  /** Values that need not be tried. */
  isKnown?(text: string): boolean;
  /** Whether an object must not become this constant, or with none given one with its equals. */
  staysApart?(object: object, constant: object | undefined): boolean;
}

/** The texts of the values whose objects, if they were one or were a constant, would change what the call gives. */
export function valuesReliedOn({ inputs, constants, call, isKnown, staysApart }: Trial): string[] {
  const objects = inputs.flatMap((input) => objectsIn(input));
  const own = new Map(objects.map((object) => [object, textOf(object)]));
  const counts = new Map<string, number>();
  for (const text of objects.map((object) => own.get(object) as string))
    counts.set(text, (counts.get(text) ?? 0) + 1);
  const candidates = [...counts.keys()].filter(
    (text) => ((counts.get(text) as number) > 1 || constants.equalTo(text).length > 0) && !isKnown?.(text),
  );
  if (candidates.length === 0) return [];

  const outcomeWith = (merged: readonly string[], twin: number) => {
    const ones = new Map<string, object>();
    const copy = (value: unknown): unknown => {
      if (!isContainer(value)) return value;
      const text = own.get(value) ?? textOf(value);
      const constant = constants.equalTo(text)[twin];
      if (!merged.includes(text) || staysApart?.(value, constant)) return mapParts(value, copy);
      if (!ones.has(text)) ones.set(text, constant ?? mapParts(value, copy));
      return ones.get(text);
    };
    return outcomeOf(() => call(copy as Copy));
  };
  const expected = outcomeWith([], 0);
  const differs = (merged: readonly string[]) => {
    const twins = Math.max(...merged.map((text) => constants.equalTo(text).length));
    // The last try is with no constant.
    for (let twin = 0; twin <= twins; twin++) if (outcomeWith(merged, twin) !== expected) return true;
    return false;
  };
  if (!differs(candidates)) return [];
  const alone = candidates.filter((text) => differs([text]));
  return alone.length > 0 ? alone : candidates;
}

/** For a call that edits its arguments, which `inputs` makes afresh. */
export function editTrial(
  inputs: () => unknown[],
  call: (inputs: unknown[]) => unknown,
  seesEdits: boolean,
): Omit<Trial, "constants"> {
  const originals = inputs();
  let edited: Set<object> | undefined;
  const findEdited = () => {
    const copies = inputs();
    const [before, after] = [objectsIn(originals), objectsIn(copies)];
    outcomeOf(() => call(copies));
    return new Set(before.filter((object, i) => textOf(object) !== textOf(after[i])));
  };
  return {
    inputs: originals,
    call(copy) {
      edited ??= findEdited();
      return call(originals.map(copy));
    },
    // Two places that hold one object are edited apart, which alone is no reliance. A constant must not be edited.
    staysApart: (object, constant) => (!seesEdits || constant !== undefined) && edited?.has(object) === true,
  };
}

/** For a call that no run may make, so that whatever goes wrong in it is only one more outcome. */
function outcomeOf(call: () => unknown): string {
  try {
    return encode(call(), "result");
  } catch (error) {
    if (error instanceof LimitReached) throw error;
    return "thrown";
  }
}
