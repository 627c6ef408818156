import type { LinkLook, Look, Message } from "../view-model.ts";
import { byId, type Child, fill, html, svg } from "./dom.ts";
import {
  actionMark,
  dartMark,
  type Fate,
  linkMark,
  type NodeFlags,
  nodeMark,
  pillMark,
  restartMark,
} from "./marks.ts";
import { model } from "./selectors.ts";

/** Lists only the marks that this run uses. */
export function drawLegend(): void {
  const schedules = model.kind === "asynchronous";
  const hasStatus = (wanted: Look["status"]) => model.looks.some(({ status }) => status === wanted);
  const hasLink = (wanted: LinkLook["mark"]) =>
    model.links.some(({ look }) => look.some(([, { mark }]) => mark === wanted));
  const hasMessage = (test: (message: Message) => unknown) => model.messages.some(test);
  const sends = model.messages.length > 0;
  fill(byId("legend"), [
    ...model.legend.slice(0, 12).map(([shape, meaning]) => node(meaning, { shape })),
    hasStatus("leader") && node("leader", { status: "leader" }),
    hasStatus("not-leader") && node("not leader", { status: "not-leader" }),
    model.actors.some(({ wakes }) => wakes > 0) && node("asleep", {}, { asleep: true }),
    schedules && node("acts", {}, { acting: true }),
    Boolean(model.failure?.guilty.length) && node("guilty", {}, { guilty: true }),
    model.actors.some(({ byzantine }) => byzantine) && node("Byzantine", {}, { byzantine: true }),
    model.actors.some(({ down }) => down.length > 0) && node("crashed", {}, { crashed: true }),
    model.actors.some(({ down }) => down[0]?.[1] !== undefined) && entry("restarts", restartMark(12)),
    model.frames.some(({ action }) => action !== undefined) && entry("action", actionMark(12)),
    hasLink("flipped") && link("flipped"),
    hasLink("pruned") && link("pruned"),
    sends && schedules && pill("in flight", "waiting"),
    sends && pill(schedules ? "just sent" : "carried this round", "sent"),
    sends && schedules && pill("just received", "delivered"),
    hasMessage(({ ignored }) => ignored) && pill("ignored", "ignored"),
    hasMessage(({ lost, unsent }) => lost !== undefined && !unsent) && pill("lost", "lost"),
    hasMessage(({ unsent }) => unsent) && pill("not sent", "unsent"),
    hasMessage(({ copied }) => copied !== undefined) &&
      entry("duplicated", svg("text", { class: "says" }, "×2")),
    entry(
      model.kind === "machine" ? "changes" : "output changes",
      svg("rect", { class: "change", x: -5, y: -5, width: 10, height: 10 }),
    ),
    sends && entry("message", dartMark(0, 14), "when-crowded"),
  ]);
}

function entry(meaning: string, mark: Child, name?: string): HTMLElement {
  return html(
    "li",
    { class: name },
    svg("svg", { viewBox: "-17 -14 34 28", "aria-hidden": "true" }, mark),
    meaning,
  );
}

function node(meaning: string, look: Partial<Look>, flags: NodeFlags = {}): HTMLElement {
  return entry(meaning, nodeMark({ shape: "circle", ...look }, 8.5, flags));
}

function link(mark: "flipped" | "pruned"): HTMLElement {
  return entry(
    mark,
    linkMark((along) => [32 * along - 16, 0], mark === "flipped", mark, 12),
  );
}

function pill(meaning: string, fate: Fate): HTMLElement {
  return entry(meaning, pillMark(["m"], 11, 0, fate));
}
