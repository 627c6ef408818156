import { sha256 } from "@noble/hashes/sha2.js";
import { tidy } from "./text.ts";

/**
 * All that comes before a page's body. Nothing may be fetched, and nothing but this style and script may apply.
 * A page in a `srcdoc` frame falls under this policy too, so its own are given as `framed`.
 */
export function htmlHead(
  title: string,
  style: string,
  script?: string,
  framed?: { readonly style: string; readonly script: string },
): string {
  const hashes = (...texts: (string | undefined)[]) =>
    texts.flatMap((text) => (text === undefined ? [] : hashOf(text))).join(" ");
  const scripts = hashes(script, framed?.script);
  return headWithPolicy(title, style, [
    ...(scripts === "" ? [] : [`script-src ${scripts}`]),
    `style-src ${hashes(style, framed?.style)}`,
    "require-trusted-types-for 'script'",
  ]);
}

/** The page may do only what these directives of a content security policy allow. */
export function headWithPolicy(title: string, style: string, allowed: readonly string[], more = ""): string {
  const policy = ["default-src 'none'", ...allowed, "base-uri 'none'", "form-action 'none'"];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>${more}
<style>${style}</style>
</head>`;
}

export function escaped(text: string): string {
  return tidy(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Data for a page's script. No text in it can end the element. */
export function jsonScript(id: string, value: unknown): string {
  return `<script id="${id}" type="application/json">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>`;
}

/** How a policy names a script or style that it allows. */
export function hashOf(text: string): string {
  return `'sha256-${btoa(String.fromCharCode(...sha256(new TextEncoder().encode(text))))}'`;
}
