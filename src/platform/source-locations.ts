import { SourceMap } from "node:module";
import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Origin } from "../model/base/errors.ts";
import { definitionIn, type Mapped, placeIn } from "../usercode/marks.ts";
import { PACKAGE_ROOT } from "./package-root.ts";

const bundles: Mapped[] = [];

/** Returns the name that the bundle must have in stack traces. The map's sources are relative to `folder`. */
export function registerBundle(code: string, map: string, folder: string): string {
  let parsed: SourceMap | undefined;
  const original = (line: number, column: number) => {
    parsed ??= new SourceMap(JSON.parse(map));
    const entry = parsed.findEntry(line, column);
    if (!("originalSource" in entry) || entry.originalSource.startsWith("provided:")) return undefined;
    const file = join(folder, decodeURIComponent(entry.originalSource));
    return `${displayPath(file)}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  };
  return `ringleader-bundle-${bundles.push({ code, original }) - 1}`;
}

/** A path that holds nothing of this machine: relative to the package if it is a bundled spec's. */
export function displayPath(file: string): string {
  return relativePath(file, file.startsWith(join(PACKAGE_ROOT, "specs", sep)) ? PACKAGE_ROOT : undefined);
}

export function relativePath(file: string, from = process.cwd()): string {
  return relative(from, file).split(sep).join("/");
}

/** The first place in the user's own code, as "file:line:column". */
export function locate({ stack = "", userFunction }: Origin): string | undefined {
  const [frames, source] = [framesOf(stack), typeof userFunction === "function" ? String(userFunction) : ""];
  return (
    frames.map(inBundle).find(Boolean) ??
    definitionIn(bundles, source) ??
    frames.map(inUsersFile).find(Boolean)
  );
}

/** The user's frames that lie above the engine's call. Those below it belong to whoever started the check. */
export function trail(stack: string): string[] {
  const frames = framesOf(stack);
  const places = frames.map((frame) => inBundle(frame) ?? inUsersFile(frame));
  const first = places.findIndex(Boolean);
  const engine = frames.findIndex(({ file }, index) => index > first && isOurs(file));
  return places.slice(0, engine < 0 ? undefined : engine).filter((place) => place !== undefined);
}

interface Frame {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

function framesOf(stack: string): Frame[] {
  return [...stack.matchAll(/^\s+at (?:.*?\()?(.+):(\d+):(\d+)\)?$/gm)].map(([, name, line, column]) => ({
    file: name.startsWith("file:") ? fileURLToPath(name) : name,
    line: Number(line),
    column: Number(column),
  }));
}

function inBundle({ file, line, column }: Frame): string | undefined {
  const bundle = bundles[Number(/(?:^|#)ringleader-bundle-(\d+)$/.exec(file)?.[1])];
  return bundle && placeIn(bundle, line - 1, column - 1);
}

/** For code that a test runner has loaded, not we. */
function inUsersFile({ file, line, column }: Frame): string | undefined {
  return isUsersScript(file) ? `${displayPath(file)}:${line}:${column}` : undefined;
}

/** It takes a path or a URL. */
export function isUsersScript(name: string): boolean {
  const file = name.startsWith("file:") ? fileURLToPath(name) : name;
  return isAbsolute(file) && !isOurs(file) && !file.includes("node_modules");
}

function isOurs(file: string): boolean {
  return ["src", "dist"].some((folder) => file.startsWith(join(PACKAGE_ROOT, folder, sep)));
}
