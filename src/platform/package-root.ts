import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Two folders up, from the source and from the build alike. */
export const PACKAGE_ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A path in the build. The tests replace this function, to build when a test first needs it. */
export const inBuild = (path = ""): string => join(PACKAGE_ROOT, "dist", path);
