import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { UserError } from "../../model/base/errors.ts";
import { suggestion } from "../../model/base/words.ts";
import { bundledNames, fileOfSpec } from "../../platform/load-spec.ts";
import { provenanceOf } from "../../platform/save.ts";
import { bundledGallery, readFiles } from "../playground/gallery.ts";
import { holdsAssignment } from "../playground/hand-in.ts";
import { playgroundPage } from "../playground/page.ts";
import type { GalleryEntry } from "../playground/project.ts";
import { serve } from "../playground/serve.ts";
import { print, writeHtml } from "./output.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

export function playground({ out, open }: { readonly out: string; readonly open?: boolean }): void {
  writeHtml(out, playgroundPage({ gallery: bundledGallery() }));
  print([`Open ${pathToFileURL(out)} in a browser.`]);
  if (!open) return;
  spawn(OPENERS[process.platform] ?? "xdg-open", [resolve(out)], { detached: true, stdio: "ignore" })
    .on("error", () => console.error("No browser could be started from here."))
    .unref();
}

interface Flags {
  readonly automaton?: string;
  readonly port?: number;
}

export async function explore(spec: string, { automaton, port }: Flags): Promise<void> {
  const file = fileOfSpec(spec);
  if (!existsSync(file) && !/[./\\]/.test(spec))
    throw new UserError(`there is no spec "${spec}".${suggestion(spec, bundledNames())}`);
  const modules = automaton === undefined ? [file] : [automaton, file];
  const read = (): GalleryEntry => {
    const { files, pathOf } = readFiles(modules, ".");
    return {
      name: basename(automaton ?? spec),
      group: "On your disk",
      description: resolve(automaton ?? file),
      files,
      spec: pathOf(file),
      automaton: automaton && pathOf(automaton),
      graded: automaton !== undefined && holdsAssignment({ files }),
      provenance: provenanceOf(spec, { spec, automaton }),
    };
  };
  const address = await serve({ modules, read, others: bundledGallery() }, port);
  print([address]);
  console.error("Open that in a browser. It follows your files as you save them. Ctrl-C stops.");
  // The program ends when a command returns.
  await new Promise(() => {});
}
