import { createDraft, enableMapSet, isDraft, isDraftable } from "immer";
import { entriesOf, hasLongSparseArray, SHORT, sparseArray } from "./sparse.ts";

// All that we know of immer's internals is in this file. package.json pins the version.

enableMapSet();

// On Node 20, a draft map's iterators are plain objects, which would not inherit the methods that we supply.
if (!("Iterator" in globalThis)) {
  const draftMap = Object.getPrototypeOf(createDraft(new Map()));
  for (const name of ["values", "entries"]) {
    const iterate = draftMap[name];
    draftMap[name] = function* () {
      yield* iterate.call(this);
    };
  }
}

const DRAFT_STATE = Symbol.for("immer-state");

interface DraftState {
  readonly base_: object;
  copy_?: object | null;
  assigned_?: Map<unknown, boolean>;
}

function stateOf(value: object): DraftState | undefined {
  return (value as { [DRAFT_STATE]?: DraftState })[DRAFT_STATE];
}

/**
 * What an immer draft holds now. Reading through the proxy would draft every child, at ten times the cost, and
 * immer's `current` overflows on a cycle and drops an array's stray fields.
 */
export function behindDraft(value: object): object {
  const draft = stateOf(value);
  return draft === undefined ? value : (draft.copy_ ?? draft.base_);
}

/** A draft of the value that was decoded from `text`. A primitive stands for itself. */
export function draftOf(base: unknown, text: string): unknown {
  if (!isDraftable(base)) return base;
  const draft = createDraft(base as object);
  if (hasLongSparseArray(text)) copyLongArrays(draft);
  return draft;
}

/** Before the first edit immer copies an array index by index, holes and all, unless it finds a copy there. */
function copyLongArrays(draft: unknown): void {
  if (!isDraft(draft)) return;
  const state = stateOf(draft as object) as DraftState;
  const { base_: base } = state;
  if (Array.isArray(base) && base.length > SHORT) {
    state.copy_ = sparseArray(base.length, entriesOf(base));
    state.assigned_ = new Map();
  }
  const children =
    draft instanceof Map || draft instanceof Set ? draft.values() : Object.values(draft as object);
  for (const child of children) copyLongArrays(child);
}
