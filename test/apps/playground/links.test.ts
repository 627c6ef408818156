import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { linkTo, readLink } from "../../../src/apps/playground/work-link.ts";

const project = { name: "é", spec: "a/spec.ts", files: { "a/spec.ts": "// </script> ✓\r\n" } };
const shared = { project, settings: { network: "3,1,2", environment: { loss: 1 } }, runs: [] };
const linkOf = (text) => `#v1.${gzipSync(text).toString("base64url")}`;

test("a link holds its work, also once a mail program has wrapped it", async () => {
  const link = `https://example.org/p.html${await linkTo(shared)}`;
  expect(await readLink(link.replace(/.{30}/g, "$&\r\n"))).toEqual(shared);
  expect(await readLink(link.replace(/.{30}/g, "$&\n> > "))).toEqual(shared);
  for (const text of [`${link}.`, `(${link})`, `<${link}>, thanks`, `${link}%29`, `see ${link} for more`])
    expect(await readLink(text)).toEqual(shared);
  expect(await readLink(linkOf(JSON.stringify(shared)))).toEqual(shared);
});

test.each([
  ["cut short", (link) => link.slice(0, -9)],
  ["changed", (link) => link.slice(0, 40) + (link[40] === "A" ? "B" : "A") + link.slice(41)],
  ["not a link", () => "#section"],
  ["without its spec", () => linkOf(JSON.stringify({ ...shared, project: { ...project, spec: "b.ts" } }))],
  ["with a path that leads out", () => linkOf(JSON.stringify(shared).replaceAll("a/spec", "../spec"))],
  ["with a bad run", () => linkOf(JSON.stringify({ ...shared, run: { file: "{}", step: 0 } }))],
  ["over 20 MB", () => linkOf(JSON.stringify(shared) + " ".repeat(21e6))],
])("a link that is %s is refused", async (_, spoil) => {
  await expect(readLink(spoil(await linkTo(shared)))).rejects.toThrow("damaged or cut short");
});

test("a link from a later version says so", async () => {
  await expect(readLink("#v3.abc")).rejects.toThrow("newer playground");
});
