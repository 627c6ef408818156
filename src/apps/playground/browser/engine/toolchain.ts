// Stands in for sandbox/toolchain.ts.
import { GUEST_RUNTIMES, QUICKJS } from "playground:guest";
import { originalPositionFor, type SourceMapInput, TraceMap } from "@jridgewell/trace-mapping";
import type { TransformOptions } from "esbuild";
import { fromBase64 } from "../unpack.ts";
import { link } from "./page-link.ts";

export const guestRuntime = async (isLean: boolean) => GUEST_RUNTIMES[Number(isLean)];

export const quickJsWasm = () => fromBase64(QUICKJS);

export async function transform(text: string, options: TransformOptions) {
  const result = await link.page.call("transform", text, options);
  if (result.errors) throw Object.assign(new Error(), result);
  return result;
}

export class SourceMap {
  private readonly map: TraceMap;

  constructor(payload: SourceMapInput) {
    this.map = new TraceMap(payload);
  }

  /** Lines are counted from 0. */
  findEntry(line: number, column: number) {
    const place = originalPositionFor(this.map, { line: line + 1, column: Math.max(column, 0) });
    return place.line === null ? {} : { originalLine: place.line - 1, originalColumn: place.column };
  }
}
