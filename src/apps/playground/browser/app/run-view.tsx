// The viewer of saved pages, in a frame with no origin, since what it shows was made by users' code.

import { computed, effect, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { buildViewModel } from "../../../../report/viewer/build-view-model.ts";
import { recordedHeadline } from "../../../../report/viewer/headline.ts";
import { Menu } from "./drive-panel.tsx";
import { clicked, closeMenu, menu } from "./driving.ts";
import { frames, isDriving, pane, project, run, step, whyOutOfDate } from "./state.ts";
import { Button, sets } from "./widgets.tsx";

const frame = () => document.getElementById("viewer") as HTMLIFrameElement;

export const tellViewer = (type: string, fields: object) =>
  frame().contentWindow?.postMessage({ type: `ringleader:${type}`, ...fields }, "*");

export const isLecture = signal(false);

export function RunView() {
  useLayoutEffect(connect, []);
  return (
    <>
      <iframe id="viewer" title="The run" sandbox="allow-scripts" srcdoc={frames.viewer} />
      {isLecture.value && isDriving.value && (
        <Button
          id="all-moves"
          onClick={menu.value ? closeMenu : sets(menu, { way: null, node: "all", x: innerWidth, y: 32 })}
        >
          Moves
        </Button>
      )}
      <Menu />
    </>
  );
}

const caveat = computed(() => run.value && whyOutOfDate(run.value.basis));

/** The spec's labels are code, so they are missing until that may be run. */
const drawn = computed(() => {
  if (run.value === undefined || run.value.model) return run.value?.model;
  const notes = ["Drive takes this run over, and draws it with its spec's labels."];
  return buildViewModel(run.value.story, {
    title: project.peek().name,
    headline: recordedHeadline(run.value.story),
    notes,
  });
});

/** A run from earlier code or settings gets a neutral headline, since its verdict may no longer be true. */
const picture = computed(() => {
  const model = drawn.value;
  if (model === undefined || caveat.value === undefined) return model;
  const { verdict, notes } = model.heading;
  const heading = { tone: "undecided", verdict: `Earlier run: ${verdict}`, notes: [caveat.value, ...notes] };
  return { ...model, heading: { ...model.heading, ...heading } };
});

function connect(): void {
  // The viewer reports each step that it shows, and those of a run that has been replaced mean nothing.
  let unanswered = 0;
  const show = () => {
    if (run.value === undefined) return;
    unanswered++;
    tellViewer("show", { model: picture.value, step: step.peek() });
  };
  let hasStarted = false;
  addEventListener("message", ({ source, data }) => {
    if (source !== frame().contentWindow) return;
    if (data?.type === "ringleader:pick")
      clicked({ way: data.way, node: data.node, x: Number(data.x), y: Number(data.y) });
    if (data?.type === "ringleader:escape") closeMenu();
    if (data?.type === "ringleader:lecture") showLecture(data.isOn === true);
    if (data?.type !== "ringleader:step") return;
    if (!hasStarted) {
      hasStarted = true;
      effect(show);
    } else if (unanswered > 0) unanswered--;
    else step.value = Number(data.step);
  });
  // The page never gets the Escape that leaves the full screen, so it watches the screen.
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leaveLecture());
  pane.subscribe((shown) => shown === "code" && leaveLecture());
}

/** The page goes on the full screen, and not the frame alone, so that the menu of moves is still seen. */
function showLecture(isOn: boolean): void {
  isLecture.value = isOn;
  if (isOn) frame().focus();
  if (isOn !== Boolean(document.fullscreenElement))
    (isOn ? document.documentElement.requestFullscreen?.() : document.exitFullscreen())?.catch(() => {});
}

function leaveLecture(): void {
  if (isLecture.peek()) tellViewer("key", { key: "l" });
}

/** The viewer's keys for stepping and lecturing work wherever they have no use of their own. */
export function forwardKey(event: KeyboardEvent): void {
  const { key, shiftKey, altKey, ctrlKey, metaKey, target } = event;
  const isOwn =
    /^(Arrow(Left|Right)|Page(Up|Down)|Home|End|[lL])$/.test(key) ||
    (isLecture.value && !menu.value && key !== "Tab" && key !== "Enter");
  const isInField = target instanceof Element && target.closest("input, select, #editor");
  if (pane.value !== "run" || !isOwn || isInField || altKey || ctrlKey || metaKey) return;
  event.preventDefault();
  tellViewer("key", { key, shiftKey });
}
