import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { graph } from "../../model/network/build.ts";
import { inBuild } from "../../platform/package-root.ts";
import { viewerAssets } from "../../platform/viewer-assets.ts";
import { viewerPage } from "../../report/viewer/page.ts";
import type { Story } from "../../trace/story.ts";
import { PAYLOADS, type PageContent } from "./project.ts";

const asset = (name: string) => readFileSync(inBuild(`apps/playground/assets/${name}`));

/** The viewer needs a run to open on. This one is never seen. */
const BLANK: Story = {
  kind: "machine",
  network: { ...graph([1], [], false).wiring, inputs: undefined },
  steps: [{ event: "machine", label: "start", state: 0 }],
};

/** The playground as one page. It holds no spec but those of `gallery`. */
export function playgroundPage(content: PageContent): string {
  const [app, style, sandbox, picker, pickerStyle, notices] = [
    "app.js",
    "app.css",
    "sandbox.js",
    "picker.js",
    "picker.css",
    "notices.txt",
  ].map((name) => String(asset(name)));
  const viewer = viewerAssets();
  const framed = { script: viewer.script + picker, style: viewer.style + pickerStyle };
  const frames = { viewer: viewerPage(BLANK, { title: "Run" }, framed), sandbox: sandboxPage(sandbox) };
  // A frame inherits this policy and adds its own, so this one must allow all that the frames need.
  const policy = [
    "default-src 'none'",
    `script-src ${[app, framed.script, sandbox].map(hashOf).join(" ")} ${CODE_FROM_TEXT}`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "worker-src blob: data:",
    ...(content.live ? ["connect-src 'self'"] : []),
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ringleader playground</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<div id="app"><noscript>The playground needs JavaScript.</noscript></div>
${data("content", content)}
${data("frames", frames)}
<script>${app}</script>
${PAYLOADS.map((name) => data(name, asset(`${name}.gz`).toString("base64"))).join("\n")}
${data("notices", notices)}
</body>
</html>
`;
}

const CODE_FROM_TEXT = "'unsafe-eval' blob: data:";

/** Users' code runs in a worker of this frame, which has no origin and may fetch nothing. */
function sandboxPage(script: string): string {
  const policy = `default-src 'none'; script-src ${hashOf(script)} ${CODE_FROM_TEXT}; worker-src blob: data:`;
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><script>${script}</script>`;
}

function data(id: string, value: unknown): string {
  return `<script id="${id}-data" type="application/json">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>`;
}

function hashOf(script: string): string {
  return `'sha256-${createHash("sha256").update(script).digest("base64")}'`;
}
