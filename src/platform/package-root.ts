import { fileURLToPath } from "node:url";

/** Two folders up, from the source and from the build alike. */
export const PACKAGE_ROOT = fileURLToPath(new URL("../..", import.meta.url));
