import { strToU8, zipSync } from "fflate";
import { listed } from "../../model/base/words.ts";
import { replaceFile } from "../../platform/files.ts";
import { loadAssignment } from "../../platform/load-assignment.ts";
import { readSources } from "../../platform/sandbox/read-sources.ts";
import { plain } from "../../report/text.ts";
import { PROJECT_MANIFEST } from "../course/intake/item.ts";
import { nameOf } from "../kit/materials.ts";
import { handInFiles } from "../playground/hand-in.ts";
import { print } from "./output.ts";

const HAND_IN = { name: "an earlier hand-in", fits: (content: Buffer) => content.includes(PROJECT_MANIFEST) };

export async function handIn(source: string, file: string, flags: { readonly out?: string }): Promise<void> {
  const name = nameOf((await loadAssignment(source)).assignment);
  const { entry, files } = readSources(file);
  const texts = handInFiles({ assignment: `${name} assignment`, automaton: entry, files });
  const { out = `${name}-hand-in.zip` } = flags;
  const entries = Object.entries(texts).map(([path, text]) => [path, strToU8(text)]);
  replaceFile(out, HAND_IN, zipSync(Object.fromEntries(entries)));
  print([plain(`Wrote ${out}, with ${listed(Object.keys(files))}. Hand in that zip as it is.`)]);
}
