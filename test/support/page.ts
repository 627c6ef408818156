import { viewerAssets } from "../../src/platform/viewer-assets.ts";
import { viewerPage as pageWith } from "../../src/report/viewer/page.ts";

export const viewerPage = (story, options) => pageWith(story, options, viewerAssets());
