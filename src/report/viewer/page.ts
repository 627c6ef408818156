import type { Story } from "../../trace/story.ts";
import { escaped, htmlHead, jsonScript } from "../html.ts";
import { buildViewModel, type ViewerOptions } from "./build-view-model.ts";
import type { Heading } from "./view-model.ts";

export type { ViewerOptions };

/** The bundles of browser/main.ts and browser/style.css. The platform builds them. */
export interface ViewerAssets {
  readonly script: string;
  readonly style: string;
}

/** One self-contained page that steps through a run. The same story gives the same bytes. */
export function viewerPage(
  story: Story,
  options: ViewerOptions,
  { script, style }: ViewerAssets,
  overview?: string,
): string {
  const model = buildViewModel(story, options);
  return `${htmlHead(options.title, style, script)}
<body>
<header>
${header(model.heading)}
</header>
<main>
<section id="stage" aria-label="Picture">
<div id="network" tabindex="0"></div>
<div id="key">
<ul id="legend" aria-label="Legend"></ul>
<div id="zoom"><button id="diagram" title="Show or hide the space-time diagram" aria-pressed="true">Diagram</button><button id="zoom-out" aria-label="Zoom out" title="Zoom out (-)">−</button><button id="zoom-in" aria-label="Zoom in" title="Zoom in (+)">+</button></div>
</div>
</section>
<div id="side">
<section id="step" aria-label="This step" aria-live="polite" tabindex="0"></section>
<section id="details" aria-label="After this step" tabindex="0"></section>
</div>
<section id="time" aria-label="Space-time diagram" tabindex="0"><div id="sheet"><svg id="canvas" aria-hidden="true"></svg></div></section>
</main>
<nav aria-label="Steps">${overview ? `<a id="overview" href="${escaped(overview)}">← Overview</a>` : ""}
<button id="first" title="Home">Start</button>
<button id="back" title="Left arrow">← Back</button>
<button id="play" title="Space">Play</button>
<button id="next" title="Right arrow">Next →</button>
<button id="last" title="End">End</button>
<input id="slider" type="range" min="0" value="0" aria-label="Step" autocomplete="off">
<span id="position"></span>
<button id="causes" title="Dim the events that did not lead to the failure (C)" aria-pressed="false" hidden>Causes</button>
<button id="lecture" title="Give the picture the whole screen (L)" aria-pressed="false">Lecture</button>
</nav>
${jsonScript("view-model", model)}
<script>${script}</script>
</body>
</html>
`;
}

/** The heading can be read without the script, which draws it again for each run that it is given. */
function header({ title, setting, tone, verdict, broken, notes }: Heading): string {
  const judged = broken
    ? `<button id="verdict" class="${tone}">${escaped(verdict)}<b>${escaped(broken[0])}</b>${escaped(broken[1])}</button>`
    : `<p id="verdict" class="${tone}">${escaped(verdict)}</p>`;
  return `<div><h1>${escaped(title)}</h1><p id="setting">${escaped(setting)}</p></div>
${judged}
<div id="notes">${notes.map((note) => `<p class="note">${escaped(note)}</p>`).join("\n")}</div>
<noscript><p class="note">This page needs JavaScript to show the run.</p></noscript>`;
}
