import { Annotation, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { extensionsFor, offsetOf, relint } from "./editor-extensions.ts";
import { mistakes } from "./mistakes.ts";
import { edit } from "./projects.ts";
import { file, place, work } from "./state.ts";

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
    // Once the editor is in view again.
    requestAnimationFrame(() => {
      const anchor = offsetOf(view.state.doc, wanted.line, wanted.column);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    });
  });
}
