// The small parts that the page's panels share.
import type { Signal } from "@preact/signals";
import type { ComponentProps } from "preact";

/** Without a type, a button would submit the form around it. */
export function Button(props: ComponentProps<"button">) {
  return <button type="button" {...props} />;
}

/** An item in a list of class "cards": a large button, with any `children` beside it. */
export function Card({ title, text, children, ...rest }: ComponentProps<"button"> & { text?: string }) {
  return (
    <li>
      <Button {...rest}>
        <b>{title}</b>
        <small>{text}</small>
      </Button>
      {children}
    </li>
  );
}

/** An event handler that gives a signal a value. */
export function sets<Value>(target: Signal<Value>, value: NoInfer<Value>): () => void {
  return () => {
    target.value = value;
  };
}
