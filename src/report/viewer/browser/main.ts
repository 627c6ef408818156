// The page's script: which run is shown, at which step, and the controls that change that.
import type { ViewModel } from "../view-model.ts";
import { byId, clamp, classes, isLecture } from "./dom.ts";
import { drawLegend } from "./marks.ts";
import { Viewport } from "./network.ts";
import { drawDetails, drawFields, drawHeading, drawStep, reserveStep, revealRows } from "./panels.ts";
import { actorOf, LAST, type Moment, model, setModel, stepName } from "./selectors.ts";
import { drawSpaceTime, followStep, showCauses, watchSpaceTime } from "./space-time.ts";

/** With more actors than this, the space-time diagram needs the page's full height. */
const MAX_ACTORS_WHEN_SHORT = 8;

const hasNetwork = () => model.places.length > 0;

/** Takes over the page's markup, so a page has one. */
class Viewer {
  readonly viewport = new Viewport();
  /** While it is set the player waits, since a redraw between press and release would swallow the click. */
  isPressed = false;
  private moment: Moment = { step: 0, selected: undefined, lap: 1 };
  private player: number | undefined;
  private network = "";
  /** Leaving full screen takes a while, in which another lecture may begin. */
  private isLeaving = false;

  constructor(private readonly onStep: (step: number) => void) {
    watchSpaceTime(
      (step) => this.go(step),
      () => drawSpaceTime(this.moment),
    );
    // In real full screen the browser keeps Escape for itself.
    addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement && !this.isLeaving) this.setLecture(false);
      this.isLeaving = false;
      if (!isLecture()) this.leaveFullScreen();
    });
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.resize()));
    for (const id of ["network", "time"]) sizes.observe(byId(id), { box: "border-box" });
  }

  get step(): number {
    return this.moment.step;
  }

  /** Shows a run in place of the last. On the same network, the zoom and the chosen node stay. */
  show(run: ViewModel, step: number): void {
    setModel(run);
    const network = JSON.stringify([run.places, run.actors.map(({ name }) => name)]);
    if (network !== this.network) {
      this.viewport.reset();
      this.moment = { ...this.moment, selected: undefined };
    }
    this.network = network;
    const tall = run.actors.length > MAX_ACTORS_WHEN_SHORT;
    document.body.className = classes(run.kind, {
      tall,
      fields: !hasNetwork(),
      processes: run.frames[0].accesses !== undefined,
    });
    byId("time").style.setProperty("--lanes", String(run.actors.length));
    byId("slider").setAttribute("max", String(LAST));
    drawHeading();
    drawLegend();
    showCauses(byId("causes").ariaPressed === "true");
    reserveStep();
    this.go(step);
  }

  /** The reader takes over from the player. */
  go(step: number): void {
    this.pause();
    this.moveTo(step, 1);
  }

  next(): void {
    this.pause();
    this.advance();
  }

  togglePlay(): void {
    if (this.player !== undefined) {
      this.pause();
      return;
    }
    if (this.hasEnded()) this.moveTo(0, 1);
    byId("play").textContent = "Pause";
    const tick = () => {
      if (!this.isPressed) this.advance();
      if (this.hasEnded()) this.pause();
    };
    this.player = setInterval(tick, clamp(60_000 / LAST, 80, 900));
  }

  /** Choosing the chosen node lets go of it. */
  select(actor: number | undefined): void {
    if (!hasNetwork()) return;
    const selected = actor === this.moment.selected ? undefined : actor;
    this.moment = { ...this.moment, selected };
    this.draw();
    this.viewport.reveal(selected);
    revealRows();
  }

  selectNext(by: 1 | -1): void {
    const { length } = model.actors;
    this.select(((this.moment.selected ?? (by > 0 ? -1 : 0)) + by + length) % length);
  }

  toggleCauses(): void {
    showCauses(byId("causes").ariaPressed !== "true");
    this.draw();
  }

  zoom(factor: number): void {
    if (hasNetwork()) this.viewport.zoomBy(factor, this.moment);
  }

  /** The layout does not depend on real full screen, which a browser or a frame may refuse. */
  setLecture(isOn: boolean): void {
    if (isOn === isLecture()) return;
    document.documentElement.toggleAttribute("data-lecture", isOn);
    byId("lecture").setAttribute("aria-pressed", String(isOn));
    if (isOn && document.fullscreenEnabled && navigator.userActivation.isActive)
      document.documentElement.requestFullscreen().catch(() => {});
    if (!isOn) this.leaveFullScreen();
    if (isFramed) parent.postMessage({ type: "ringleader:lecture", isOn }, "*");
    else this.onStep(this.step);
    this.resize();
  }

  private leaveFullScreen(): void {
    this.isLeaving = document.fullscreenElement !== null;
    if (this.isLeaving) document.exitFullscreen().catch(() => {});
  }

  private resize(): void {
    reserveStep();
    this.draw();
    revealRows();
  }

  private hasEnded(): boolean {
    return this.step === LAST && model.loopsTo === undefined;
  }

  private advance(): void {
    const { step, lap } = this.moment;
    if (step === LAST && model.loopsTo !== undefined) this.moveTo(model.loopsTo + 1, lap + 1);
    else this.moveTo(step + 1, lap);
  }

  private pause(): void {
    clearInterval(this.player);
    this.player = undefined;
    byId("play").textContent = "Play";
  }

  private moveTo(step: number, lap: number): void {
    this.moment = { ...this.moment, step: clamp(step, 0, LAST), lap };
    this.draw();
    revealRows();
    if (hasNetwork() && this.moment.selected === undefined) this.viewport.reveal(actorOf(this.step));
    this.onStep(this.step);
  }

  private draw(): void {
    const { moment, step } = this;
    const slider = byId("slider") as HTMLInputElement;
    slider.value = String(step);
    slider.setAttribute("aria-valuetext", stepName(step));
    byId("position").textContent = `${model.noun} ${step} of ${LAST}`;
    document.body.toggleAttribute("data-at-end", step === LAST);
    const spent = { first: step === 0, back: step === 0, next: this.hasEnded(), last: step === LAST };
    for (const [id, flag] of Object.entries(spent)) byId(id).setAttribute("aria-disabled", String(flag));
    drawStep(moment);
    drawDetails(moment);
    if (hasNetwork()) this.viewport.draw(moment);
    else drawFields(moment);
    followStep(moment);
    drawSpaceTime(moment);
  }
}

type Commands = Record<string, (() => void) | undefined>;

/** Listens to the buttons, the keys and the slider. */
function watchControls(viewer: Viewer): void {
  const buttons: Commands = {
    first: () => viewer.go(0),
    back: () => viewer.go(viewer.step - 1),
    play: () => viewer.togglePlay(),
    next: () => viewer.next(),
    last: () => viewer.go(LAST),
    verdict: () => viewer.go(LAST),
    "zoom-in": () => viewer.zoom(1.5),
    "zoom-out": () => viewer.zoom(1 / 1.5),
    causes: () => viewer.toggleCauses(),
    lecture: () => viewer.setLecture(!isLecture()),
    diagram: () =>
      byId("diagram").setAttribute("aria-pressed", String(!byId("time").toggleAttribute("hidden"))),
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
    c: buttons.causes,
    l: buttons.lecture,
    L: buttons.lecture,
    Escape: () => viewer.select(undefined),
  };
  const lectureKeys: Commands = {
    ArrowUp: buttons.back,
    ArrowDown: buttons.next,
    // A clicker sends F5 to start a slide show, and the browser would reload the page.
    F5: () => {},
    Escape: buttons.lecture,
  };

  addEventListener("keydown", (event) => {
    const { key, shiftKey, altKey, ctrlKey, metaKey, target } = event;
    const command = (isLecture() && lectureKeys[key]) || keys[key];
    if (!command || altKey || ctrlKey || metaKey || (key === " " && target instanceof HTMLButtonElement))
      return;
    // Otherwise a focused slider would move a second time.
    event.preventDefault();
    if (shiftKey && key.startsWith("Arrow")) viewer.go(viewer.step + (command === buttons.back ? -10 : 10));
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

/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_DELAY = 100;

const IN_LECTURE = "-lecture";

const isFramed = parent !== window;
let pending: number | undefined;

/** The address has the step and the view, so that a reload keeps them. A frame tells the page around it instead. */
function onStep(step: number): void {
  if (isFramed) parent.postMessage({ type: "ringleader:step", step }, "*");
  else {
    clearTimeout(pending);
    const address = `#${step}${isLecture() ? IN_LECTURE : ""}`;
    pending = setTimeout(() => history.replaceState(null, "", address), ADDRESS_DELAY);
  }
}

/** "page.html#12" opens at step 12, and "#end" at the last. */
function stepInAddress(): number {
  const wanted = location.hash.slice(1);
  return wanted.startsWith("end") ? Infinity : Number.parseInt(wanted, 10) || 0;
}

const viewer = new Viewer(onStep);

/** Every run comes in through here: the page's own, and any that a page around it gives. */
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
viewer.setLecture(location.hash.endsWith(IN_LECTURE));
