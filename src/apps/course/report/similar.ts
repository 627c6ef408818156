// Which submissions are alike. It is for the instructor's eye, and no score depends on it. Code is compared by
// fingerprints of its syntax, which renaming, layout, comments and types do not change.
import { SourceMap } from "node:module";
import { dirname, join } from "node:path";
import { WinnowFilter } from "@dodona/dolos-core";
import { type AnyNode, parse } from "acorn";
import { fileSize } from "../../../platform/files.ts";
import type { LoadedAssignment } from "../../../platform/load-assignment.ts";
import { bundledNames, SPECS } from "../../../platform/load-spec.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { readSources } from "../../../platform/sandbox/read-sources.ts";
import { transform } from "../../../platform/sandbox/toolchain.ts";
import type { GradeResult } from "../ledger/results.ts";

/** The least similarity that is listed. */
const THRESHOLD = 0.6;
/** With fewer fingerprints than this in common, a likeness means nothing. */
const MIN_SHARED = 25;
/** A class of 1,000 with the same code has half a million pairs. */
const MAX_PAIRS = 10_000;

/** A submission or a bundled reference, without the fingerprints of the starter. */
export interface Work {
  readonly id: string;
  readonly sources: Sources;
  readonly fingerprints: Fingerprints;
}

export interface Pair {
  readonly works: readonly [Work, Work];
  /** The share of their fingerprints that both have, from 0 to 1. */
  readonly similarity: number;
}

/** Each list has the most alike first. */
export interface Likenesses {
  readonly pairs: readonly Pair[];
  /** Submissions, each with the bundled reference that it is most like. */
  readonly references: readonly Pair[];
}

export const NONE_ALIKE: Likenesses = { pairs: [], references: [] };

/** The pairs that concern one of these submissions, as the JSON has them. */
export function likenessesOf(
  { pairs, references }: Likenesses,
  submissions: readonly { readonly id: string }[],
): Pick<GradeResult, "similar" | "likeReference"> {
  const ids = new Set(submissions.map(({ id }) => id));
  return {
    similar: pairs
      .filter(({ works }) => works.some(({ id }) => ids.has(id)))
      .map(({ works: [a, b], similarity }) => ({ ids: [a.id, b.id], similarity })),
    likeReference: references
      .filter(({ works }) => ids.has(works[0].id))
      .map(({ works: [a, b], similarity }) => ({ id: a.id, reference: b.id, similarity })),
  };
}

export async function compare(
  { source, code }: LoadedAssignment,
  submissions: readonly { readonly id: string; readonly sources?: Sources }[],
): Promise<Likenesses> {
  // A student who grades their own work need not wait for this.
  if (submissions.length < 2) return NONE_ALIKE;
  const starter = sourcesAt(join(dirname(code.file), "starter.ts"));
  const given = starter ? await fingerprintsOf(starter) : new Map();
  const workOf = async (id: string, sources: Sources): Promise<Work> => {
    const own = [...(await fingerprintsOf(sources))].filter(([hash]) => !given.has(hash));
    return { id, sources, fingerprints: new Map(own) };
  };
  const worksOf = (all: typeof submissions) =>
    Promise.all(all.flatMap(({ id, sources }) => (sources ? workOf(id, sources) : [])));
  const works = await worksOf(submissions);
  // The assignment's own comes first, so that it wins a tie.
  const names = [...new Set([source, ...bundledNames()])].filter((name) => bundledNames().includes(name));
  const references = await worksOf(names.map((id) => ({ id, sources: referenceOf(id) })));
  return {
    pairs: ranked(works.flatMap((work, place) => alike(work, works.slice(place + 1)))).slice(0, MAX_PAIRS),
    references: ranked(works.flatMap((work) => ranked(alike(work, references)).slice(0, 1))),
  };
}

function sourcesAt(file: string): Sources | undefined {
  return fileSize(file) === undefined ? undefined : readSources(file);
}

/** A reference without the files that it imports, which have its types and the spec's properties. */
function referenceOf(name: string): Sources | undefined {
  const { entry, files } = sourcesAt(join(SPECS, name, "automaton.ts")) ?? {};
  return entry && files ? { entry, files: { [entry]: files[entry] } } : undefined;
}

function alike(work: Work, others: readonly Work[]): Pair[] {
  const hashes = [...work.fingerprints.keys()];
  return others.flatMap((other) => {
    let shared = 0;
    for (const hash of hashes) if (other.fingerprints.has(hash)) shared++;
    const similarity = Number(((2 * shared) / (hashes.length + other.fingerprints.size)).toFixed(3));
    return shared >= MIN_SHARED && similarity >= THRESHOLD ? [{ works: [work, other], similarity }] : [];
  });
}

function ranked(pairs: Pair[]): Pair[] {
  return pairs.sort((a, b) => b.similarity - a.similarity);
}

/** A match is at least this many nodes of the syntax tree in a row, which is about a line. */
const MATCH_LENGTH = 10;
/** Code beyond this many tokens, which is some 2,000 lines, is not compared. */
const MAX_TOKENS = 20_000;

/** Where in the submission a fingerprint comes from. Lines count from 0. */
interface Span {
  readonly path: string;
  readonly lines: readonly number[];
}

type Fingerprints = ReadonlyMap<number, readonly Span[]>;

/** A file that does not parse has none. */
async function fingerprintsOf({ files }: Sources): Promise<Fingerprints> {
  // An automaton is short, so none of its fingerprints is winnowed out.
  const filter = new WinnowFilter(MATCH_LENGTH, 1);
  const found = new Map<number, Span[]>();
  let room = MAX_TOKENS;
  for (const [path, text] of Object.entries(files)) {
    const tokens = room > 0 && !/\.json$/i.test(path) ? await tokensOf(text, room).catch(() => []) : [];
    room -= tokens.length;
    for (const { hash, start, stop } of filter.fingerprints(tokens.map(({ kind }) => kind))) {
      const span = { path, lines: [...new Set(tokens.slice(start, stop + 1).map(({ line }) => line))] };
      if (!found.get(hash)?.push(span)) found.set(hash, [span]);
    }
  }
  return found;
}

async function tokensOf(text: string, most: number): Promise<{ kind: string; line: number }[]> {
  // Compiling drops types, comments, and declarations that nothing uses.
  const output = await transform(text, {
    loader: "ts",
    treeShaking: true,
    sourcemap: "external",
    logLevel: "silent",
  });
  const program = parse(output.code, { ecmaVersion: "latest", sourceType: "module", locations: true });
  const map = new SourceMap(JSON.parse(output.map));
  const tokens = [];
  for (const node of nodesUnder(program)) {
    const kind = kindOf(node);
    if (kind === undefined || !node.loc) continue;
    const place = map.findEntry(node.loc.start.line - 1, node.loc.start.column);
    if (tokens.push({ kind, line: "originalLine" in place ? place.originalLine : 0 }) >= most) break;
  }
  return tokens;
}

/** A node and all under it but imports, parents first. It does not recurse, since a student's code may nest very deep. */
function* nodesUnder(root: AnyNode): Generator<AnyNode> {
  for (const stack = [root]; stack.length > 0; ) {
    const node = stack.pop() as AnyNode;
    if (node.type === "ImportDeclaration") continue;
    yield node;
    const children: AnyNode[] = Object.values(node)
      .flat()
      .filter((child) => typeof child?.type === "string");
    for (const child of children.sort((a, b) => a.start - b.start).reverse()) stack.push(child);
  }
}

/** Every name is alike, and so is every string. What a copier adds or drops at will has no kind. */
function kindOf(node: AnyNode): string | undefined {
  if (/^(Program|BlockStatement|ExpressionStatement|ReturnStatement|EmptyStatement)$/.test(node.type))
    return undefined;
  if (node.type.includes("Function")) return "Function";
  if (node.type === "Literal") return typeof node.value === "string" ? "string" : String(node.value);
  return "operator" in node ? node.operator.replace(/^([=!])==$/, "$1=") : node.type;
}
