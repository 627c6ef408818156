import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./cli.ts";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "counterexamples/README.md",
  "examples/README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).flatMap((name) =>
    name.endsWith(".md") ? [`docs/${name}`] : [],
  ),
];

export const FENCE = /^```(\w*)\n(.*?)^```$/gms;

export const read = (page) => readFileSync(join(ROOT, page), "utf8");
