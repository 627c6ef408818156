import { readFileSync } from "node:fs";
import { graph } from "../../model/network/build.ts";
import { inBuild } from "../../platform/package-root.ts";
import { viewerAssets } from "../../platform/viewer-assets.ts";
import { hashOf, headWithPolicy, jsonScript } from "../../report/html.ts";
import { viewerPage } from "../../report/viewer/page.ts";
import type { Story } from "../../trace/story.ts";
import { templates } from "./gallery.ts";
import { PAYLOADS, type PageContent } from "./project.ts";

const asset = (name: string) => readFileSync(inBuild(`apps/playground/assets/${name}`));
const text = (name: string) => String(asset(name));

/** The viewer needs a run to open on. This one is never seen. */
const BLANK: Story = {
  kind: "machine",
  network: { ...graph([1], [], false).wiring, inputs: undefined },
  steps: [{ event: "machine", label: "start", state: 0 }],
};

/** The playground as one page. It holds no spec but those of `gallery`. */
export function playgroundPage(content: PageContent): string {
  const [app, style, sandbox] = ["app.js", "app.css", "sandbox.js"].map(text);
  const viewer = viewerAssets();
  const framed = { script: viewer.script + text("picker.js"), style: viewer.style + text("picker.css") };
  const frames = { viewer: viewerPage(BLANK, { title: "Run" }, framed), sandbox: sandboxPage(sandbox) };
  // A frame inherits this policy and adds its own, so this one must allow all that the frames need.
  const policy = [
    `script-src ${[app, framed.script, sandbox].map(hashOf).join(" ")} ${CODE_FROM_TEXT}`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "worker-src blob: data:",
    ...(content.live ? ["connect-src 'self'"] : []),
  ];
  return `${headWithPolicy("Ringleader playground", style, policy, '\n<link rel="icon" href="data:,">')}
<body>
<div id="app"><noscript>The playground needs JavaScript.</noscript></div>
${data("content", content)}
${data("templates", templates())}
${data("frames", frames)}
<script>${app}</script>
${PAYLOADS.map((name) => data(name, asset(`${name}.gz`).toString("base64"))).join("\n")}
${data("notices", text("notices.txt"))}
</body>
</html>
`;
}

const data = (name: string, value: unknown) => jsonScript(`${name}-data`, value);

const CODE_FROM_TEXT = "'unsafe-eval' blob: data:";

/** Users' code runs in a worker of this frame, which has no origin and may fetch nothing. */
function sandboxPage(script: string): string {
  const policy = `default-src 'none'; script-src ${hashOf(script)} ${CODE_FROM_TEXT}; worker-src blob: data:`;
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><script>${script}</script>`;
}
