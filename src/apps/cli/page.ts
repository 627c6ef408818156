import { replaceFile } from "../../platform/files.ts";
import { viewerAssets } from "../../platform/viewer-assets.ts";
import { plain } from "../../report/text.ts";
import type { ViewerOptions } from "../../report/viewer/page.ts";
import type { Story } from "../../trace/story.ts";

const PAGE = { name: "a page", fits: (content: Buffer) => /^\s*<(!doctype|html)/i.test(String(content)) };

export async function writePage(file: string, story: Story, options: ViewerOptions): Promise<void> {
  const { viewerPage } = await import("../../report/viewer/page.ts");
  writeHtml(file, viewerPage(story, options, viewerAssets()));
}

export function writeHtml(file: string, page: string): void {
  replaceFile(file, PAGE, page);
  console.error(plain(`Wrote ${file}`));
}
