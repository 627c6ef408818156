import { isRecord, show } from "../../model/value/show.ts";
import { tidy } from "../text.ts";
import type { History } from "./view-model.ts";

/** The page wraps labels, so these bounds are only for huge values, which the details show in full. */
export const MAX_LABEL = 200;
const MAX_LINES = 12;

/** Numbers the distinct values, by their JSON. */
export class Pool<Value> {
  readonly values: Value[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(value: Value): number {
    const key = JSON.stringify(value);
    const index = this.indices.get(key) ?? this.values.push(value) - 1;
    this.indices.set(key, index);
    return index;
  }
}

/** Adds the value if it is a change. */
export function note(history: History<number>, step: number, value: number): boolean {
  if (history.at(-1)?.[1] === value) return false;
  history.push([step, value]);
  return true;
}

/** Short enough to ride on a link: `{ kind: "vote", yes: true, prune: false }` is "vote yes ¬prune". */
export function brief(value: unknown): string {
  return tidy(parts(value, false).join(" "), MAX_LABEL);
}

/** An output as a few short lines. */
export function caption(value: unknown): string[] {
  return fitted(parts(value, true));
}

export function fitted(lines: readonly string[]): string[] {
  const kept = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 1), "…"] : lines;
  return kept.filter(Boolean).map((line) => tidy(line, MAX_LABEL));
}

function parts(value: unknown, named: boolean): string[] {
  if (!isRecord(value) || Object.keys(value).length === 0) return [bare(value)];
  // "status: leader" says no more than "leader".
  const isTag = (key: string) => /^(kind|type|tag|status)$/.test(key) && typeof value[key] === "string";
  const keys = Object.keys(value);
  return keys.map((key) => {
    const field = value[key];
    if (isTag(key)) return bare(field);
    if (named) return `${key}: ${bare(field)}`;
    if (typeof field === "boolean") return field ? key : `¬${key}`;
    // Two bare numbers could not be told apart.
    const alone = keys.filter((other) => typeof value[other] === typeof field).length === 1;
    return alone || typeof field === "string" ? bare(field) : `${key}=${bare(field)}`;
  });
}

/** A word needs no quotes, unless it could be taken for another value. A record inside another is short too. */
function bare(value: unknown): string {
  const hasFields = (each: unknown) => isRecord(each) && Object.keys(each).length > 0;
  if (hasFields(value)) {
    const inner = parts(value, false);
    return inner.length === 1 ? inner[0] : `(${inner.join(" ")})`;
  }
  if (Array.isArray(value) && value.some(hasFields)) return `[${value.map(bare).join(" ")}]`;
  const isWord =
    typeof value === "string" && /^(?!(true|false|null|undefined|NaN)$)[a-z][\w-]*$/i.test(value);
  return isWord ? value : show(value);
}
