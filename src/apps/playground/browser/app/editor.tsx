import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { javascript } from "@codemirror/lang-javascript";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { Annotation, EditorState, type Extension, StateEffect, type Text } from "@codemirror/state";
import { EditorView, hoverTooltip } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { effect } from "@preact/signals";
import { basicSetup } from "codemirror";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isCode } from "../../project.ts";
import { edit } from "./projects.ts";
import { mistakes } from "./results.tsx";
import { file, place, project, work } from "./state.ts";
import { language } from "./workers.ts";

/** Marks a change that the user did not type: another tab's, or the disk's. */
const fromOutside = Annotation.define<true>();

export function Editor() {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => attach(holder.current as HTMLElement), []);
  return <div id="editor" ref={holder} />;
}

function attach(parent: HTMLElement): void {
  const view = new EditorView({ parent });
  // Each file keeps its own cursor and history.
  const states = new Map<string, EditorState>();
  let shown = "";

  effect(() => {
    const { id, project, isLive = false } = work.value;
    const path = file.value;
    const text = (project.files[path] ?? "").replace(/\r\n?/g, "\n");
    const key = `${id}\n${path}`;
    if (key !== shown) {
      states.set(shown, view.state);
      shown = key;
      const saving = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const isTyped = docChanged && !transactions.some((each) => each.annotation(fromOutside));
        if (isTyped) edit(path, state.doc.toString());
      });
      view.setState(
        states.get(key) ??
          EditorState.create({ doc: text, extensions: [extensionsFor(path, isLive), saving] }),
      );
    }
    const { doc } = view.state;
    if (doc.toString() !== text)
      view.dispatch({
        changes: { from: 0, to: doc.length, insert: text },
        annotations: fromOutside.of(true),
      });
  });

  mistakes.subscribe(() => queueMicrotask(() => view.dispatch({ effects: relint.of(null) })));

  place.subscribe((wanted) => {
    if (wanted === undefined) return;
    // This waits until the editor is in view again.
    requestAnimationFrame(() => {
      const anchor = offsetOf(view.state.doc, wanted.line, wanted.column);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    });
  });
}

/** Has the file linted again, though it has not changed. */
const relint = StateEffect.define<null>();

/** CodeMirror's names for TypeScript's kinds, where they differ. */
const KINDS: Record<string, string> = {
  const: "constant",
  let: "variable",
  var: "variable",
  parameter: "variable",
  alias: "function",
};

function extensionsFor(path: string, isReadOnly: boolean): Extension {
  return [
    basicSetup,
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": `The text of ${path}`, tabindex: "0" }),
    EditorState.readOnly.of(isReadOnly || !isCode(path)),
    isCode(path) ? forCode(path) : [],
  ];
}

function offsetOf(doc: Text, line: number, column: number): number {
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
