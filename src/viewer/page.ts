import { counted } from "../base/words.ts";
import type { Spec } from "../model/spec.ts";
import { describeEnvironment } from "../network/environment.ts";
import { describeNetwork } from "../network/notation.ts";
import { escaped, htmlHead } from "../report/html.ts";
import { premiseLines } from "../report/induction-text.ts";
import { stepNoun } from "../report/step-text.ts";
import { partNote } from "../report/story-text.ts";
import { tidy } from "../report/text.ts";
import { lengthOf, type Story } from "../trace/story.ts";
import { buildViewModel } from "./build-view-model.ts";
import type { Headline, Judgement } from "./headline.ts";
import { hintsFor } from "./hints.ts";

export interface ViewerOptions extends Judgement {
  readonly title: string;
  readonly draw?: Spec["draw"];
}

/** The bundles of browser/main.ts and browser/style.css. The platform builds them. */
export interface ViewerAssets {
  readonly script: string;
  readonly style: string;
}

/** With more actors than this, the space-time diagram needs the page's full height. */
const MAX_ACTORS_WHEN_SHORT = 8;

/** One self-contained page that steps through a run. The same story gives the same bytes. */
export function viewerPage(
  story: Story,
  { title, draw, headline, notes = [] }: ViewerOptions,
  { script, style }: ViewerAssets,
): string {
  const hinted = hintsFor(story, draw);
  const model = buildViewModel(story, hinted);
  const lines = [...notes, premiseLines(story).join(" "), hinted.problem].flatMap((text) =>
    text ? [`<p class="note">${escaped(tidy(text))}</p>`] : [],
  );
  const machine = story.kind === "machine";
  return `${htmlHead(title, style, script)}
<body class="${story.kind}${model.actors.length > MAX_ACTORS_WHEN_SHORT ? " tall" : ""}">
<header>
<div><h1>${escaped(title)}</h1><p id="setting">${escaped(setting(story))}</p></div>
${verdict(story, headline)}
<div id="notes">${lines.join("\n")}</div>
<noscript><p class="note">This page needs JavaScript to show the run.</p></noscript>
</header>
<main>
<section id="stage" aria-label="${machine ? "State" : "Network"}">
<div id="network"></div>
<div id="zoom"><button id="zoom-out" aria-label="Zoom out" title="Zoom out (-)">−</button><button id="zoom-in" aria-label="Zoom in" title="Zoom in (+)">+</button></div>
<ul id="legend" aria-label="Legend"></ul>
</section>
<aside>
<section id="step" aria-live="polite"></section>
<section id="details"></section>
</aside>
<section id="time" aria-label="Space-time diagram"></section>
</main>
<nav aria-label="Steps">
<button id="first" title="Home">Start</button>
<button id="back" title="Left arrow">← Back</button>
<button id="play" title="Space">Play</button>
<button id="next" title="Right arrow">Next →</button>
<button id="last" title="End">End</button>
<input id="slider" type="range" min="0" max="${lengthOf(story)}" value="0" aria-label="Step" autocomplete="off">
<span id="position"></span>
</nav>
<script id="view-model" type="application/json">${JSON.stringify(model).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}

function setting(story: Story): string {
  const { shape, directed, uids, channels } = story.network;
  const length = counted(lengthOf(story), stepNoun(story));
  if (story.kind === "machine" && channels.length === 0) return length;
  const full = describeNetwork(story.network);
  const links = counted(directed ? channels.length : channels.length / 2, directed ? "arc" : "link");
  const network = full.length <= 70 ? full : `${shape} of ${counted(uids.length, "node")} and ${links}`;
  return [network, ...describeEnvironment(story.network.environment), length].join(" · ");
}

const MARKS = { passes: "✓", fails: "✗", undecided: "?" };

function verdict({ failure }: Story, headline: Headline | undefined): string {
  if (headline || !failure) {
    const { tone, text } = headline ?? { tone: "undecided", text: "No property was checked" };
    return `<p id="verdict" class="${tone}">${MARKS[tone]} ${escaped(text)}</p>`;
  }
  return `<button id="verdict" class="fails" title="Go to the failure">✗ Broken: <b>${escaped(failure.property)}</b>${escaped(partNote(failure))}</button>`;
}
