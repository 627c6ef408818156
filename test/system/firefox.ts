// Drives the installed Firefox over WebDriver BiDi. Playwright needs a patched one, and Puppeteer would add a third to `npm ci`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import WebSocket from "ws";
import { folderWith } from "../support/cli.ts";
import { onPath } from "../support/on-path.ts";

/** WebDriver's codes for the keys that type nothing. */
export const KEYS = { home: "\uE011", right: "\uE014", delete: "\uE017" };

export async function openInFirefox(url) {
  const profile = folderWith({ "user.js": 'user_pref("network.dns.disabled", true);' });
  const flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"];
  const child = spawn(onPath("firefox-esr"), flags, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  onTestFinished(async () => void (child.kill() && (await exited)));
  let printed = "";
  child.stderr.on("data", (text) => {
    printed += text;
  });
  await expect.poll(() => printed).toMatch(/ws:\S+\s/);
  const socket = new WebSocket(`${/ws:\S+/.exec(printed)[0]}/session`);
  await once(socket, "open");

  // One command is under way at a time, and no events are asked for, so the next message is its answer.
  async function send(method, params) {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { error, message, result } = JSON.parse((await once(socket, "message"))[0]);
    if (error) throw new Error(`${method}: ${message}`);
    return result;
  }
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport: { width: 1280, height: 720 } });
  await send("browsingContext.navigate", { context, url, wait: "complete" });

  const evaluate = async (expression, target = { context }) =>
    (await send("script.evaluate", { expression, target, awaitPromise: false })).result;
  const all = (selector) => `[...document.querySelectorAll(${JSON.stringify(selector)})]`;
  const textsIn = async (selector, target) =>
    (await evaluate(`${all(selector)}.map((each) => each.textContent)`, target)).value.map(
      ({ value }) => value,
    );
  const perform = (type, actions) =>
    send("input.performActions", { context, actions: [{ type, id: type, actions }] });
  return {
    texts: (selector) => textsIn(selector),
    async textsInFrame(frame, selector) {
      const { value } = await evaluate(`${all(frame)}[0].contentWindow`);
      return textsIn(selector, { context: value.context });
    },
    async click(selector, text = "") {
      const find = () =>
        evaluate(`${all(selector)}.find((each) => each.textContent.includes(${JSON.stringify(text)}))`);
      await expect.poll(find).toHaveProperty("sharedId");
      const origin = { type: "element", element: { sharedId: (await find()).sharedId } };
      const press = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      await perform("pointer", [{ type: "pointerMove", x: 0, y: 0, origin }, ...press]);
    },
    type: (keys) =>
      perform(
        "key",
        [...keys].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      ),
    reload: () => send("browsingContext.reload", { context, wait: "complete" }),
  };
}
