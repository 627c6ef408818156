import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "./support/cli.ts";
import { FENCE, PAGES, read } from "./support/pages.ts";

describe("links", () => {
  const prose = (page) => read(page).replace(FENCE, "");
  const anchorsOf = (page) =>
    [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

  test.each(PAGES)("in %s resolve", (page) => {
    const links = [...prose(page).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) => link);
    const broken = links.filter((link) => {
      const [path, anchor] = link.split("#");
      const target = path === "" ? page : join(dirname(page), path);
      if (!existsSync(join(ROOT, target))) return true;
      return anchor !== undefined && !anchorsOf(target).includes(anchor);
    });
    expect(broken).toEqual([]);
  });
});
