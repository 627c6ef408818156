// The buttons, the keys and the slider.
import { byId } from "./dom.ts";
import { LAST } from "./selectors.ts";
import type { Viewer } from "./viewer.ts";

type Commands = Record<string, (() => void) | undefined>;

export function watchControls(viewer: Viewer): void {
  const buttons: Commands = {
    first: () => viewer.go(0),
    back: () => viewer.go(viewer.step - 1),
    play: () => viewer.togglePlay(),
    next: () => viewer.next(),
    last: () => viewer.go(LAST),
    verdict: () => viewer.go(LAST),
    "zoom-in": () => viewer.zoom(1.5),
    "zoom-out": () => viewer.zoom(1 / 1.5),
  };
  const keys: Commands = {
    ArrowLeft: buttons.back,
    ArrowRight: buttons.next,
    // These two are what a presenter's clicker sends.
    PageUp: buttons.back,
    PageDown: buttons.next,
    Home: buttons.first,
    End: buttons.last,
    " ": buttons.play,
    "+": buttons["zoom-in"],
    "=": buttons["zoom-in"],
    "-": buttons["zoom-out"],
    w: () => viewer.viewport.pan(0, -1),
    a: () => viewer.viewport.pan(-1, 0),
    s: () => viewer.viewport.pan(0, 1),
    d: () => viewer.viewport.pan(1, 0),
    n: () => viewer.selectNext(1),
    p: () => viewer.selectNext(-1),
    Escape: () => viewer.select(undefined),
  };

  addEventListener("keydown", (event) => {
    const { key, shiftKey, altKey, ctrlKey, metaKey, target } = event;
    const command = keys[key];
    if (!command || altKey || ctrlKey || metaKey || (key === " " && target instanceof HTMLButtonElement))
      return;
    // Or a focused slider would move a second time.
    event.preventDefault();
    if (shiftKey && key.startsWith("Arrow")) viewer.go(viewer.step + (key === "ArrowLeft" ? -10 : 10));
    else command();
  });

  addEventListener("click", ({ target, detail }) => {
    if (!(target instanceof Element)) return;
    const button = target.closest("button");
    // A button keeps the focus only if a key pressed it. After a click, Space is for playing.
    if (detail > 0) button?.blur();
    const actor = target.closest("[data-actor]")?.getAttribute("data-actor");
    if (actor) viewer.select(Number(actor));
    else if (button) buttons[button.id]?.();
  });

  for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "blur"]) {
    addEventListener(type, () => {
      viewer.isPressed = type === "pointerdown";
    });
  }

  const slider = byId("slider") as HTMLInputElement;
  slider.addEventListener("input", () => viewer.go(slider.valueAsNumber));
}
