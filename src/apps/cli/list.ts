import { describeScope } from "../../model/scope.ts";
import { bundledAssignments, loadAssignment } from "../../platform/load-assignment.ts";
import { bundledNames, loadSpec } from "../../platform/load-spec.ts";
import { table } from "../../report/text.ts";
import { print } from "./output.ts";

export async function list({ json }: { readonly json?: boolean }): Promise<void> {
  const specs = [];
  for (const name of bundledNames()) {
    const { description = "", automaton, scope, properties, proof } = await loadSpec({ spec: name });
    const names = [...properties, ...proof].map((property) => property.name);
    specs.push({
      name,
      description,
      kind: automaton.kind,
      scope: scope ? describeScope(scope) : "",
      properties: names,
    });
  }
  const assignments = [];
  for (const name of bundledAssignments()) {
    const { scope, points } = (await loadAssignment(name)).assignment;
    const maxScore = Object.values(points).reduce((sum, worth) => sum + worth, 0);
    assignments.push({ name, scope: describeScope(scope), maxScore, points });
  }
  if (json) print([JSON.stringify({ specs, assignments }, null, 2)]);
  else
    print([
      ...table([
        ["spec", "scope", ""],
        ...specs.map(({ name, scope, description }) => [name, scope, description]),
      ]),
      "",
      ...table([
        ["assignment", "searched in full", "points"],
        ...assignments.map(({ name, scope, maxScore }) => [name, scope, String(maxScore)]),
      ]),
    ]);
}
