import { CONTROLS, type Control, type Settings } from "../../settings.ts";
import { drive } from "./driving.ts";
import { check } from "./jobs.ts";
import { update } from "./projects.ts";
import { Sketch } from "./sketch.tsx";
import { dialog, settings } from "./state.ts";
import { Button } from "./widgets.tsx";

const PRESETS = {
  "The spec's own": "",
  Ring: "3,1,4,2",
  Line: "1-2 2-3 3-4",
  Star: "1-2 1-3 1-4 1-5",
  Complete: "1-2 1-3 1-4 2-3 2-4 3-4",
};

function change(changes: Settings): void {
  update({ settings: { ...settings.value, ...changes } });
}

function closing(then: () => unknown) {
  return () => {
    dialog.value = undefined;
    then();
  };
}

export function NetworkForm() {
  const { network = "", keepGoing = false } = settings.value;
  return (
    <div id="network-form">
      <section>
        <div class="buttons small">
          {Object.entries(PRESETS).map(([name, text]) => (
            <Button
              key={name}
              aria-pressed={network === text}
              onClick={() => change({ network: text, family: undefined })}
            >
              {name}
            </Button>
          ))}
        </div>
        <label class="field">
          Links as 1-2 2-3, one-way as 1&gt;2, or a ring as 3,1,2
          <input
            id="network"
            value={network}
            onInput={({ currentTarget }) => change({ network: currentTarget.value })}
          />
        </label>
        <Sketch text={network} onChange={(text) => change({ network: text })} />
      </section>
      <section class="settings">
        <p class="soft">What is left empty is as the spec says.</p>
        {CONTROLS.map((control) => (
          <Field key={control.flag} {...control} />
        ))}
        <label>
          go on after a violation
          <input
            type="checkbox"
            checked={keepGoing}
            onChange={({ currentTarget }) => change({ keepGoing: currentTarget.checked })}
          />
        </label>
      </section>
      <div class="buttons">
        <Button class="primary" onClick={closing(() => drive(undefined))}>
          Drive on it
        </Button>
        <Button onClick={closing(check)}>Check on it</Button>
      </div>
    </div>
  );
}

/** A field that would have no effect beside the chosen network is disabled. */
function Field({ flag, help, words, get, set }: Control) {
  const shared = {
    value: get(settings.value) ?? "",
    disabled: get(set(settings.value, words[0] ?? 1)) === undefined,
  };
  const choose = (text: string) =>
    change(set(settings.value, text === "" ? undefined : words.length > 0 ? text : Number(text)));
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is one
    <label title={help}>
      {flag}
      {words.length === 0 ? (
        <input
          type="number"
          min="0"
          {...shared}
          onInput={({ currentTarget }) => choose(currentTarget.value)}
        />
      ) : (
        <select {...shared} onChange={({ currentTarget }) => choose(currentTarget.value)}>
          {["", ...words].map((word) => (
            <option key={word}>{word}</option>
          ))}
        </select>
      )}
    </label>
  );
}
