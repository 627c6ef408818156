import type { Provenance } from "../../trace/file.ts";

/** A spec or an assignment with all that it imports, as text. Paths are relative and use `/`. */
export interface Project {
  readonly name: string;
  /** In the order of their tabs. Markdown is shown as it is written, and cannot be edited. */
  readonly files: Readonly<Record<string, string>>;
  /** The file whose default export is the spec or the assignment. */
  readonly spec: string;
  /** A file whose automaton takes the place of the spec's own. */
  readonly automaton?: string;
  /** `spec` exports an assignment, by which `automaton` can be graded. */
  readonly graded?: boolean;
  /** Files that get no tab. They are no secret: anyone can read them in the page's source. */
  readonly folded?: readonly string[];
}

export interface GalleryEntry extends Project {
  /** The heading that it stands under. */
  readonly group?: string;
  readonly description?: string;
  /** How the command names its code. A saved run says so, as long as the spec has not been edited. */
  readonly provenance?: Provenance;
}

/** What a page holds besides the program. */
export interface PageContent {
  readonly gallery: readonly GalleryEntry[];
  /** The name of the entry that a first visit opens. The first, by default. */
  readonly open?: string;
  /** The first entry mirrors files on the disk, and the page's server sends it again when they are saved. */
  readonly live?: boolean;
}

/** The parts that are unpacked only when they are needed. Each is gzipped, in base 64. */
export const PAYLOADS = ["engine", "compiler", "esbuild", "language"] as const;

export type Payload = (typeof PAYLOADS)[number];

export const isCode = (path: string) => /\.([cm]?[jt]s|json)$/i.test(path);

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
