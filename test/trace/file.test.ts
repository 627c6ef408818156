import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { check, fuzz, minimize, replay } from "ringleader";
import { describe, expect, test } from "vitest";
import lcr from "../../specs/lcr/spec.ts";
import { writeAtomically } from "../../src/platform/files.ts";
import { fileText } from "../../src/trace/file.ts";
import { parseFile } from "../../src/trace/file-schema.ts";
import { lcrFile } from "../support/files.ts";
import { enterFolder, foundIn, SAVED } from "../support/saved.ts";

const save = async (spec, options = {}) => foundIn(await check(spec, { out: "out", ...options })).file;
const read = (file) => readFileSync(file, "utf8");

describe("writing", () => {
  test.each(["rounds", "schedule", "machine", "loop", "exception"])(
    "a failure of %s gives the same bytes in any folder, however its spec is named",
    async (kind) => {
      const folder = enterFolder();
      const first = read(await save(join(folder, `${kind}.ts`)));
      enterFolder();
      expect(read(await save(`./${kind}.ts`))).toBe(first);
      expect(first).not.toContain(basename(folder));
    },
  );

  test("different seeds that end at one failure give one file", async () => {
    enterFolder();
    for (const seed of [1, 2, 3]) await fuzz("rounds.ts", { seed, nodes: 15, out: "out" });
    expect(readdirSync("out")).toHaveLength(1);
  });

  test("an automaton and its exception have relative paths", async () => {
    const folder = enterFolder({ "mine/lcr.ts": lcrFile("throw new Error('no');") });
    const text = read(await save("lcr", { automaton: join(folder, "mine/lcr.ts") }));
    expect(text).not.toContain(basename(folder));
    expect(JSON.parse(text)).toMatchObject({
      spec: { name: "lcr" },
      automaton: "mine/lcr.ts",
      failure: { where: expect.stringMatching(/^mine\/lcr.ts:6:/) },
    });
  });

  test("an automaton's file is named beside a spec from code too", async () => {
    enterFolder({ "mine.ts": lcrFile('state.status = "leader";') });
    const file = await save(lcr, { automaton: "mine.ts" });
    expect((await replay(file, { spec: lcr })).status).toBe("fails");
  });

  test("a different file of the same name is kept", async () => {
    enterFolder();
    const first = await save("machine.ts");
    const text = read(first);
    writeFileSync(first, "my notes");
    const second = await save("machine.ts");
    expect(await save("machine.ts")).toBe(second);
    expect([read(first), read(second)]).toEqual(["my notes", text]);
    expect(readdirSync("out")).toHaveLength(2);
  });

  test("a folder that cannot be written costs the file, not the verdict", async () => {
    enterFolder();
    expect((await check("machine.ts", { out: "loop.ts/out" })).properties).toMatchObject([
      { verdict: "violated", message: expect.stringContaining("could not be saved") },
    ]);
  });

  test("a write that fails leaves what was there, and nothing else", () => {
    enterFolder({ "page.html": "old", "taken/file": "" });
    expect(() => writeAtomically("page.html", undefined)).toThrow();
    expect(() => writeAtomically("taken", "new")).toThrow();
    expect(read("page.html")).toBe("old");
    expect(readdirSync(".").sort()).toEqual(["page.html", "taken"]);
  });
});

describe("reading", () => {
  const text = SAVED["schedule.json"];
  const reversedKeys = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

  function replayOf(content) {
    enterFolder({ ...SAVED, "changed.json": content });
    return replay("changed.json");
  }

  test.each([
    ["a byte order mark", `\uFEFF${text}`],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["no spaces", JSON.stringify(JSON.parse(text))],
    ["tabs, and keys in another order", JSON.stringify(JSON.parse(text), reversedKeys, "\t")],
    ["escaped accents", text.replaceAll("é", "\\u00e9")],
  ])("a file with %s is the same file", async (_, content) => {
    const result = await replayOf(content);
    expect(result.status).toBe("fails");
    expect(result.differsAt).toBeUndefined();
  });

  test.each([
    ["empty", "", /is empty/],
    ["newer", text.replace('"version": 1', '"version": 5, "more": 1'), /version 5, from a newer Ringleader/],
    ["other JSON", '{"specs":[]}', /not a counterexample/],
    ["null", "null", /not a counterexample/],
    ["not JSON", "1-2 2-3", /not valid JSON/],
    ["given a last comma", text.replace(/\n}\n$/, ",}"), /read: it is not valid JSON/],
    ["edited in a value", text.replace('"message":-5', '"message":-4'), /edited.*checksum/],
    ["edited in a type", text.replace('"directed": false', '"directed": 0'), /edited.*network.directed/],
    ["edited in a node", text.replace('"root": 0', '"root": 7'), /edited.*a node that the network does not/],
    ["edited in a port", text.replace('"sent":[{"port":0', '"sent":[{"port":1'), /edited.*step 2/],
  ])("a file that is %s is refused with its cause", async (_, content, cause) => {
    expect(await replayOf(content)).toEqual({ status: "error", message: expect.stringMatching(cause) });
    expect(await minimize("changed.json")).toMatchObject({ message: expect.stringMatching(cause) });
  });

  test("a file cut anywhere after its first field is called truncated", () => {
    for (let end = text.indexOf(","); end < text.trimEnd().length; end++) {
      expect(() => parseFile(text.slice(0, end))).toThrow("truncated");
    }
  });

  test("a missing file and a folder are refused", async () => {
    enterFolder({ "out/file": "" });
    expect(await replay("none.json")).toEqual({ status: "error", message: "there is no file none.json" });
    expect(await replay("out")).toEqual({ status: "error", message: "there is no file out" });
  });
});

describe("the code that a file names", () => {
  const MARK = 'import { writeFileSync } from "node:fs";\nwriteFileSync("ran", "");\n';
  const OUTSIDE = { "rounds.ts": MARK + SAVED["rounds.ts"], "lcr.ts": MARK + lcrFile() };

  /** The current folder is `project`, and its parent has code that leaves a mark when it runs. */
  function naming(provenanceIn) {
    const parent = enterFolder({ ...OUTSIDE, "project/rounds.ts": SAVED["rounds.ts"] }, "project");
    mkdirSync("../project-2");
    writeFileSync("../project-2/rounds.ts", OUTSIDE["rounds.ts"]);
    symlinkSync("../rounds.ts", "link.ts");
    symlinkSync("..", "up");
    symlinkSync("../project-2", "beside");
    symlinkSync("rounds.ts", "inner.ts");
    const saved = parseFile(SAVED["rounds.json"]);
    writeFileSync("saved.json", fileText({ ...saved, ...provenanceIn(parent) }).text);
  }
  const specIn = (file) => ({ spec: { name: "rounds", file } });

  test.each([
    ["a spec above", () => specIn("../rounds.ts"), /outside.*--spec/],
    ["a spec in a folder with a longer name", () => specIn("../project-2/rounds.ts"), /outside.*--spec/],
    ["an absolute path", (parent) => specIn(join(parent, "rounds.ts")), /outside.*--spec/],
    ["a link to a file", () => specIn("link.ts"), /outside.*--spec/],
    ["a link to a folder", () => specIn("up/rounds.ts"), /outside.*--spec/],
    ["above a linked folder", () => specIn("beside/../lcr.ts"), /not in the current folder.*--spec/],
    ["a file that is gone", () => specIn("gone.ts"), /not in the current folder.*--spec/],
    ["a name that is a path", () => ({ spec: { name: "../rounds.ts" } }), /not a bundled one/],
    ["a bundled name for a spec from code", () => ({ spec: { name: "lcr", inCode: true } }), /--spec/],
    ["an automaton above", () => ({ automaton: "../lcr.ts" }), /outside.*--automaton/],
    ["an automaton behind a link", () => ({ automaton: "up/lcr.ts" }), /outside.*--automaton/],
  ])("is not run if it is %s", async (_, provenanceIn, reason) => {
    naming(provenanceIn);
    expect(await replay("saved.json")).toEqual({ status: "error", message: expect.stringMatching(reason) });
    expect(await minimize("saved.json")).toMatchObject({ message: expect.stringMatching(reason) });
    expect(existsSync("ran")).toBe(false);
  });

  test("may be behind a link that stays inside", async () => {
    naming(() => specIn("inner.ts"));
    expect((await replay("saved.json")).status).toBe("fails");
  });

  test("is run from anywhere once the caller names it", async () => {
    naming(() => specIn("../rounds.ts"));
    expect((await replay("saved.json", { spec: "../rounds.ts" })).status).toBe("fails");
    expect(existsSync("ran")).toBe(true);
  });
});
