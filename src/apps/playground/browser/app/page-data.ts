import type { PageContent, Payload } from "../../project.ts";

const read = (id: string) => JSON.parse(document.getElementById(`${id}-data`)?.textContent ?? "");

export const content: PageContent = read("content");
export const frames: { readonly viewer: string; readonly sandbox: string } = read("frames");

const parsed = new Promise((resume) => addEventListener("DOMContentLoaded", resume));

/** These follow the program in the page, so that it need not wait for them. */
export async function payload(name: Payload): Promise<string> {
  await parsed;
  return read(name);
}
