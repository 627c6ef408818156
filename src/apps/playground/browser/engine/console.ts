// Stands in for node/console-to-stderr.ts: what users' code logs is shown on the page.
import { showLogged } from "../../../../model/value/show.ts";
import { link } from "./page-link.ts";

const MAX_LINES = 200;
const MAX_LENGTH = 1000;

let lines = 0;

for (const name of ["log", "error", "warn", "info", "debug"] as const) {
  console[name] = (...values: unknown[]) => {
    if (++lines > MAX_LINES + 1) return;
    const words = values.map((value) => (typeof value === "string" ? value : showLogged(value)));
    link.page.tell(
      "log",
      lines > MAX_LINES ? "… (the rest is left out)" : words.join(" ").slice(0, MAX_LENGTH),
    );
  };
}
