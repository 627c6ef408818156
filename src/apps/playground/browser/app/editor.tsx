import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, type Text, Transaction } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { effect } from "@preact/signals";
import { basicSetup } from "codemirror";
import MarkdownIt from "markdown-it";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isCode } from "../../project.ts";
import { edit } from "./projects.ts";
import { mistakes } from "./results.tsx";
import { file, openedAs, place, project, work } from "./state.ts";
import { language } from "./workers.ts";

/** It escapes any HTML in the text. An image could not be fetched. */
const markdown = new MarkdownIt().disable("image");

export function Editor() {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => attach(holder.current as HTMLElement), []);
  const isProse = !isCode(file.value);
  return (
    <>
      <div id="editor" ref={holder} hidden={isProse} />
      {isProse && <Handout text={project.value.files[file.value] ?? ""} />}
    </>
  );
}

function Handout({ text }: { text: string }) {
  // A link opens in another tab, since leaving this one would end Undo.
  const html = { __html: markdown.render(text).replaceAll("<a ", '<a target="_blank" ') };
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
  return <article id="handout" tabIndex={0} dangerouslySetInnerHTML={html} />;
}

/** The one stretch in which two texts differ. Replacing no more than that leaves the cursor and the history in place. */
function difference(old: string, text: string) {
  const most = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (from + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

function attach(parent: HTMLElement): void {
  const view = new EditorView({ parent });
  // Each file keeps its own cursor and history.
  const states = new Map<string, EditorState>();
  let shown = "";

  effect(() => {
    const { project, isLive = false } = work.value;
    const path = file.value;
    const text = (project.files[path] ?? "").replace(/\r\n?/g, "\n");
    const key = `${openedAs.value}\n${path}`;
    if (key !== shown) {
      states.set(shown, view.state);
      shown = key;
      const saving = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const isTyped = docChanged && !transactions.some((each) => each.annotation(Transaction.remote));
        if (isTyped) edit(path, state.doc.toString());
      });
      view.setState(
        states.get(key) ??
          EditorState.create({ doc: text, extensions: [extensionsFor(path, isLive), saving] }),
      );
    }
    // The change is another tab's or the disk's, so Ctrl-Z here must not undo it.
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    const old = view.state.doc.toString();
    if (old !== text) view.dispatch({ changes: difference(old, text), annotations });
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
    EditorState.readOnly.of(isReadOnly),
    keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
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
