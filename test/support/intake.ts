import { join } from "node:path";
import { readSubmissions } from "../../src/apps/course/intake/intake.ts";
import { CORRECT, zipOf } from "./class.ts";
import { folderWith } from "./cli.ts";

export const HELPER = "export const one = 1;";
export const importing = (path) => `import { one } from "${path}";\n${CORRECT}`;
export const NO_CODE = "there is no TypeScript or JavaScript file";

/** Each id, with its files (the entry first) or its problem. */
export const outline = ({ submissions }) =>
  submissions.map(({ id, sources, problem }) => `${id}: ${problem ?? Object.keys(sources.files).join(" ")}`);

export const inFolder = (folder, paths, options) =>
  readSubmissions(
    paths.map((path) => join(folder, path)),
    options,
  );
export const fromZip = async (files, options) =>
  inFolder(folderWith({ "in.zip": await zipOf(files) }), ["in.zip"], options);
export const fromFolder = (files, options) =>
  inFolder(
    folderWith(Object.fromEntries(Object.entries(files).map(([path, text]) => [`in/${path}`, text]))),
    ["in"],
    options,
  );
