// Makes the code that we compile report to `hooks`. It adds text but no line.
import type { AnyNode } from "acorn";
import type * as ESTree from "estree";
import { CLOSING, HOOKS, MAY_BACKTRACK, marked } from "./marks.ts";
import { isLoop } from "./parameters.ts";
import { isFunction, keyOf, type Syntax } from "./syntax.ts";

export interface Instruments {
  /** So that an endless loop can be stopped. */
  readonly ticks?: boolean;
  /** Where there is no inspector, each function must show the variables that it has captured. */
  readonly probes?: boolean;
  /** The same with less work at each call, where it need not be known which function has which. */
  readonly scopes?: boolean;
}

export function instrument(syntax: Syntax, { ticks, probes, scopes }: Instruments): string {
  const { code } = syntax;
  const insertions: [at: number, text: string][] = [];
  const insert = (at: number, text: string) => insertions.push([at, marked(text)]);
  const readersOf = (node: AnyNode) => {
    const captured = syntax.scopes.acquire(node as ESTree.Node, true)?.through;
    return readersFor(new Set(captured?.flatMap(({ resolved }) => resolved?.name ?? [])));
  };
  for (const node of syntax.nodes) {
    const [operand, hook] = syntax.comparedBy(node) ?? [];
    if (operand) {
      insert(operand.start, `${HOOKS}.${hook}(`);
      insertions.push([operand.end, CLOSING]);
    } else if (ticks && mayBacktrack(node)) {
      insertions.push([(node.type === "TemplateElement" ? syntax.parentOf(node) : node).end, MAY_BACKTRACK]);
    } else if (isLoop(node) && ticks) {
      insert(node.body.start, `{${HOOKS}.tick();`);
      insert(node.body.end, "}");
    } else if (isFunction(node)) {
      const isBlock = node.body.type === "BlockStatement";
      const returning = (test: string, value: string) =>
        isBlock ? `if(${test})return ${value};` : `${test}?${value}:`;
      const probe = probes ? returning(`${HOOKS}.isProbing`, `void(${HOOKS}.shown=${readersOf(node)})`) : "";
      const lasting = scopes ? capturedIn(syntax, node) : [];
      const note =
        lasting.length > 0
          ? returning(`${HOOKS}.isLoading&&!${HOOKS}.scopes.push(${readersFor(lasting)})`, "0")
          : "";
      // Recursion can be as endless as a loop. A tick gives nothing, so it never makes the function return.
      insert(
        node.body.start + Number(isBlock),
        probe + note + (ticks ? returning(`${HOOKS}.tick()`, "0") : ""),
      );
    } else if (node.type === "ClassDeclaration" || node.type === "ClassExpression") {
      const fields = node.body.body.filter(
        (each) => each.type === "PropertyDefinition" && keyOf(each)?.[0] === "#",
      );
      const hidden = `o=>[${fields.map(keyOf).map((name) => `${name} in o?o.${name}:void 0`)}]`;
      const shown = `{variables:${probes ? readersOf(node) : "[]"},privateFields:${hidden}}`;
      insert(node.body.start + 1, `static{${HOOKS}.classes.set(this,${shown})}`);
    }
  }
  insertions.sort(([a], [b]) => a - b);
  const pieces = insertions.map(([at, text], i) => code.slice(insertions[i - 1]?.[0] ?? 0, at) + text);
  return pieces.join("") + code.slice(insertions.at(-1)?.[0] ?? 0);
}

/** A pattern may also be written as a string. */
function mayBacktrack(node: AnyNode): boolean {
  const text = node.type === "Literal" ? node.raw : node.type === "TemplateElement" && node.value.raw;
  return /\)[*+{]/.test(text || "");
}

function capturedIn({ scopes }: Syntax, definition: AnyNode): string[] {
  const scope = scopes.acquire(definition as ESTree.Node, true);
  return (scope?.variables ?? [])
    .filter(
      ({ name, references }) =>
        name !== "arguments" && references.some(({ from }) => from.variableScope !== scope),
    )
    .map(({ name }) => name);
}

/** The source of `Readers`. */
export function readersFor(names: Iterable<string>): string {
  return `[${[...names].map((name) => `["${name}",()=>${name}]`)}]`;
}
