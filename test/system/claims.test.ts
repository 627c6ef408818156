// Keeps docs/lectures/claims.md true, and the witnesses in counterexamples/ that it links to.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { check, lowerBound, replay } from "ringleader";
import { describe, expect, test } from "vitest";
import { describeNetwork } from "../../src/model/network/notation.ts";
import { lowerBoundLines } from "../../src/report/lower-bound-text.ts";
import { folderWith, ROOT, ringleader } from "../support/cli.ts";

const ROW = /`check ([\w-]+)(?: --property "(.+?)")?` *\| *(?:holds|\[refuted\]\((.+?)\) on `(.+?)`) *\|$/;

const LOWER_BOUND_ROW = /`lower-bound ([\w-]+) --nodes (\d+)` *\| `(.+)` *\|$/;

const page = readFileSync(join(ROOT, "docs/lectures/claims.md"), "utf8").split("\n");
const lines = page.filter((line) => /^\|.*`check /.test(line));

const commandRows = lines.flatMap((line) => {
  const [, spec, property, link, graph] = ROW.exec(line) ?? [];
  return spec
    ? [
        {
          spec,
          property: property?.replaceAll("\\|", "|"),
          witness: link && join(ROOT, "docs/lectures", link),
          graph,
        },
      ]
    : [];
});

/** One table has a row for each property and a column for each variant of Yo-Yo. */
const cellsOf = (line) =>
  line
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());
const tableStart = page.findIndex((line) => /^\| Claim +\| unpruned /.test(line));
const [, ...variants] = cellsOf(page[tableStart]);
const variantRows = page.slice(tableStart + 2, page.indexOf("", tableStart)).flatMap((line) => {
  const [property, ...cells] = cellsOf(line);
  return cells.flatMap((cell, column) => {
    if (cell === "") return [];
    const [, graph, link] = /^(?:holds|\[`(.+)`\]\((.+)\))$/.exec(cell);
    return [
      {
        spec: `yoyo-${variants[column]}`,
        property,
        witness: link && join(ROOT, "docs/lectures", link),
        graph,
      },
    ];
  });
});

const rows = [...commandRows, ...variantRows];

/** Another test checks this on its whole scope. */
const SMALLER = { "opt-floodmax-proof": 2 };

test("every row with a command can be read", () => {
  expect(lines.filter((line) => !ROW.test(line))).toEqual([]);
  expect(rows).not.toEqual([]);
});

test.each([...new Set(rows.map(({ spec }) => spec))])("the page is right about %s", async (spec) => {
  const result = await check(spec, { maxNodes: SMALLER[spec], out: folderWith(), workers: 1 });
  expect(result.verdict, result.message).toBe("holds");
  const own = rows.filter((row) => row.spec === spec && row.property);
  const refuted = result.properties.filter(({ verdict }) => verdict === "refuted").map(({ name }) => name);
  expect(
    own
      .filter(({ witness }) => witness)
      .map(({ property }) => property)
      .sort(),
  ).toEqual(refuted.sort());
  for (const { property, witness, graph } of own) {
    const { verdict, message, counterexample } =
      result.properties.find(({ name }) => name === property) ?? {};
    expect([property, verdict, message]).toEqual([property, witness ? "refuted" : "holds", undefined]);
    if (!witness) continue;
    expect(describeNetwork(counterexample.story.network)).toMatch(new RegExp(`^(di)?graph ${graph}$`));
    expect(basename(counterexample.file)).toBe(basename(witness));
    expect(readFileSync(counterexample.file, "utf8")).toBe(readFileSync(witness, "utf8"));
    expect(await replay(witness)).toMatchObject({ status: "fails", property });
  }
});

test("the page is right about the lower bound", async () => {
  const own = page.filter((line) => /^\|.*`lower-bound /.test(line));
  expect(own).not.toEqual([]);
  for (const line of own) {
    const [, spec, nodes, shown] = LOWER_BOUND_ROW.exec(line);
    const printed = lowerBoundLines(await lowerBound(spec, { nodes: Number(nodes) }), false);
    expect(printed.join("\n").replace(/ +/g, " ")).toContain(shown);
  }
});

describe("the witness of a bundled claim", () => {
  const { witness } = rows.find(({ spec }) => spec === "floodmax-hasty");
  const fileFrom = async (args, folder) => {
    const { code, stdout } = await ringleader(["check", "floodmax-hasty", "--json", ...args], folder);
    expect(code).toBe(0);
    return JSON.parse(stdout).specs[0].properties[0].counterexample.file;
  };

  test("is not saved by default: the report names the package's own", async () => {
    const folder = folderWith();
    expect(resolve(folder, await fileFrom([], folder))).toBe(witness);
    expect(await fileFrom(["--graph", "4-5 4-6"], folder)).toBeUndefined();
    expect(readdirSync(folder)).toEqual([]);
  });

  test("is saved if --out is given, even as the usual folder", async () => {
    const folder = folderWith();
    await fileFrom(["--out", "counterexamples"], folder);
    expect(readdirSync(join(folder, "counterexamples"))).toEqual([basename(witness)]);
  });
});
