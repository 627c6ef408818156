import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { javascript } from "@codemirror/lang-javascript";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, type Text } from "@codemirror/state";
import { EditorView, hoverTooltip } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { isCode } from "../../project.ts";
import { mistakes } from "./mistakes.ts";
import { project } from "./state.ts";
import { language } from "./workers.ts";

/** Has the file linted again, though it has not changed. */
export const relint = StateEffect.define<null>();

/** CodeMirror's names for TypeScript's kinds, where they differ. */
const KINDS: Record<string, string> = {
  const: "constant",
  let: "variable",
  var: "variable",
  parameter: "variable",
  alias: "function",
};

export function extensionsFor(path: string, isReadOnly: boolean): Extension {
  return [
    basicSetup,
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": `The text of ${path}`, tabindex: "0" }),
    EditorState.readOnly.of(isReadOnly || !isCode(path)),
    isCode(path) ? forCode(path) : [],
  ];
}

export function offsetOf(doc: Text, line: number, column: number): number {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.max(from, Math.min(from + column - 1, to));
}

function forCode(path: string): Extension {
  const filesWith = ({ doc }: EditorState) => ({ ...project.peek().files, [path]: doc.toString() });

  async function described(state: EditorState, at: number, name?: string) {
    const found = await (await language()).call("describe", filesWith(state), path, at, name);
    if (found === undefined) return null;
    const element = Object.assign(document.createElement("div"), { className: "described" });
    element.append(Object.assign(document.createElement("code"), { textContent: found.type }), found.comment);
    return element;
  }

  async function complete(context: CompletionContext) {
    const { state, pos, explicit } = context;
    const word = context.matchBefore(/[\w$]*/);
    if (!explicit && !context.matchBefore(/[\w$."]$/)) return null;
    const found = await (await language()).call("completions", filesWith(state), path, pos);
    const options = found.map(({ name, kind, rank }) => ({
      label: name,
      type: KINDS[kind] ?? kind,
      boost: -rank || 0,
      info: () => described(state, pos, name),
    }));
    return { from: word?.from ?? pos, options, validFor: /^[\w$]*$/ };
  }

  async function typeErrors({ state }: EditorView): Promise<Diagnostic[]> {
    if (/\.json$/i.test(path)) return [];
    const problems = await (await language()).call("problems", filesWith(state), path);
    return problems.map((problem) => ({ ...problem, severity: "error" }));
  }

  function reported({ state: { doc } }: EditorView): Diagnostic[] {
    return mistakes
      .peek()
      .filter((mistake) => mistake.path === path)
      .map(({ line, column, message }) => {
        const from = offsetOf(doc, line, column);
        return { from, to: doc.lineAt(from).to, severity: "error", message };
      });
  }

  return [
    javascript({ typescript: true }),
    syntaxHighlighting(classHighlighter),
    autocompletion({ override: [complete] }),
    lintGutter(),
    linter(typeErrors, {
      delay: 400,
      needsRefresh: ({ transactions }) =>
        transactions.some(({ effects }) => effects.some((each) => each.is(relint))),
    }),
    linter(reported),
    hoverTooltip(async ({ state }, pos) => {
      const dom = await described(state, pos);
      return dom && { pos, above: true, create: () => ({ dom }) };
    }),
  ];
}
