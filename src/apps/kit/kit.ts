// What a student is given for an assignment: the starter, the handout, a grader and a playground.

import { UserError } from "../../model/base/errors.ts";
import { esbuild } from "../../platform/esbuild.ts";
import type { LoadedAssignment } from "../../platform/load-assignment.ts";
import { manifestIn, packageFiles } from "../../platform/own-package.ts";
import { PACKAGE_ROOT } from "../../platform/package-root.ts";
import { playgroundPage } from "../playground/page.ts";
import { givenFiles } from "./given-files.ts";
import { handoutText } from "./handout.ts";
import { materialsOf } from "./materials.ts";
import { studentCopy } from "./student-copy.ts";

export interface Kit {
  readonly starter: string;
  /** The instructor's files that go out whole, and the variables that the visible rules bring along. */
  readonly given: readonly string[];
  readonly names: readonly string[];
  /** By path: the files that are made for it, and those that are copied from elsewhere. */
  readonly texts: Readonly<Record<string, string>>;
  readonly copies: ReadonlyMap<string, string>;
}

/** All that a student needs for an assignment, and nothing that gives it away. */
export async function kitFor(loaded: LoadedAssignment): Promise<Kit> {
  const { assignment, code } = loaded;
  const { name, starter: text, starterFile, handout: written } = materialsOf(loaded, "kit");
  if (assignment.spec.properties.every((property) => assignment.hidden.includes(property.name)))
    throw new UserError("every property is hidden, so a student could not grade anything. Show at least one");
  const helpers = await givenFiles(starterFile, code);
  const starter = `${name}.ts` in helpers ? `my-${name}.ts` : `${name}.ts`;
  const usage = { command: `node ${LAUNCHER}`, assignment: name, starter };
  const work = { [starter]: text, ...helpers, [`${name}.md`]: handoutText(written, assignment, usage) };
  const { rules, names } = await studentCopy(code);
  refuseHiddenNames(assignment.hidden, { ...work, "the code of a visible property": rules });
  const rulesFile = `${GRADER}/specs/${name}/assignment.ts`;
  const texts = {
    ...work,
    ...projectFiles(name, starter),
    "playground.html": playgroundPage({
      gallery: [
        {
          name: `${name} assignment`,
          files: { ...work, [rulesFile]: rules },
          spec: rulesFile,
          automaton: starter,
          graded: true,
          folded: [rulesFile],
          provenance: { spec: { name }, automaton: starter },
        },
      ],
      command: usage.command,
    }),
    [rulesFile]: rules,
    [`${GRADER}/specs/${name}/spec.ts`]: 'export { default } from "./assignment.ts";\n',
  };
  const copies = new Map([...packageFiles()].map(([place, path]) => [`${GRADER}/${place}`, path]));
  return { starter, given: ["starter.ts", "handout.md", ...Object.keys(helpers)], names, texts, copies };
}

/** A name of one word, such as "terminates", may be there by chance, so it counts only in quotes. */
function refuseHiddenNames(hidden: readonly string[], texts: Record<string, string>): void {
  for (const [where, text] of Object.entries(texts)) {
    const name = hidden.find((each) => text.includes(/\s/.test(each) ? each : `"${each}"`));
    if (name !== undefined)
      throw new UserError(
        `${where} names the hidden property "${name}", so no kit was written. Take it out there`,
      );
  }
}

const GRADER = "grader";
const LAUNCHER = "ringleader.js";

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

/** The compiler is the one part that differs between systems, and a zip may lose its permission to run. */
const LAUNCHER_TEXT = `#!/usr/bin/env node
// Runs the copy of Ringleader that is in this folder.
import { chmodSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("./${GRADER}/package.json", import.meta.url));
try {
  chmodSync(require.resolve(\`@esbuild/\${process.platform}-\${process.arch}/bin/esbuild\`), 0o755);
} catch {}
try {
  require("esbuild").transformSync("");
} catch {
  console.error('This kit was made on another kind of computer. Run "npm install" in its folder, once.');
  process.exit(2);
}
await import("./${GRADER}/dist/cli/main.js");
`;

/** What makes a kit's folder a project for Node, npm and an editor. */
function projectFiles(name: string, starter: string): Record<string, string> {
  const { name: own, version, license, type, exports, dependencies } = manifestIn(PACKAGE_ROOT);
  const grade = `node ${LAUNCHER} grade ${name} ${starter}`;
  const library = (folder: string) => [`./${GRADER}/node_modules/${folder}`];
  return {
    [LAUNCHER]: LAUNCHER_TEXT,
    [`${GRADER}/package.json`]: json({
      name: own,
      version,
      license,
      type,
      exports,
      dependencies,
      private: true,
    }),
    "package.json": json({
      name: "ringleader-kit",
      private: true,
      type: "module",
      bin: { ringleader: LAUNCHER },
      scripts: {
        test: grade,
        grade,
        watch: `${grade} --watch`,
        "hand-in": `node ${LAUNCHER} hand-in ${name} ${starter}`,
      },
      dependencies: { esbuild: esbuild().version },
    }),
    "tsconfig.json": json({
      compilerOptions: {
        strict: true,
        noEmit: true,
        target: "es2023",
        module: "preserve",
        allowImportingTsExtensions: true,
        skipLibCheck: true,
        types: [],
        paths: {
          ringleader: [`./${GRADER}/dist/model/api.d.ts`],
          immer: library("immer"),
          "ts-pattern": library("ts-pattern"),
        },
      },
      exclude: [GRADER, "grades", "node_modules"],
    }),
    "README.md": `# ${name}

You need Node 20 or later. Read [the handout](${name}.md), and fill in \`${starter}\`.

| To | Do |
| --- | --- |
| Grade yourself | \`npm test\`, or \`${grade}\` |
| Do so whenever you save | \`npm run watch\` |
| Hand in | \`npm run hand-in\`, and upload the zip that it writes |
| Work in a browser, with nothing installed | Open \`playground.html\`. It keeps its own copy of your work, and has its own Hand in |

Open this folder in your editor, and it knows the types.
`,
  };
}
