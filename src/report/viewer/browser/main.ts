// The page's script. Every run comes in through `showRun`: the page's own, and any that a page around it gives.
import type { ViewModel } from "../view-model.ts";
import { watchControls } from "./controls.ts";
import { byId } from "./dom.ts";
import { Viewer } from "./viewer.ts";

/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_DELAY = 100;

const isFramed = parent !== window;
let pending: number | undefined;

/** So that a reload keeps the step. A frame tells the page around it instead. */
function onStep(step: number): void {
  if (isFramed) parent.postMessage({ type: "ringleader:step", step }, "*");
  else {
    clearTimeout(pending);
    pending = setTimeout(() => history.replaceState(null, "", `#${step}`), ADDRESS_DELAY);
  }
}

/** "page.html#12" opens at step 12, and "#end" at the last. */
function stepInAddress(): number {
  const wanted = location.hash.slice(1);
  return wanted === "end" ? Infinity : Number.parseInt(wanted, 10) || 0;
}

const viewer = new Viewer(onStep);

function showRun(model: ViewModel, step = Infinity): void {
  viewer.show(model, step);
}

Object.assign(window, { showRun });
addEventListener("message", ({ source, data }) => {
  if (isFramed && source === parent && data?.type === "ringleader:show") showRun(data.model, data.step);
});
addEventListener("hashchange", () => viewer.go(stepInAddress()));
watchControls(viewer);
showRun(JSON.parse(byId("view-model").textContent), stepInAddress());
