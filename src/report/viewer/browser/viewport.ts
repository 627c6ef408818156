// Zooming and panning the network. Zooming moves the nodes apart, and panning is the pane's own scrolling.
import type { Point } from "../view-model.ts";
import { byId, clamp } from "./dom.ts";
import { distance } from "./geometry.ts";
import { drawNetwork } from "./network.ts";
import { actorOf, type Moment } from "./selectors.ts";

const MAX_ZOOM = 16;
/** In pixels. A press that moves less is a click. */
const DRAG = 5;

export class Viewport {
  private readonly pane = byId("network");
  private zoom = 1;
  private points: readonly Point[] = [];

  constructor() {
    this.watchDrags();
  }

  reset(): void {
    this.zoom = 1;
    this.pane.removeAttribute("data-zoomed");
  }

  draw(moment: Moment): void {
    this.pane.toggleAttribute("data-zoomed", this.zoom > 1.01);
    this.points = drawNetwork(moment, this.zoom);
  }

  /** Centres on the chosen node, or else the one that acts, or else the nearest: a ring's middle is empty. */
  zoomBy(factor: number, moment: Moment): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.pane;
    const gaps = this.points.map((point) =>
      distance(point, [scrollLeft + clientWidth / 2, scrollTop + clientHeight / 2]),
    );
    const acting = this.zoom > 1.01 ? undefined : actorOf(moment.step);
    const node = moment.selected ?? acting ?? gaps.indexOf(Math.min(...gaps));
    this.zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    this.draw(moment);
    this.centreOn(node);
  }

  /** Pans only if the node is out of view. */
  reveal(node: number | undefined): void {
    if (node === undefined) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.pane;
    const [x, y] = [this.points[node][0] - scrollLeft, this.points[node][1] - scrollTop];
    if (Math.min(x, y, clientWidth - x, clientHeight - y) < 40) this.centreOn(node);
  }

  /** In thirds of the pane. */
  pan(across: number, down: number): void {
    this.pane.scrollBy((across * this.pane.clientWidth) / 3, (down * this.pane.clientHeight) / 3);
  }

  private centreOn(node: number): void {
    const [x, y] = this.points[node];
    this.pane.scrollTo(x - this.pane.clientWidth / 2, y - this.pane.clientHeight / 2);
  }

  /** A finger scrolls the pane anyway, so this is for the mouse. */
  private watchDrags(): void {
    const { pane } = this;
    let grip: { readonly at: Point; readonly scroll: Point } | undefined;
    pane.addEventListener("pointerdown", ({ pointerType, button, clientX, clientY, target }) => {
      // The pane itself is the target only on its scroll bars.
      const drags = pointerType === "mouse" && button === 0 && target !== pane && this.zoom > 1.01;
      grip = drags ? { at: [clientX, clientY], scroll: [pane.scrollLeft, pane.scrollTop] } : undefined;
    });
    pane.addEventListener("pointermove", ({ pointerId, buttons, clientX, clientY }) => {
      if (buttons !== 1) grip = undefined;
      if (!grip || (!pane.hasPointerCapture(pointerId) && distance(grip.at, [clientX, clientY]) < DRAG))
        return;
      // The capture also keeps the release from being a click on a node.
      pane.setPointerCapture(pointerId);
      pane.scrollTo(grip.scroll[0] + grip.at[0] - clientX, grip.scroll[1] + grip.at[1] - clientY);
    });
  }
}
