// What a grades folder remembers between runs, so that the same code is not examined twice.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";
import type { AnyNode, ObjectExpression } from "acorn";
import { quietly } from "../../../model/base/errors.ts";
import { writeAtomically } from "../../../platform/files.ts";
import type { LoadedAssignment } from "../../../platform/load-assignment.ts";
import { dependencyManifests, engineVersion } from "../../../platform/own-package.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { transform } from "../../../platform/sandbox/toolchain.ts";
import { Facts } from "../../../usercode/facts.ts";
import { unmarked } from "../../../usercode/marks.ts";
import { COMPUTED, keyOf, Syntax, WHOLE, wordSet } from "../../../usercode/syntax.ts";
import type { Findings } from "../marking/evidence.ts";
import { codeHash, hashOf, type Row } from "./ledger.ts";

export const CACHE = ".ringleader-cache";

/** Each submission's code and findings. An entry that is missing, damaged or cannot be written costs only time. */
export class GradeCache {
  private readonly folder: string;
  private readonly written = new Set<string>();
  private readonly recalled = new WeakSet<Sources>();

  /** Without a `searchKey`, findings are neither kept nor used. */
  constructor(
    out: string,
    private readonly searchKey: string | undefined,
  ) {
    this.folder = join(out, CACHE);
  }

  findings(sources: Sources): Findings | undefined {
    const name = this.nameOf(sources);
    const findings = this.searchKey === undefined ? undefined : this.read<Findings>(name, deserialize);
    if (findings && !this.written.has(name)) this.recalled.add(sources);
    return findings;
  }

  /** Whether `findings` has answered for this code with what an earlier run found. */
  isRecalled(sources: Sources | undefined): boolean {
    return sources !== undefined && this.recalled.has(sources);
  }

  keepFindings(sources: Sources, findings: Findings): void {
    // An error in a predicate names a line of the assignment, which an edit of its points or comments may move.
    const outcomes = "evidence" in findings ? [...findings.evidence.outcomes.values()] : [];
    if (this.searchKey === undefined || outcomes.some(({ kind }) => kind === "errored")) return;
    this.write(this.nameOf(sources), serialize(findings));
  }

  /** The code that gave a row its grade. */
  sourcesOf({ grade, code: hash = "" }: Row): Sources | undefined {
    if (!/^\w+$/.test(hash)) return undefined;
    return this.read(codeName(hash, grade.id), (bytes) => JSON.parse(String(bytes)));
  }

  keepCode(id: string, sources: Sources): void {
    this.write(codeName(codeHash(sources), id), JSON.stringify(sources));
  }

  /** Removes what was found by another engine or assignment, and all about code that is no longer anyone's. */
  prune(rows: readonly Row[]): void {
    const hashes = new Set(rows.flatMap(({ code, earlier = [] }) => [code, ...earlier]));
    quietly(() => {
      for (const name of readdirSync(this.folder)) {
        const [, hash, key] = /^(\w{64})\.(?:code|(\w{16}))\.\w{32}$/.exec(name) ?? [];
        const isStale = !hashes.has(hash) || (key !== undefined && !this.searchKey?.startsWith(key));
        if (hash !== undefined && isStale) rmSync(join(this.folder, name));
      }
    });
  }

  /** The name of an entry of findings. It covers the files' names too, since imports and messages have them. */
  private nameOf(sources: Sources): string {
    const whole = hashOf(JSON.stringify([this.searchKey, sources]));
    return `${codeHash(sources)}.${this.searchKey?.slice(0, 16)}.${whole.slice(0, 32)}`;
  }

  private read<T>(name: string, decode: (bytes: Buffer) => T): T | undefined {
    return quietly(() => decode(gunzipSync(readFileSync(join(this.folder, name)))));
  }

  private write(name: string, content: string | Uint8Array): void {
    this.written.add(name);
    quietly(() => writeAtomically(join(this.folder, name), gzipSync(content)));
  }
}

/** The name of an entry of code. It covers the id, since two students may have the same code under other names. */
function codeName(hash: string, id: string): string {
  return `${hash}.code.${hashOf(id).slice(0, 32)}`;
}

/** The fields of an assignment that only scoring reads. */
const SCORING = ["points", "requires", "partial", "needsJob"];

/** The globals and imports that behave the same in every run. Any other may read a clock, a file or the like. */
const STEADY =
  wordSet(`undefined NaN Infinity Object Array Number String Boolean BigInt Symbol Math JSON Reflect Set Map
  WeakMap WeakSet RegExp Proxy Error TypeError RangeError parseInt parseFloat isNaN isFinite structuredClone console
  arguments Uint8Array Int32Array Uint32Array Float64Array "node:assert" "node:assert/strict"`);
/** How the bundler reaches this package and its libraries. */
const PROVIDED = /globalThis\[Symbol\.for\("ringleader\.provided"\)\]/g;

/**
 * A hash of everything but a submission's code that can change its findings. There is none for an assignment that
 * cannot be parsed, or that may read the outside, where a change could not be seen.
 */
export async function searchKey({ assignment, code }: LoadedAssignment): Promise<string | undefined> {
  const text = await withoutScoring(unmarked(code.code)).catch(() => undefined);
  if (text === undefined || readsOutside(text)) return undefined;
  // The key covers the fields' values too, in case the points feed into a budget or the like.
  const fields = Object.entries(assignment).filter(([name]) => !SCORING.includes(name));
  const values = inspect(fields, { depth: null, maxArrayLength: null, maxStringLength: null });
  return hashOf(JSON.stringify([process.version, engineVersion(), dependencyManifests(), text, values]));
}

/** The code without the scoring fields, and without the constants that only those fields use. */
async function withoutScoring(code: string): Promise<string> {
  const { nodes } = new Syntax(code);
  const writes = nodes.filter(({ type }) => /^(Assignment|Update)Expression$/.test(type));
  const fields = nodes
    .flatMap((node) => definitionIn(node)?.properties ?? [])
    .filter((field) => SCORING.includes(keyOf(field) ?? ""))
    .filter(({ start, end }) => !writes.some((write) => write.start >= start && write.end <= end))
    .sort((a, b) => b.start - a.start);
  const cut = fields.reduce(
    (text, { start, end }) => text.slice(0, start) + text.slice(end).replace(/^\s*,/, ""),
    code,
  );
  return (await transform(cut, { treeShaking: true, minifyWhitespace: true, legalComments: "none" })).code;
}

/** The object in `assignment({ … })`. The bundler may have numbered the function's name. */
function definitionIn(node: AnyNode): ObjectExpression | undefined {
  if (node.type !== "CallExpression" || node.arguments[0]?.type !== "ObjectExpression") return undefined;
  const name = node.callee.type === "Identifier" ? node.callee.name : keyOf(node.callee);
  return /^assignment\d*$/.test(name ?? "") ? node.arguments[0] : undefined;
}

function readsOutside(code: string): boolean {
  const syntax = new Syntax(code.replace(PROVIDED, "undefined"));
  const { outer } = new Facts(syntax);
  return (
    [...outer.keys()].some((name) => !STEADY.has(name)) ||
    ["random", COMPUTED, WHOLE].some((use) => outer.get("Math")?.has(use)) ||
    syntax.nodes.some(({ type }) => type === "ImportExpression")
  );
}
