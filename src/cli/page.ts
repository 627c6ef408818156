import { readFileSync } from "node:fs";
import { Mistake } from "../base/errors.ts";
import type { Story } from "../counterexample/story.ts";
import { plain } from "../report/text.ts";
import type { ViewerOptions } from "../report/viewer/page.ts";
import { fileSize } from "../workers/file-size.ts";
import { writeAtomically } from "../workers/write-atomically.ts";

export async function writePage(file: string, story: Story, options: ViewerOptions): Promise<void> {
  const { viewerPage } = await import("../report/viewer/page.ts");
  writeHtml(file, viewerPage(story, options));
}

export function writeHtml(file: string, page: string): void {
  // A slip of the command line must not cost a spec or a counterexample.
  if (fileSize(file) && !/^\s*<(!doctype|html)/i.test(readFileSync(file, "utf8"))) {
    throw new Mistake(`${file} is not a page, so it is not replaced`);
  }
  try {
    writeAtomically(file, page);
  } catch (error) {
    throw new Mistake(`${file} cannot be written: ${(error as Error).message}`);
  }
  console.error(plain(`Wrote ${file}`));
}
