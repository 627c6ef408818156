import { byId, fill, html } from "./dom.ts";
import { model } from "./selectors.ts";

export function drawHeading(): void {
  const { title, setting, tone, verdict, broken, notes } = model.heading;
  document.title = title;
  document.querySelector("h1")?.replaceChildren(title);
  byId("setting").textContent = setting;
  const attributes = { id: "verdict", class: tone, title: broken && "Go to the failure" };
  byId("verdict").replaceWith(
    html(broken ? "button" : "p", attributes, verdict, broken && [html("b", {}, broken[0]), broken[1]]),
  );
  fill(
    byId("notes"),
    notes.map((note) => html("p", { class: "note" }, note)),
  );
}
