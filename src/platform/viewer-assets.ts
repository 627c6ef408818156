import type { ViewerAssets } from "../report/viewer/page.ts";
import { esbuild } from "./esbuild.ts";
import { inBuild } from "./package-root.ts";

let assets: ViewerAssets | undefined;

export function viewerAssets(): ViewerAssets {
  assets ??= { script: build("main.ts"), style: build("style.css") };
  return assets;
}

function build(entry: string): string {
  const { outputFiles } = esbuild().buildSync({
    entryPoints: [`./${entry}`],
    absWorkingDir: inBuild("report/viewer/browser"),
    write: false,
    bundle: true,
    minify: true,
    target: "es2022",
    tsconfigRaw: { compilerOptions: { alwaysStrict: true } },
    logLevel: "silent",
  });
  return outputFiles[0].text;
}
