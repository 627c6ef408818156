// What makes a kit's folder a project for Node, npm and an editor.
import { createRequire } from "node:module";

export const GRADER = "grader";
export const LAUNCHER = "ringleader.js";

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

export function projectFiles(name: string, starter: string): Record<string, string> {
  const { version }: typeof import("esbuild") = createRequire(import.meta.url)("esbuild");
  const grade = `node ${LAUNCHER} grade ${name} ${starter}`;
  const library = (folder: string) => [`./${GRADER}/node_modules/${folder}`];
  return {
    [LAUNCHER]: LAUNCHER_TEXT,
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
      dependencies: { esbuild: version },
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
