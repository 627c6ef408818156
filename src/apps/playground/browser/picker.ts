// Runs in the viewer's frame. It tells the playground which message or node was clicked, and takes its keys and theme.
const tell = (type: string, fields = {}) =>
  parent.postMessage({ type: `ringleader:${type}`, ...fields }, "*");

addEventListener(
  "click",
  ({ target, detail, clientX: x, clientY: y }) => {
    // The second click of a double click would hit whatever has moved under the pointer.
    if (detail > 1) return;
    const mark = target instanceof Element && target.closest("#network :is([data-in-flight], [data-actor])");
    const [way, node] = ["data-way", "data-actor"].map((name) => (mark ? mark.getAttribute(name) : null));
    tell("pick", { way, node: node === null ? null : Number(node), x, y });
  },
  // Before the viewer draws again, which takes the mark out of the page.
  { capture: true },
);

addEventListener("keydown", ({ key }) => key === "Escape" && tell("escape"));

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  if (data?.type === "ringleader:key") dispatchEvent(new KeyboardEvent("keydown", data));
  // The playground's switch outranks the system's preference.
  if (data?.type === "ringleader:theme") document.documentElement.style.colorScheme = data.theme;
});

export {};
