// Runs in the viewer's frame, and tells the playground which message or node was clicked.
addEventListener(
  "click",
  ({ target, clientX: x, clientY: y }) => {
    const mark = target instanceof Element && target.closest("#network :is([data-way], [data-actor])");
    const [way, node] = ["data-way", "data-actor"].map((name) => (mark ? mark.getAttribute(name) : null));
    parent.postMessage(
      { type: "ringleader:pick", way, node: node === null ? null : Number(node), x, y },
      "*",
    );
  },
  // Before the viewer draws again, which takes the mark out of the page.
  { capture: true },
);

const darkRules = [...document.styleSheets[0].cssRules].filter(
  (rule): rule is CSSMediaRule =>
    rule instanceof CSSMediaRule && /prefers-color-scheme: ?dark/.test(rule.conditionText),
);

// The playground's switch outranks the system's preference.
addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.type !== "ringleader:theme") return;
  document.documentElement.style.colorScheme = data.theme;
  for (const { media } of darkRules) media.mediaText = data.theme === "dark" ? "all" : "not all";
});

export {};
