import { describe, expect, test } from "vitest";
import { CORRECT, zipOf } from "../../support/class.ts";
import { folderWith } from "../../support/cli.ts";
import { fromZip, HELPER, importing, inFolder, outline } from "../../support/intake.ts";

describe("a zip's oddities", () => {
  const edited = async (files, edit) => {
    const zip = await zipOf(files);
    const replace = (from, to) => {
      while (zip.includes(from)) zip.write(to, zip.indexOf(from));
    };
    edit({ zip, replace, directory: zip.indexOf("PK\x01\x02") });
    return inFolder(folderWith({ "in.zip": zip }), ["in.zip"]);
  };

  test("names from macOS are UTF-8, though unmarked", async () => {
    const intake = await edited({ "café.ts": CORRECT }, ({ zip, directory }) =>
      zip.writeUInt16LE(0, directory + 8),
    );
    expect(outline(intake)).toEqual(["in: café.ts"]);
  });

  test("backslashes, a path that climbs, and a link", async () => {
    const files = [
      ["s1!lcr.ts", CORRECT],
      ["s2/up/lcr.ts", CORRECT],
      ["s3/lcr.ts", "../s1/lcr.ts", { mode: 0o120777 }],
    ];
    const intake = await edited(files, ({ replace }) => {
      replace("s1!", "s1\\");
      replace("s2/up/", "s2/../");
    });
    expect(outline(intake)).toEqual([
      "s1: lcr.ts",
      's2: lcr.ts has ".." in its path',
      "s3: lcr.ts is a link, which is not followed",
    ]);
  });

  test("a file that is longer than it says is not read", async () => {
    const intake = await edited({ "lcr.ts": CORRECT }, ({ zip, directory }) =>
      zip.writeUInt32LE(9, directory + 24),
    );
    expect(outline(intake)[0]).toContain("lcr.ts cannot be read: too many bytes");
  });

  test("too many entries are refused before any is read", async () => {
    const inner = await zipOf({ "lcr.ts": CORRECT });
    inner.writeUInt16LE(20_001, inner.length - 12);
    expect(outline(await fromZip({ "s1.zip": inner, "s2/lcr.ts": CORRECT }))).toEqual([
      "s1: it has over 20,000 entries",
      "s2: lcr.ts",
    ]);
  });

  test("two files of one name are never merged", async () => {
    const twice = (path) => [
      [path, CORRECT],
      [path, `${CORRECT}\n`],
    ];
    expect(outline(await fromZip(twice("lcr.ts")))).toEqual(["lcr: lcr.ts", "lcr-2: lcr.ts"]);
    expect(
      outline(
        await fromZip([
          ["lcr.ts", importing("./a.ts")],
          ["a.ts", HELPER],
          ["a.ts", ""],
        ]),
      ),
    ).toEqual(["in: it has two different files named a.ts"]);
  });
});
