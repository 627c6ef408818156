import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { playgroundPage } from "../../../src/apps/playground/page.ts";
import { folderWith, ROOT, ringleader, start } from "../../support/cli.ts";
import { visit } from "../browser.ts";
import { FIRST_BUG, GALLERY, playground, using } from "./playground.ts";

async function explore() {
  const spec = readFileSync(join(ROOT, "examples/first-bug/spec.ts"));
  const folder = folderWith({ "spec.ts": spec, "automaton.ts": FIRST_BUG, "other.ts": "// not imported" });
  const { child, printed } = start(["explore", "spec.ts"], folder);
  onTestFinished(() => void child.kill());
  await expect.poll(() => printed.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\n/);
  return { folder, address: new URL(printed.stdout) };
}

test("playground writes one file of under 12 MB, which holds nothing of this machine", async () => {
  const folder = folderWith({ "spec.ts": "mine" });
  expect(await ringleader(["playground", "--out", "p.html"], folder)).toMatchObject({ code: 0 });
  const page = readFileSync(join(folder, "p.html"));
  expect(page.length).toBeLessThan(12e6);
  expect(page.includes(ROOT)).toBe(false);
  expect(await ringleader(["playground", "--out", "spec.ts"], folder)).toMatchObject({ code: 2 });
});

test("a page with a gallery of its own holds none of the bundled specs", () => {
  const [lcr, own] = ["LeLann", "A leader election on a ring"];
  expect(playgroundPage({ gallery: GALLERY }).includes(lcr)).toBe(true);
  const page = playgroundPage({ gallery: GALLERY.slice(0, 1) });
  expect([page.includes(lcr), page.includes(own)]).toEqual([false, true]);
});

test("explore follows a saved file, and checks it again", async () => {
  const { folder, address } = await explore();
  const user = using(await visit(address.href));
  expect(await user.judge()).toBe("violated");
  writeFileSync(join(folder, "automaton.ts"), FIRST_BUG.replace("seen >=", "seen ==="));
  await expect.poll(() => user.page.textContent("#outcome b")).toBe("holds");
  await user.press("automaton.ts");
  expect(await user.code()).toContain("seen ===");
});

test("explore refuses a foreign Host, and serves nothing but the page", async () => {
  const { folder, address } = await explore();
  const get = async (path, host = address.host) => {
    const [response] = await once(request(address, { path, headers: { host } }).end(), "response");
    return [response.statusCode, (await response.toArray()).join("")];
  };
  const [status, page] = await get("/", `localhost:${address.port}`);
  expect([status, page.includes("// not imported")]).toEqual([200, false]);
  for (const host of [`example.org:${address.port}`, `localhost.example.org:${address.port}`, "localhost:1"])
    for (const path of ["/", "/events"]) expect((await get(path, host))[0]).toBe(403);
  for (const path of ["/other.ts", "/spec.ts", "/../other.ts", join(folder, "other.ts")])
    expect((await get(path))[0]).toBe(404);
  expect(await ringleader(["explore", "spec.ts", "--port", address.port], folder)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("in use"),
  });
  expect(await ringleader(["explore", "missing.ts"], folder)).toMatchObject({ code: 2 });
});

test("users' code reaches neither the page's own host, nor the page, nor its storage", async () => {
  const requests = [];
  const html = playgroundPage({ gallery: GALLERY.slice(0, 1) });
  const server = createServer(({ url }, response) => {
    requests.push(url);
    response.writeHead(200, { "Content-Type": "text/html", "Access-Control-Allow-Origin": "*" }).end(html);
  });
  server.on("upgrade", ({ url }, socket) => requests.push(url) && socket.destroy());
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const user = using(await visit(`http://${host}/`));
  await user.page.evaluate(() => {
    globalThis.heard = [];
    globalThis.channel = Object.assign(new BroadcastChannel("page"), {
      onmessage: ({ data }) => heard.push(data),
    });
  });
  await user.type(`const url = "http://${host}/";
    const events = (made) => new Promise((resolve, reject) => Object.assign(made, { onopen: resolve, onmessage: resolve, onerror: reject }));
    const attempts = [
      () => fetch(url + "fetch"),
      () => import(url + "import"),
      () => { const request = new XMLHttpRequest(); request.open("GET", url + "xhr", false); request.send(); },
      () => events(new WebSocket("ws://${host}/socket")),
      () => events(new EventSource(url + "events")),
      () => new FontFace("a", "url(" + url + "font)").load(),
      () => events(new Worker("data:text/javascript,fetch('" + url + "nested').then(() => postMessage(1), reportError)")),
      () => localStorage.length,
      () => indexedDB.open("drafts"),
      () => parent.document,
    ];
    new BroadcastChannel("page").postMessage("hello");
    for (const attempt of attempts) console.log(await (async () => attempt())().then(() => "reached", () => "refused"));
    ${FIRST_BUG}`);
  expect(await user.judge()).toBe("violated");
  expect((await user.page.textContent("#side > details pre")).split("\n")).toEqual(Array(10).fill("refused"));
  expect([requests, await user.page.evaluate("heard")]).toEqual([["/"], []]);
});

test("a report that users' code has forged cannot put markup on the page", async () => {
  const user = await playground();
  await user.type(`const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (message) {
      const [first, second] = message.value?.value?.rows ?? [];
      if (first) first.name = { type: "i", props: { id: "forged" }, constructor: undefined };
      if (second) second.name = '<i id="forged">';
      postMessage.call(this, message);
    };
    ${FIRST_BUG}`);
  await user.judge();
  expect(await user.page.textContent("#results")).toContain('<i id="forged">');
  expect(await user.page.locator("#forged").count()).toBe(0);
});
