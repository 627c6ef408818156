import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { similarSection } from "../../../src/apps/course/report/overview.ts";
import { compare, likenessesOf } from "../../../src/apps/course/report/similar.ts";
import { loadAssignment } from "../../../src/platform/load-assignment.ts";
import { ROOT } from "../../support/cli.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const handedIn = (name) => read(`test/apps/course/submissions/hs/${name}.ts`);

/** Other names, strings, comments and layout, and a function that nothing calls. */
const disguised = (text) =>
  `// <b>All my own work</b>\nfunction unused(a) { return a * a + 1; }\n${text.replace(/^\/\/.*/gm, "")}`
    .replace(/\b(state|phase|hops|status|inbox|node|uid)\b/g, "my_$1")
    .replaceAll('"leader"', "'boss'")
    .replaceAll(", ", ",\n");

test("disguised copies are listed, and the starter and others' own work are not", async () => {
  const starter = read("specs/hs/starter.ts");
  const texts = {
    original: handedIn("announcing"),
    copy: disguised(handedIn("announcing")),
    edited: handedIn("decides-early"),
    own: handedIn("one-slip"),
    other: handedIn("quadratic"),
    reference: disguised(read("specs/hs/automaton.ts")),
    untouched: starter,
    alsoUntouched: `${starter}\n`,
    broken: "export default (",
    alsoBroken: "export default (",
  };
  const submissions = Object.entries(texts).map(([id, text]) => ({
    id,
    sources: { entry: "hs.ts", files: { "hs.ts": text } },
  }));
  const alike = await compare(await loadAssignment("hs"), [...submissions, { id: "nothing" }]);
  const { similar, likeReference } = likenessesOf(alike, submissions);
  expect(similar.map(({ ids }) => ids.join())).toEqual(["original,copy", "original,edited", "copy,edited"]);
  expect(similar.map(({ similarity }) => similarity === 1)).toEqual([true, false, false]);
  expect(likeReference).toEqual([{ id: "reference", reference: "hs", similarity: 1 }]);

  const section = similarSection(alike, String);
  expect(section).toMatch(/<mark>[^<]*my_phase/);
  expect(section).toContain("<span>// &#60;b&#62;All my own work");
});
