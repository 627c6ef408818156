import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { grade } from "../../../src/api/index.ts";
import { tiny, zipOf } from "../../support/class.ts";
import { folderWith } from "../../support/cli.ts";
import { lcrFile } from "../../support/files.ts";

/** XML 1.0's grammar for elements, attributes and text, which is all that the report has. */
function expectWellFormed(xml) {
  expect(xml).toMatch(/^[\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]*$/u);
  const open = [];
  const text = xml
    .replace(/^<\?xml[^<>]*\?>/, "")
    .replace(/&(amp|lt|gt|quot);/g, "")
    .replace(/<(\w+)(?: \w+="[^"<&]*")*(\/?)>|<\/(\w+)>/g, (_, opened, empty, closed) => {
      if (closed) expect(open.pop()).toBe(closed);
      else if (!empty) open.push(opened);
      return " ";
    });
  expect(open).toEqual([]);
  expect(text).not.toMatch(/[<&]|\]\]>/);
}

test("junit.xml is well formed whatever a student throws, logs or is called", async () => {
  const thrown = JSON.stringify('a ]]> b ]]> c \0\u001b\ud800\uffff &x; <i a="');
  // The sandbox finds the helper too, though its name is in another case and Unicode form.
  const code = `import "./cafe\u0301.ts";\n${lcrFile(`console.log(${thrown}); throw new Error(${thrown});`)}`;
  const folder = folderWith({
    ...tiny(),
    "class.zip": await zipOf({
      "<&\u0001]]>/]]>.ts": code,
      "<&\u0001]]>/Café.ts": "",
      "s2/\u0002]]>.pdf": "",
    }),
  });
  await grade(join(folder, "tiny.ts"), join(folder, "class.zip"), { out: join(folder, "out"), workers: 1 });
  const xml = readFileSync(join(folder, "out/junit.xml"), "utf8");
  expectWellFormed(xml);
  expect(xml).toMatch(/<failure message="[^"]*a \]\]&gt; b \]\]&gt; c/);
  expect(xml).toMatch(/<testsuites tests="\d+" failures="\d+" errors="\d+">/);
});
