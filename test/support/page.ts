import { viewerAssets } from "../../src/node/viewer-assets.ts";
import { viewerPage as pageWith } from "../../src/viewer/page.ts";

export const viewerPage = (story, options) => pageWith(story, options, viewerAssets());
