// Which run is shown, at which step, and the commands that change that.
import type { ViewModel } from "../view-model.ts";
import { drawDetails, drawFields, revealRow } from "./details.ts";
import { byId, clamp, classes } from "./dom.ts";
import { drawHeading } from "./heading.ts";
import { drawLegend } from "./legend.ts";
import { actorOf, LAST, type Moment, model, setModel, stepName } from "./selectors.ts";
import { drawSpaceTime, followStep, watchSpaceTime } from "./space-time.ts";
import { drawStep } from "./step-panel.ts";
import { Viewport } from "./viewport.ts";

/** With more actors than this, the space-time diagram needs the page's full height. */
const MAX_ACTORS_WHEN_SHORT = 8;

const hasNetwork = () => model.places.length > 0;

/** Takes over the page's markup, so a page has one. */
export class Viewer {
  readonly viewport = new Viewport();
  /** While it is set the player waits, since a redraw between press and release would swallow the click. */
  isPressed = false;
  private moment: Moment = { step: 0, selected: undefined, lap: 1 };
  private player: number | undefined;
  private network = "";

  constructor(private readonly onStep: (step: number) => void) {
    watchSpaceTime(
      (step) => this.go(step),
      () => drawSpaceTime(this.moment),
    );
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.draw()));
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
    document.body.className = classes(run.kind, { tall, fields: !hasNetwork() });
    byId("time").style.setProperty("--lanes", String(run.actors.length));
    byId("slider").setAttribute("max", String(LAST));
    drawHeading();
    drawLegend();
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
    revealRow(selected ?? -1);
  }

  selectNext(by: 1 | -1): void {
    const { length } = model.actors;
    this.select(((this.moment.selected ?? (by > 0 ? -1 : 0)) + by + length) % length);
  }

  zoom(factor: number): void {
    if (hasNetwork()) this.viewport.zoomBy(factor, this.moment);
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
    if (hasNetwork() && this.moment.selected === undefined) this.viewport.reveal(actorOf(this.step));
    this.onStep(this.step);
  }

  private draw(): void {
    const { moment, step } = this;
    const slider = byId("slider") as HTMLInputElement;
    slider.value = String(step);
    slider.setAttribute("aria-valuetext", stepName(step));
    byId("position").textContent = `${model.noun} ${step} of ${LAST}`;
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
