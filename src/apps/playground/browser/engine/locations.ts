import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { Origin } from "../../../../model/base/errors.ts";
import type { Compiled } from "../../../../platform/load-module.ts";
import { definitionIn, type Mapped, placeIn } from "../../../../usercode/marks.ts";

const bundles: Mapped[] = [];

/** Returns the name that the bundle must have in stack traces. */
export function registerBundle({ code, map }: Compiled): string {
  let parsed: TraceMap | undefined;
  const original = (line: number, column: number) => {
    parsed ??= new TraceMap(map);
    const place = originalPositionFor(parsed, { line: line + 1, column });
    if (place.source === null || place.source.startsWith("provided:")) return undefined;
    return `${decodeURIComponent(place.source)}:${place.line}:${place.column + 1}`;
  };
  return `ringleader-bundle-${bundles.push({ code, original }) - 1}`;
}

export function locate({ stack = "", userFunction }: Origin): string | undefined {
  return (
    trail(stack)[0] ?? definitionIn(bundles, typeof userFunction === "function" ? String(userFunction) : "")
  );
}

export function trail(stack: string): string[] {
  return [...stack.matchAll(/ringleader-bundle-(\d+):(\d+):(\d+)/g)].flatMap(([, number, line, column]) => {
    const bundle = bundles[Number(number)];
    return (bundle && placeIn(bundle, Number(line) - 1, Number(column) - 1)) ?? [];
  });
}
