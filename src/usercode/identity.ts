// States, messages and outputs are stored by value. So what plain JavaScript would have as one object reaches users' code
// as two equal ones. They are edited apart, as with immer. A comparison of them can change a result only if both of
// these are so of one value, and then it is an error:
// - it is shared: some call gives a result that has such an object twice, or has it from a constant;
// - it is relied on: some call answers differently once its objects are made one.
import { range } from "../model/base/arrays.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import { cloners, isContainer, mapParts, objectsIn, partsIn } from "../model/value/containers.ts";
import { encode } from "../model/value/encode.ts";
import type { Code } from "./code.ts";
import { hooks } from "./hooks.ts";

/** After so many calls, the audit may leave out what has had nothing to go with. */
const FIRST_CALLS = 300;
/** Of objects that are all equal, such as several `[]`, so many are told apart. */
const MAX_TWINS = 12;
/** Once objects are made one, a call may write to them this much more often before it is taken to be endless. */
const SPARE_WRITES = 5000;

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
  /** On while the audit of purity repeats calls, since those have been examined once already. */
  isRepeating = false;
  private hasCompared = false;
  private calls = 0;
  /** The values that were not tried, since they were not shared at the time. */
  private readonly untried = new Set<string>();
  private isUntriedShared = false;
  private hasSkipped = false;

  /** The states that a machine's `next` gives are not encoded, so a look for what they share has a cost. */
  constructor(private readonly isSharingCostly = false) {}

  /** Whether something that was left out has turned out to be needed. */
  get hasMissed(): boolean {
    const missesReliance =
      this.isUntriedShared || ((this.hasSkipped || !this.seeksReliance) && this.shared.size > 0);
    return this.hasCompared && (!this.seeksSharing || missesReliance);
  }

  noteCall(): void {
    if (++this.calls !== FIRST_CALLS || !this.mayRelax) return;
    this.seeksSharing = this.hasCompared || !this.isSharingCostly;
    this.seeksReliance = this.shared.size > 0;
  }

  /** Whether calls that compare objects may go unseen, which is so only while nothing is shared. */
  maySkipCalls(): boolean {
    const maySkip = this.mayRelax && this.shared.size === 0;
    this.hasSkipped ||= maySkip;
    return maySkip;
  }

  /**
   * Whether calls whose reads have just been traced can stand for those in other states. Comparing two objects reads
   * neither, so a state in which they are equal would go unaudited.
   */
  mayGeneralise(code: Pick<Code, "compares">): boolean {
    return !this.mayHaveCompared(code) || this.maySkipCalls();
  }

  /** Whether the code may have compared objects since this was last asked. */
  mayHaveCompared({ compares }: Pick<Code, "compares">): boolean {
    if (!hooks.hasComparedObjects && compares !== "silently") return false;
    hooks.hasComparedObjects = hooks.hasComparedStored = false;
    this.hasCompared = true;
    return true;
  }

  /** Takes the objects in one value, each as often as it occurs. */
  noteResult(objects: readonly object[], constants: Constants): void {
    const seen = hasRepeats(objects) ? new Set<object>() : undefined;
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
    if (this.isRepeating) return;
    const isWanted = (text: string) => {
      const canWait = this.mayRelax && this.calls >= FIRST_CALLS && !this.shared.has(text);
      if (canWait) this.untried.add(text);
      return !canWait && !this.reliances.has(text);
    };
    for (const text of valuesReliedOn(trial, isWanted)) this.noteReliance(text, error());
  }
}

/** Takes the objects in a value. The first is the value itself, which cannot come again. */
function hasRepeats(objects: readonly object[]): boolean {
  if (objects.length > 16) return new Set(objects).size < objects.length;
  for (let i = 2; i < objects.length; i++) if (objects.indexOf(objects[i]) < i) return true;
  return false;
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
        twins.push(object);
        this.byText.set(textOf(object), twins);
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
  /** Whether the call may edit its inputs. */
  readonly edits?: boolean;
  /** Makes the call on copies of the inputs. */
  call(copy: <T>(value: T) => T): unknown;
}

/**
 * A guess at what plain JavaScript would have. It says what the nth of the objects with some text is: a constant, one
 * with all that get the same number, or else by itself.
 */
type Guess = (text: string, nth: number) => object | number | undefined;

/** The texts of the values whose objects, if some were one or were a constant, would change what the call gives. */
export function valuesReliedOn(trial: Trial, isWanted = (_text: string) => true): string[] {
  const { constants } = trial;
  const objects = trial.inputs.flatMap((input) => objectsIn(input));
  const own = new Map(objects.map((object) => [object, textOf(object)]));
  const counts = new Map<string, number>();
  for (const text of objects.map((object) => own.get(object) as string))
    counts.set(text, Math.min((counts.get(text) ?? 0) + 1, MAX_TWINS));
  const playersOf = (text: string) => [...range(counts.get(text) as number), ...constants.equalTo(text)];
  const candidates = [...counts.keys()].filter((text) => playersOf(text).length > 1 && isWanted(text));
  if (candidates.length === 0) return [];
  const matters = guessTester(trial, own);

  // Each value's objects are all one, or all one constant.
  const matterAsOne = (values: readonly string[]) => {
    const most = Math.max(...values.map((text) => constants.equalTo(text).length));
    return range(most + 1).some((which) =>
      matters((text) => (values.includes(text) ? (constants.equalTo(text)[which] ?? 0) : undefined)),
    );
  };
  // That can hide a difference, as in `list.indexOf(item) > 0`. So each object is also made one with each other object
  // and each constant in turn. As in a round-robin tournament, one call tries many such pairs.
  const mattersInPairs = (value: string) => {
    const [count, players] = [counts.get(value) as number, playersOf(value)];
    if (players.length === 2 && candidates.length === 1) return false;
    const guessFor =
      (round: number): Guess =>
      (text, nth) => {
        if (text !== value) return undefined;
        const other = players[(round + players.length - (nth % count)) % players.length];
        return typeof other === "number" ? Math.min(nth % count, other) : other;
      };
    return players.some((_, round) => matters(guessFor(round)));
  };
  const together = matterAsOne(candidates);
  const alone = candidates.filter((text) => (together && matterAsOne([text])) || mattersInPairs(text));
  return together && alone.length === 0 ? candidates : alone;
}

/** Gives a function that tells whether the call answers differently under a guess. `own` has the inputs' texts. */
function guessTester({ call, edits }: Trial, own: ReadonlyMap<object, string>): (guess: Guess) => boolean {
  const attempt = (guess: Guess, placed = (one: object) => one) => {
    const [seen, ones] = [new Map<string, number>(), new Map<string, object>()];
    const lent: [constant: object, before: object][] = [];
    const copy = (value: unknown): unknown => {
      if (!isContainer(value)) return value;
      const text = own.get(value) ?? textOf(value);
      const nth = seen.get(text) ?? 0;
      const as = guess(text, nth);
      if (as === undefined) return mapParts(value, copy);
      seen.set(text, nth + 1);
      if (typeof as === "object") {
        for (const part of objectsIn(as)) lent.push([part, mapParts(part, (each) => each)]);
        return placed(as);
      }
      const key = `${as} ${text}`;
      if (!ones.has(key)) ones.set(key, mapParts(value, copy));
      return placed(ones.get(key) as object);
    };
    const outcome = outcomeOf(() => call(copy as <T>(value: T) => T));
    for (const [constant, before] of lent.reverse()) putBack(constant, before);
    return outcome;
  };
  const apart = attempt(() => undefined);
  if (!edits) return (guess) => attempt(guess) !== apart;
  // Once two objects are one, an edit of either shows in both, and that alone is no reliance. So the call is first made
  // with a proxy in each place. Edits spread just as far then, and only a comparison can tell the two calls apart.
  const onProxies = (guess: Guess, most: number, shared?: Map<object, object>) => {
    let writes = 0;
    const noteWrite = () => {
      if (++writes > most) throw new RangeError("too many writes");
    };
    const outcome = attempt(guess, (one) => proxyFor(one, noteWrite, shared));
    return { outcome, writes, isCut: writes > most };
  };
  return (guess) => {
    let most = SPARE_WRITES;
    let spread = onProxies(guess, most);
    if (spread.isCut) {
      const eachAlone: Guess = (text, nth) => (guess(text, nth) === undefined ? undefined : nth);
      most += 2 * onProxies(eachAlone, Infinity).writes;
      spread = onProxies(guess, most);
    }
    // `for (const item of a) b.push(item)` never ends if they are one. That is reliance if the call ends once it can
    // see that they are, which one proxy for both shows it. A constant cannot have a proxy in its place, so it stays apart.
    const ownAlone: Guess = (text, nth) => [guess(text, nth)].find((as) => typeof as === "number");
    if (spread.isCut) return !onProxies(ownAlone, most, new Map()).isCut;
    const outcome = attempt(guess);
    return outcome !== apart && outcome !== spread.outcome;
  };
}

/** Reads and edits `container`, but is not identical to it. The same goes for its parts, and for its clones. */
function proxyFor(container: object, noteWrite: () => void, shared?: Map<object, object>): object {
  if (shared?.has(container)) return shared.get(container) as object;
  const isCollection = container instanceof Set || container instanceof Map;
  const parts = isCollection ? [] : partsIn(container).filter(isContainer);
  const proxies = new Map<unknown, object>(parts.map((part) => [part, proxyFor(part, noteWrite, shared)]));
  const proxy = new Proxy(container, {
    get(_, key) {
      const part = Reflect.get(container, key);
      if (isCollection && (key === "add" || key === "set")) noteWrite();
      // A Set's or a Map's methods refuse a proxy for their `this`.
      if (isCollection && typeof part === "function" && key !== "constructor") return part.bind(container);
      // A proxy must give a frozen object's own parts.
      return proxies.has(part) && !Object.isFrozen(container) ? proxies.get(part) : part;
    },
    set(_, key, part) {
      noteWrite();
      return Reflect.set(container, key, part);
    },
  });
  cloners.set(proxy, (copyOf) => proxyFor(copyOf(container) as object, noteWrite));
  shared?.set(container, proxy).set(proxy, proxy);
  return proxy;
}

/** Gives a container the parts that it had before. */
function putBack(container: object, before: object): void {
  const entriesOf = (each: object) =>
    each instanceof Map || each instanceof Set ? [...each.entries()] : Object.entries(each);
  const [now, then] = [entriesOf(container).flat(), entriesOf(before).flat()];
  if (now.length === then.length && now.every((part, i) => Object.is(part, then[i]))) return;
  if (container instanceof Map || container instanceof Set) container.clear();
  for (const key of Object.keys(container)) Reflect.deleteProperty(container, key);
  for (const [key, part] of entriesOf(before)) {
    if (container instanceof Set) container.add(key);
    else if (container instanceof Map) container.set(key, part);
    else Reflect.set(container, key, part);
  }
  if (Array.isArray(container)) container.length = (before as unknown[]).length;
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
