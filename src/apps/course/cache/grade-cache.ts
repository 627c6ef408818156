import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { writeAtomically } from "../../../platform/write-atomically.ts";
import { codeHash, hashOf } from "../ledger/identity.ts";
import type { Row } from "../ledger/ledger.ts";
import type { Findings } from "../marking/findings.ts";
import { unpackFindings } from "./packing.ts";

export const CACHE = ".ringleader-cache";

/**
 * What an output folder remembers between runs: each submission's code, and what was found about it. An entry that
 * is missing, fails gzip's checksum or cannot be written costs only time.
 */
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
    const findings = this.searchKey === undefined ? undefined : this.read(name, unpackFindings);
    if (findings && !this.written.has(name)) this.recalled.add(sources);
    return findings;
  }

  /** Whether `findings` has answered for it with what an earlier run found. */
  isRecalled(sources: Sources | undefined): boolean {
    return sources !== undefined && this.recalled.has(sources);
  }

  keepFindings(sources: Sources, packed: Uint8Array): void {
    if (this.searchKey !== undefined) this.write(this.nameOf(sources), packed);
  }

  /** The code that gave a row its grade. */
  codeOf({ grade, code: hash = "" }: Row): Sources | undefined {
    return /^\w+$/.test(hash)
      ? this.read(codeName(hash, grade.id), (bytes) => JSON.parse(String(bytes)))
      : undefined;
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

  /** The files' names count too, since imports and messages have them. */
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

/** Two students may have the same code under different file names. */
function codeName(hash: string, id: string): string {
  return `${hash}.code.${hashOf(id).slice(0, 32)}`;
}

function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
