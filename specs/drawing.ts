// What the pictures of several algorithms share.
import type { LinkHint } from "ringleader";

/** The links of a node in a tree: an arrow to its parent, if it has one. */
export function toParent(parent: number | null): (LinkHint | undefined)[] {
  return parent === null ? [] : [...Array(parent).fill(undefined), "out"];
}
