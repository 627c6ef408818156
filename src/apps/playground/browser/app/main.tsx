import { render } from "preact";
import { App } from "./app.tsx";
import { menu } from "./driving.ts";
import { openFiles } from "./files.ts";
import { check, stop } from "./jobs.ts";
import { openFirst } from "./projects.ts";
import { dialog, job, project } from "./state.ts";
import { compiler, prepareSandbox } from "./workers.ts";

openFirst();
render(<App />, document.getElementById("app") as HTMLElement);

// These listen first, or the editor would take the key or the file for text.
addEventListener(
  "keydown",
  (event) => {
    if (dialog.value) return;
    if (event.key === "Escape") {
      menu.value = undefined;
      const isTyping = event.target instanceof Element && event.target.closest("#editor");
      if (job.value && !isTyping) stop();
    }
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    void check();
  },
  { capture: true },
);
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    void openFiles([...event.dataTransfer.files]);
  },
  { capture: true },
);

// The compiler is slow the first time, so it has that time while the user reads. Compiling runs nothing.
prepareSandbox();
compiler()
  .then((ready) => ready.call("compile", project.value.files, project.value.spec))
  .catch(() => {});
