import { expect, test } from "vitest";
import { bundledGallery } from "../../../src/apps/playground/gallery.ts";
import { placed, withFileRenamed } from "../../../src/apps/playground/project.ts";

const GALLERY = bundledGallery();
const entry = (wanted) => GALLERY.find(({ name }) => name === wanted);
const MINE = "export default synchronous({ mine: true });";

test("an automaton that is opened is the one that is judged, even if it is named like the spec's own", () => {
  const standIn = placed({ "other.ts": "export default synchronous({});" }, entry("lcr"), "");
  for (const open of [entry("lcr assignment"), standIn]) {
    const { files, automaton } = placed({ "automaton.ts": MINE }, open, open.automaton);
    expect(files[automaton]).toBe(MINE);
  }
});

test("of two files with one name, the one on show is replaced", () => {
  const open = { name: "two", spec: "spec.ts", files: { "spec.ts": "", "a/rules.ts": "", "b/rules.ts": "" } };
  expect(placed({ "rules.ts": "new" }, open, "b/rules.ts").files).toEqual({
    ...open.files,
    "b/rules.ts": "new",
  });
});

test("an automaton that comes with an assignment is graded by it", () => {
  const files = { "assignment.ts": "export default assignment({});", "mine.ts": MINE };
  expect(placed(files, entry("lcr"), "")).toMatchObject({ automaton: "mine.ts", graded: true });
});

test("no two entries of the gallery share a name, and so a draft", () => {
  expect(new Set(GALLERY.map(({ name }) => name)).size).toBe(GALLERY.length);
});

test("a spec does not open on another's automaton", () => {
  expect(Object.keys(entry("yoyo-lazy").files)[0]).toBe("specs/yoyo-lazy/spec.ts");
});

test.each([
  "export const larger = Math.max;",
  "export default function larger() {}",
  "export default { n: 1 };",
])("a helper joins the project, and is not its automaton: %s", (text) => {
  const { files, automaton } = placed({ "helpers.ts": text }, entry("lcr assignment"), "lcr.ts");
  expect([automaton, files["helpers.ts"], files["lcr.ts"]]).toEqual([
    "lcr.ts",
    text,
    entry("lcr assignment").files["lcr.ts"],
  ]);
});

test("the imports of a renamed file follow it, however they name it", () => {
  const files = {
    "a/spec.ts": `import x from "./old"; import './old.js'; import "./older.ts"; const text = "./old";`,
    "a/old.ts": "",
    "a/older.ts": "",
    "b/other.ts": 'export * from "../a/old.ts"; import "./old.ts";',
    "b/old.ts": "",
  };
  const renamed = withFileRenamed(
    { name: "", spec: "a/spec.ts", automaton: "a/old.ts", files },
    "a/old.ts",
    "a/new.ts",
  );
  expect(renamed.automaton).toBe("a/new.ts");
  expect(Object.entries(renamed.files)).toEqual([
    ["a/spec.ts", `import x from "./new.ts"; import './new.ts'; import "./older.ts"; const text = "./old";`],
    ["a/new.ts", ""],
    ["a/older.ts", ""],
    ["b/other.ts", 'export * from "../a/new.ts"; import "./old.ts";'],
    ["b/old.ts", ""],
  ]);
});
