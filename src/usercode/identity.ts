// A node's state and a message keep their aliases: see `aliases.ts`. Elsewhere, what plain JavaScript would have as one
// object reaches users' code as two equal ones: a constant and its stored copy, or two parts of a machine's state or of
// an output. That can change a result only if both of these are so of one value, and then it is an error:
// - it is shared: some call gives a result that has such an object twice, or has it from a constant;
// - it is relied on: some call answers differently once its objects are made one.
import { range } from "../model/base/arrays.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import { hasRepeats } from "../model/value/aliases.ts";
import { isContainer, mapParts, objectsIn } from "../model/value/containers.ts";
import { encode } from "../model/value/encode.ts";
import type { Code } from "./code.ts";
import { hooks } from "./hooks.ts";

/** After so many calls, the audit may leave out what has had nothing to go with. */
const FIRST_CALLS = 300;
/** Of objects or constants that are all equal, such as several `[]`, so many are told apart. */
const MAX_TWINS = 12;
const THROWN = "thrown";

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
  /** The values that were not tried, since they were not shared at the time. */
  private readonly untried = new Set<string>();
  private isUntriedShared = false;

  /** A machine's states keep no aliases. They are not encoded either, so a look for what they share has a cost. */
  constructor(readonly isForMachine = false) {}

  /** Whether something that was left out has turned out to be needed. */
  get hasMissed(): boolean {
    const missesReliance = this.isUntriedShared || (!this.seeksReliance && this.shared.size > 0);
    return this.hasCompared && (!this.seeksSharing || missesReliance);
  }

  noteCall(): void {
    if (++this.calls !== FIRST_CALLS || !this.mayRelax) return;
    this.seeksSharing = this.hasCompared || !this.isForMachine;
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
  noteResult(objects: readonly object[], constants: Constants, keepsAliases = false): void {
    const seen = !keepsAliases && hasRepeats(objects) ? new Set<object>() : undefined;
    for (let i = 0; i < objects.length; i++) {
      const object = objects[i];
      if (seen?.has(object) || constants.has(object)) this.noteShared(textOf(object));
      seen?.add(object);
    }
  }

  /** A node's input is a copy of a constant in the spec. */
  noteInputs(inputs: readonly unknown[] = []): void {
    for (const object of objectsIn(inputs).slice(1)) this.noteShared(textOf(object));
  }

  noteShared(text: string): void {
    this.shared.add(text);
    this.isUntriedShared ||= this.untried.has(text);
    this.error ??= this.reliances.get(text);
  }

  noteReliance(text: string, error: UserError): void {
    this.reliances.set(text, error);
    if (this.shared.has(text)) this.error ??= error;
  }

  /** Notes the values that a call relies on. */
  examine(trial: Trial, error: () => UserError): void {
    const isWanted = (text: string) => {
      const canWait = this.mayRelax && this.calls >= FIRST_CALLS && !this.shared.has(text);
      if (canWait) this.untried.add(text);
      return !canWait && !this.reliances.has(text);
    };
    for (const text of valuesReliedOn(trial, isWanted)) this.noteReliance(text, error());
  }
}

const texts = new WeakMap<object, string>();

/** The same for equal objects, and empty for what is not data. */
function textOf(object: object): string {
  let text = texts.get(object);
  try {
    text ??= encode(object, "value");
  } catch {
    return "";
  }
  if (Object.isFrozen(object)) texts.set(object, text);
  return text;
}

/** The objects that users' code can reach other than through a state or a message. */
export class Constants {
  private byText: Map<string, object[]> | undefined;

  constructor(
    private readonly objects: ReadonlySet<object>,
    private readonly more?: Constants,
  ) {}

  /** With the objects in `value` too. */
  and(value: unknown): Constants {
    const objects = objectsIn(value).slice(1);
    return objects.length > 0 ? new Constants(new Set(objects), this) : this;
  }

  has(object: object): boolean {
    return this.objects.has(object) || this.more?.has(object) === true;
  }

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

/** A call that can be made again. */
export interface Trial {
  /** What the call is given. */
  readonly inputs: readonly unknown[];
  readonly constants: Constants;
  /** Whether two equal objects among the inputs are known to be two. Either may still have been a constant. */
  readonly keepsAliases?: boolean;
  /** Makes the call on copies of the inputs. */
  call(copy: <T>(value: T) => T): unknown;
}

/**
 * A guess at what plain JavaScript would have. It says what the nth of the objects with some text is: a constant, one
 * with all that get the same number, or else by itself.
 */
type Guess = (text: string, nth: number, isEdited: boolean) => object | number | undefined;

/** The texts of the values whose objects, if some were one or were a constant, would change what the call gives. */
export function valuesReliedOn(trial: Trial, isWanted = (_text: string) => true): string[] {
  const { constants, keepsAliases } = trial;
  const objects = trial.inputs.flatMap((input) => [...new Set(objectsIn(input))]);
  const own = new Map(objects.map((object) => [object, textOf(object)]));
  const counts = new Map<string, number>();
  for (const text of objects.map((object) => own.get(object) as string))
    counts.set(text, Math.min((counts.get(text) ?? 0) + 1, MAX_TWINS));
  const twinsOf = (text: string) => (keepsAliases ? 1 : (counts.get(text) as number));
  const candidates = [...counts.keys()].filter(
    (text) => (twinsOf(text) > 1 || constants.equalTo(text).length > 0) && isWanted(text),
  );
  if (candidates.length === 0) return [];
  const matters = guessTester(trial, own);

  // Each value's objects are all one, or all one constant. Those that the call edits stay apart, or the edit would spread.
  const matterAsOne = (values: readonly string[]) => {
    const guessFor = (which: number): Guess => {
      const one = (text: string) => constants.equalTo(text)[which] ?? (keepsAliases ? undefined : 0);
      return (text, _, isEdited) => (values.includes(text) && !isEdited ? one(text) : undefined);
    };
    const most = Math.max(...values.map((text) => constants.equalTo(text).length));
    return range(most + Number(!keepsAliases)).some((which) => matters(guessFor(which)));
  };
  // That can hide a difference, as in `list.indexOf(item) > 0`. So each object is also made one with each other object
  // and each constant in turn. As in a round-robin tournament, one call tries many such pairs.
  const mattersInPairs = (value: string) => {
    const count = counts.get(value) as number;
    const players = [...range(count), ...constants.equalTo(value)];
    const guessFor =
      (round: number): Guess =>
      (text, nth, isEdited) => {
        const other = players[(round + players.length - (nth % count)) % players.length];
        if (text !== value || typeof other !== "number") return text === value ? other : undefined;
        return keepsAliases || isEdited ? undefined : Math.min(nth % count, other);
      };
    return players.some((_, round) => matters(guessFor(round)));
  };
  const together = matterAsOne(candidates);
  const alone = candidates.filter((text) => (together && matterAsOne([text])) || mattersInPairs(text));
  return together && alone.length === 0 ? candidates : alone;
}

/** Gives a function that tells whether the call answers differently under a guess. `own` has the inputs' texts. */
function guessTester({ call }: Trial, own: ReadonlyMap<object, string>): (guess: Guess) => boolean {
  const edited = new Set<object>();
  const attempt = (guess: Guess) => {
    const [seen, ones] = [new Map<string, number>(), new Map<string, object>()];
    const made: [original: object, copy: object][] = [];
    const lent: [constant: object, before: object][] = [];
    let editsFrozen = false;
    const copy = (value: unknown, copies = new Map<object, object>()): unknown => {
      if (!isContainer(value) || copies.has(value)) return copies.get(value as object) ?? value;
      const text = own.get(value) ?? textOf(value);
      const nth = seen.get(text) ?? 0;
      seen.set(text, nth + 1);
      const as = guess(text, nth, edited.has(value));
      const key = `${typeof as === "number" ? as : -nth - 1} ${text}`;
      const one =
        typeof as === "object" ? as : (ones.get(key) ?? mapParts(value, (part) => copy(part, copies)));
      if (one === as) {
        for (const part of objectsIn(one)) lent.push([part, mapParts(part, (each) => each)]);
        editsFrozen ||= edited.has(value) && Object.isFrozen(one);
      }
      made.push([value, one]);
      ones.set(key, one);
      return copies.set(value, one).get(value);
    };
    const outcome = outcomeOf(() => call((value) => copy(value) as typeof value));
    // A stored constant is a copy that may be edited, so a call that edits the constant itself shows nothing.
    const isVoid = lent.filter(([constant, before]) => putBack(constant, before)).length > 0;
    return { outcome, made, isVoid: isVoid || (editsFrozen && outcome === THROWN) };
  };
  const apart = attempt(() => undefined);
  for (const [original, copy] of apart.made)
    if (!Object.isFrozen(copy) && textOf(copy) !== own.get(original)) edited.add(original);
  return (guess) => {
    const { outcome, isVoid } = attempt(guess);
    return !isVoid && outcome !== apart.outcome;
  };
}

/** Gives a container the parts that it had before. Returns whether it had been edited. */
function putBack(container: object, before: object): boolean {
  const entriesOf = (each: object) =>
    each instanceof Map || each instanceof Set ? [...each.entries()] : Object.entries(each);
  const [now, then] = [entriesOf(container).flat(), entriesOf(before).flat()];
  if (now.length === then.length && now.every((part, i) => Object.is(part, then[i]))) return false;
  if (container instanceof Map || container instanceof Set) container.clear();
  for (const key of Object.keys(container)) Reflect.deleteProperty(container, key);
  for (const [key, part] of entriesOf(before)) {
    if (container instanceof Set) container.add(key);
    else if (container instanceof Map) container.set(key, part);
    else Reflect.set(container, key, part);
  }
  if (Array.isArray(container)) container.length = (before as unknown[]).length;
  return true;
}

/** For a call that no run may make, so that whatever goes wrong in it is only one more outcome. */
function outcomeOf(call: () => unknown): string {
  try {
    return encode(call(), "result");
  } catch (error) {
    if (error instanceof LimitReached) throw error;
    return THROWN;
  }
}
