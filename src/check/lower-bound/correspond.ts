import type { LocalState } from "../../engine/systems/local-state.ts";
import type { UidDeclaration, UidPlaces } from "../../model/automaton.ts";
import { UserError } from "../../model/base/errors.ts";
import { encode } from "../../model/value/encode.ts";
import { isRecord } from "../../model/value/show.ts";
import type { RingRun } from "./ring-run.ts";

/** Gives the text that stands for a uid, or nothing for a number that is not a uid. */
type Mark = (uid: number) => string | undefined;

function markFor(place: number): string {
  return `\0uid ${place}`;
}

/** Whether two states or messages are equal but that each `us[i]` in one is `vs[i]` in the other, with no other uids. */
export function correspond(
  first: unknown,
  second: unknown,
  us: readonly number[],
  vs: readonly number[],
  places: UidPlaces,
): boolean {
  let stranger = false;
  const form = (value: unknown, uids: readonly number[]) => {
    const marked = markDeclared(value, places, (uid) => {
      stranger ||= !uids.includes(uid);
      return markFor(uids.indexOf(uid));
    });
    return encode(marked, "value");
  };
  return form(first, us) === form(second, vs) && !stranger;
}

/** The value with a mark for each uid in its declared places. */
function markDeclared(value: unknown, places: UidPlaces | undefined, mark: Mark): unknown {
  if (!places) return value;
  if (typeof value === "number") return places === true ? (mark(value) ?? value) : value;
  const inner = (item: unknown) => markDeclared(item, places, mark);
  if (value instanceof Set) return new Set([...value].map(inner));
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [inner(key), inner(item)]));
  const part = (key: string | number) => places === true || Reflect.get(places, key);
  if (Array.isArray(value))
    return Array.isArray(places)
      ? value.map((item, i) => markDeclared(item, part(i), mark))
      : value.map(inner);
  if (!isRecord(value)) return value;
  const name = (key: string) => (places === true && /^\d+$/.test(key) ? (mark(Number(key)) ?? key) : key);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [name(key), markDeclared(item, part(key), mark)]),
  );
}

/** Stands for a pair of values that differ in more than their uids. */
const UNLIKE = Symbol("unlike");

/**
 * Marks uids without a declaration, by comparing the value with its `twin` from a run whose uids were replaced as
 * `twins` says. The two runs share no uid, so a number that changed to its twin is a uid and one that stayed is not.
 */
function markByTwin(value: unknown, twin: unknown, twins: ReadonlyMap<number, number>, mark: Mark): unknown {
  let alike = true;
  const items = (ours: unknown[], theirs: unknown[]) => {
    alike &&= ours.length === theirs.length;
    return ours.map((item, i) => walk(item, theirs[i]));
  };
  const walk = (ours: unknown, theirs: unknown): unknown => {
    if (Object.is(ours, theirs)) return ours;
    if (typeof ours === "number" && twins.has(ours) && twins.get(ours) === theirs) return mark(ours);
    if (Array.isArray(ours) && Array.isArray(theirs)) return items(ours, theirs);
    if (ours instanceof Set && theirs instanceof Set) return new Set(items([...ours], [...theirs]));
    if (ours instanceof Map && theirs instanceof Map)
      return new Map(items([...ours], [...theirs]) as [unknown, unknown][]);
    alike &&= isRecord(ours) && isRecord(theirs) && Object.keys(ours).length === Object.keys(theirs).length;
    if (!alike || !isRecord(ours) || !isRecord(theirs)) return ours;
    const fields = Object.entries(ours).map(([key, item]) => {
      if (Object.hasOwn(theirs, key)) return [key, walk(item, theirs[key])];
      const twinKey = String(twins.get(Number(key)));
      alike &&= twins.has(Number(key)) && Object.hasOwn(theirs, twinKey);
      return [mark(Number(key)), walk(item, theirs[twinKey])];
    });
    return Object.fromEntries(fields);
  };
  const marked = walk(value, twin);
  return alike ? marked : UNLIKE;
}

/** A node's state and next messages, with each uid replaced by where its owner sits relative to the node. */
interface Form {
  readonly text: string;
  /** The distance to the farthest of those owners. */
  readonly radius: number;
}

/** Finds the uids in a run's states. Two nodes correspond on their k-neighbourhoods if they have one form, of radius ≤ k. */
export class Forms {
  private readonly places: ReadonlyMap<number, number>;
  private readonly twins: ReadonlyMap<number, number>;
  private readonly known = new Map<LocalState, { twin: LocalState; form: Form | undefined }>();
  private readonly knownDeclared = new Map<LocalState, Form>();

  constructor(
    readonly run: RingRun,
    /** The run on a ring with other uids in the same order. */
    readonly twin: RingRun,
    private readonly declared: UidDeclaration | undefined,
  ) {
    const { uids } = run.network;
    this.places = new Map(uids.map((uid, node) => [uid, node]));
    this.twins = new Map(uids.map((uid, node) => [uid, twin.network.uids[node]]));
  }

  at(round: number, node: number): Form | undefined {
    return this.declared ? this.asDeclared(this.run.at(round, node), node) : this.inferred(round, node);
  }

  /** The form that the two runs show. There is none where they differ in more than their uids. */
  inferred(round: number, node: number): Form | undefined {
    const [state, twin] = [this.run.at(round, node), this.twin.at(round, node)];
    const known = this.known.get(state);
    if (known?.twin === twin) return known.form;
    const ours = [state.value, this.run.sending(state)];
    const theirs = [twin.value, this.twin.sending(twin)];
    const form = this.formOf(node, (mark) => markByTwin(ours, theirs, this.twins, mark));
    this.known.set(state, { twin, form });
    return form;
  }

  /** Throws a `UserError` where the declaration is at odds with the two runs, which would falsify the lemma. */
  checkDeclaration(round: number, node: number): void {
    if (this.at(round, node)?.text === this.inferred(round, node)?.text) return;
    const [ours, theirs] = [this.run, this.twin].map((run) => run.describe(run.at(round, node)));
    throw new UserError(
      `the automaton's uids declaration misses a uid or marks something else: a node ${ours}, and with other uids ${theirs}`,
      { stack: "" },
    );
  }

  private asDeclared(state: LocalState, node: number): Form {
    const form =
      this.knownDeclared.get(state) ??
      (this.formOf(node, (mark) => [
        markDeclared(state.value, this.declared?.state, mark),
        markDeclared(this.run.sending(state), { message: this.declared?.message ?? false }, mark),
      ]) as Form);
    this.knownDeclared.set(state, form);
    return form;
  }

  private formOf(node: number, marked: (mark: Mark) => unknown): Form | undefined {
    const { n } = this.run.network;
    let radius = 0;
    const value = marked((uid) => {
      const owner = this.places.get(uid);
      if (owner === undefined) return undefined;
      const ahead = (owner - node + n) % n;
      radius = Math.max(radius, Math.min(ahead, n - ahead));
      return markFor(ahead);
    });
    return value === UNLIKE ? undefined : { text: encode(value, "state"), radius };
  }
}
