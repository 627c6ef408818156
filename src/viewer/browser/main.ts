import { byId, clamp } from "./dom.ts";
import { drawLegend } from "./legend.ts";
import { drawNetwork, zoomNetwork } from "./network.ts";
import { drawDetails, drawMachine, drawStep } from "./panels.ts";
import { LAST, MACHINE, type Moment, model, stepName } from "./selectors.ts";
import { drawSpaceTime, followStep, watchSpaceTime } from "./space-time.ts";

const slider = byId("slider") as HTMLInputElement;
let moment: Moment = { step: 0, selected: undefined };
let player: number | undefined;

function draw(): void {
  const { step } = moment;
  slider.value = String(step);
  slider.setAttribute("aria-valuetext", stepName(step));
  byId("position").textContent = `${model.noun} ${step} of ${LAST}`;
  const spent = { first: step === 0, back: step === 0, next: following() === step, last: step === LAST };
  for (const [id, flag] of Object.entries(spent)) byId(id).setAttribute("aria-disabled", String(flag));
  drawStep(moment);
  if (MACHINE) drawMachine(moment);
  else {
    drawDetails(moment);
    drawNetwork(moment);
  }
  followStep(step);
  drawSpaceTime(moment);
}

function show(step: number): void {
  moment = { ...moment, step: clamp(step, 0, LAST) };
  draw();
}

/** The reader takes over from the player. */
function go(step: number): void {
  pause();
  show(step);
}

function following(): number {
  return moment.step < LAST ? moment.step + 1 : (model.loopsTo ?? LAST - 1) + 1;
}

function select(actor: number | undefined): void {
  moment = { ...moment, selected: actor === moment.selected ? undefined : actor };
  draw();
  byId("details").scrollTo(0, 0);
}

function pause(): void {
  clearInterval(player);
  player = undefined;
  byId("play").textContent = "Play";
}

function play(): void {
  if (following() === moment.step) show(0);
  byId("play").textContent = "Pause";
  const advance = () => {
    show(following());
    if (following() === moment.step) pause();
  };
  player = setInterval(advance, clamp(60_000 / LAST, 80, 900));
}

const commands = {
  first: () => go(0),
  back: () => go(moment.step - 1),
  play: () => (player === undefined ? play() : pause()),
  next: () => go(following()),
  last: () => go(LAST),
  verdict: () => go(LAST),
  "zoom-in": () => MACHINE || zoomNetwork(1.5, moment),
  "zoom-out": () => MACHINE || zoomNetwork(1 / 1.5, moment),
};

const keys: Record<string, (() => unknown) | undefined> = {
  ArrowLeft: commands.back,
  ArrowRight: commands.next,
  // These two are what a presenter's clicker sends.
  PageUp: commands.back,
  PageDown: commands.next,
  Home: commands.first,
  End: commands.last,
  " ": commands.play,
  "+": commands["zoom-in"],
  "=": commands["zoom-in"],
  "-": commands["zoom-out"],
  Escape: () => select(undefined),
};

function onKey(event: KeyboardEvent): void {
  const { key, shiftKey, altKey, ctrlKey, metaKey, target } = event;
  const command = keys[key];
  if (!command || altKey || ctrlKey || metaKey || (key === " " && target instanceof HTMLButtonElement))
    return;
  // Or a focused slider would move a second time.
  event.preventDefault();
  if (shiftKey && key.startsWith("Arrow")) go(moment.step + (key === "ArrowLeft" ? -10 : 10));
  else command();
}

function onClick({ target }: MouseEvent): void {
  const actor = target instanceof Element && target.closest("[data-actor]")?.getAttribute("data-actor");
  if (actor) select(Number(actor));
}

/** "page.html#12" opens at step 12, and "#end" at the last. */
function followAddress(): void {
  const wanted = location.hash.slice(1);
  go(wanted === "end" ? LAST : Number.parseInt(wanted, 10) || 0);
}

for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
slider.addEventListener("input", () => go(slider.valueAsNumber));
addEventListener("keydown", onKey);
addEventListener("click", onClick);
addEventListener("hashchange", followAddress);
watchSpaceTime(go, () => drawSpaceTime(moment));
if (!MACHINE) drawLegend();
followAddress();
const sizes = new ResizeObserver(() => requestAnimationFrame(draw));
for (const id of ["network", "time"]) sizes.observe(byId(id), { box: "border-box" });
