import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Move } from "./drive-panel.tsx";
import { clicked, menu } from "./driving.ts";
import { frames } from "./page-data.ts";
import { run, step } from "./state.ts";

/** The viewer of saved pages, in a frame with no origin, since what it shows was made by users' code. */
export function RunView() {
  const frame = useRef<HTMLIFrameElement>(null);
  useLayoutEffect(() => connect(frame.current as HTMLIFrameElement), []);
  return (
    <>
      <iframe id="viewer" ref={frame} title="The run" sandbox="allow-scripts" srcdoc={frames.viewer} />
      <Menu />
    </>
  );
}

function Menu() {
  if (menu.value === undefined) return null;
  const { offers, x, y } = menu.value;
  const style = { left: `clamp(0px, ${x}px, 100% - 21rem)`, top: `min(${y + 12}px, 50%)` };
  return (
    <ul id="menu" class="moves" style={style} aria-label="Moves here">
      {offers.map((offer) => (
        <Move key={offer.move.event} offer={offer} />
      ))}
    </ul>
  );
}

function connect(frame: HTMLIFrameElement): void {
  // The viewer reports each step that it shows, and those of a run that has been replaced mean nothing.
  let unanswered = 0;
  const show = () => {
    if (run.value === undefined) return;
    unanswered++;
    frame.contentWindow?.postMessage(
      { type: "ringleader:show", model: run.value.model, step: step.peek() },
      "*",
    );
  };
  let hasStarted = false;
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data?.type === "ringleader:pick") clicked(data.way, data.node, Number(data.x), Number(data.y));
    if (data?.type !== "ringleader:step") return;
    if (!hasStarted) {
      hasStarted = true;
      effect(show);
    } else if (unanswered > 0) unanswered--;
    else step.value = Number(data.step);
  });
}
