// An assignment whose submissions are a correct one with some faults planted. Each fault's property is reasoned from it.
import { join } from "node:path";
import { expect } from "vitest";
import { studentView } from "../../src/apps/course/report/feedback.ts";
import { studentCopy } from "../../src/apps/kit/student-copy.ts";
import { Random } from "../../src/model/base/random.ts";
import { loadAssignment } from "../../src/platform/load-assignment.ts";
import { gradeAll } from "../apps/course/support.ts";
import { folderWith } from "./cli.ts";

const PROPERTIES = {
  learns: "atEnd($, ({ outputs, network }) => outputs.every(({ min }) => min === network.minUid))",
  terminates: "terminates()",
  frugal: "maxMessages($, ({ n }) => (n * (n + 1)) / 2 + n)",
  calm: "everyNode($, ({ output }) => output.calm)",
  alone: "everyNode($, ({ uid, output }) => output.min <= uid, { scope: r.rings({ maxNodes: 1 }) })",
};
export const NAMES = Object.keys(PROPERTIES);

/** Each has the property that it breaks, and a statement. Counting in letters keeps a limit from being tried as a size. */
export const FAULTS = {
  forgets: ["learns", 'if (s.news === "xxxxxxxx") keeps = false;'],
  sentinel: ["learns", "if (m === 9999) keeps = false;"],
  tires: ["calm", 'if (s.news === "xxxxxxx") s.calm = false;'],
  sulks: ["calm", "if (uid === 4242) s.calm = false;"],
  snaps: ["calm", "s.calm = false;"],
  chatty: ["frugal", "passes ||= m !== uid;"],
  loops: ["terminates", "passes ||= m === s.min;"],
  // Only a ring of one brings a node's own uid back before any other.
  throwsAlone: ["alone", 'if (m === uid && !s.heard) throw new Error("alone"); s.heard = true;'],
};

export function submission(kind: string, faults: readonly string[]): string {
  const step = (send) => `
    let [keeps, passes] = [m < s.min, m < s.min];
    ${faults.map((fault) => FAULTS[fault][1]).join("\n")}
    if (keeps) [s.min, s.news] = [m, s.news + "x"];
    if (passes) ${send};`;
  const handlers =
    kind === "synchronous"
      ? `msgs: (s) => s.out, trans(s, [m], { uid }) { s.out = null; if (m === null) return; ${step("s.out = m")} }`
      : `wake(s, node) { node.send(0, node.uid); }, receive(s, m, _, node) { const { uid } = node; ${step("node.send(0, m)")} }`;
  return `import { ${kind} } from "ringleader";
    export default ${kind}({
      start: ({ uid }) => ({ min: uid, out: uid, news: "", calm: true }),
      ${handlers},
      output: ({ min, calm }) => ({ min, calm }),
    });`;
}

export function task(kind: string, { names = NAMES, hidden = [], budgets = {} }) {
  const properties = names.map((name) => `r.${PROPERTIES[name].replace("$", `"${name}"`)}`);
  const folder = folderWith({
    "solution.ts": submission(kind, []),
    "task.ts": `import * as r from "ringleader";
      import automaton from "./solution.ts";
      const scope = r.rings({ minNodes: 2, maxNodes: 3 });
      const spec = r.spec({ name: "smallest", automaton, scope, properties: [${properties}] });
      export default r.assignment({ spec, randomNodes: 5, ...${JSON.stringify({ hidden, budgets })} });`,
  });
  return loadAssignment(join(folder, "task.ts"));
}

/** Pairs of faults in different properties. */
export function pairs(seed: number): string[][] {
  const faults = Object.keys(FAULTS);
  const all = faults.flatMap((a, place) => faults.slice(0, place).map((b) => [b, a]));
  return new Random(seed).shuffled(all.filter(([a, b]) => FAULTS[a][0] !== FAULTS[b][0]));
}

/** Each planted fault costs its property, whatever stands beside it, and the student sees just what the kit shows. */
export async function expectIndependent(kind: string, planted: string[][], hidden: string[], budgets = {}) {
  const real = await task(kind, { hidden, budgets });
  const kit = await loadAssignment(
    join(folderWith({ "kit.ts": (await studentCopy(real.code)).rules }), "kit.ts"),
  );
  const texts = planted.map((faults) => submission(kind, faults));
  const [grades, kitGrades] = [await gradeAll(real, texts), await gradeAll(kit, texts)];
  for (const [place, faults] of planted.entries()) {
    const what = `${faults} with ${hidden} hidden`;
    const scoreOf = (fault) => grades[place].properties.find(({ name }) => name === FAULTS[fault][0]).score;
    expect(faults.map(scoreOf), what).toEqual(faults.map(() => 0));
    const [view, kitView] = [grades, kitGrades].map((each) => studentView({ ...each[place], notes: [] }));
    expect(view, what).toEqual(kitView);
  }
  return grades;
}
