import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { Origin } from "../../../../model/base/errors.ts";
import type { Compiled } from "../../../../platform/load-module.ts";
import { placeAt, writtenColumn } from "../../../../usercode/marks.ts";

interface Bundle extends Compiled {
  parsed?: TraceMap;
}

const bundles: Bundle[] = [];

/** Returns the name that the bundle must have in stack traces. */
export function registerBundle(bundle: Compiled): string {
  return `ringleader-bundle-${bundles.push({ ...bundle }) - 1}`;
}

export function locate({ stack = "", userFunction }: Origin): string | undefined {
  return trail(stack)[0] ?? definitionOf(userFunction);
}

export function trail(stack: string): string[] {
  return [...stack.matchAll(/ringleader-bundle-(\d+):(\d+):(\d+)/g)].flatMap(([, number, line, column]) => {
    const bundle = bundles[Number(number)];
    return (bundle && original(bundle, Number(line) - 1, Number(column) - 1)) ?? [];
  });
}

function definitionOf(userFunction: unknown): string | undefined {
  const source = typeof userFunction === "function" && String(userFunction);
  const home = source && bundles.findLast(({ code }) => code.includes(source));
  return home ? original(home, ...placeAt(home.code, home.code.indexOf(source))) : undefined;
}

function original(bundle: Bundle, line: number, column: number): string | undefined {
  bundle.parsed ??= new TraceMap(bundle.map);
  const place = originalPositionFor(bundle.parsed, {
    line: line + 1,
    column: writtenColumn(bundle.code, line, column),
  });
  if (place.source === null || place.source.startsWith("provided:")) return undefined;
  return `${decodeURIComponent(place.source)}:${place.line}:${place.column + 1}`;
}
