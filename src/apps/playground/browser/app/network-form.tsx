import { FIELDS, type Field } from "../../../../model/network/environment.ts";
import type { Settings } from "../../work-link.ts";
import { drive } from "./driving.ts";
import { check } from "./jobs.ts";
import { Sketch } from "./sketch.tsx";
import { dialog, settings } from "./state.ts";

const PRESETS = {
  "The spec's own": "",
  Ring: "3,1,4,2",
  Line: "1-2 2-3 3-4",
  Star: "1-2 1-3 1-4 1-5",
  Complete: "1-2 1-3 1-4 2-3 2-4 3-4",
};

function change(changes: Settings): void {
  settings.value = { ...settings.value, ...changes };
}

function closing(then: () => unknown) {
  return () => {
    dialog.value = undefined;
    then();
  };
}

const numberIn = ({ value }: HTMLInputElement) => (value === "" ? undefined : Number(value));

export function NetworkForm() {
  const { network = "", maxNodes, keepGoing = false } = settings.value;
  return (
    <div id="network-form">
      <section>
        <div class="buttons small">
          {Object.entries(PRESETS).map(([name, text]) => (
            <button
              type="button"
              key={name}
              aria-pressed={network === text}
              onClick={() => change({ network: text })}
            >
              {name}
            </button>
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
        <label>
          most nodes
          <input
            type="number"
            min="1"
            disabled={network !== ""}
            value={maxNodes ?? ""}
            onInput={({ currentTarget }) => change({ maxNodes: numberIn(currentTarget) })}
          />
        </label>
        {FIELDS.map(([key, field]) => (
          <EnvironmentField key={key} name={key} field={field} />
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
        <button type="button" class="primary" onClick={closing(() => drive(undefined))}>
          Drive on it
        </button>
        <button type="button" onClick={closing(check)}>
          Check on it
        </button>
      </div>
    </div>
  );
}

function EnvironmentField({ name, field }: { name: string; field: Field<unknown> }) {
  const { [name]: value, ...others }: Record<string, unknown> = { ...settings.value.environment };
  const set = (next: unknown) =>
    change({ environment: next === undefined ? others : { ...others, [name]: next } });
  if (field.type === "count") {
    return (
      <label title={field.help}>
        {field.flag}
        <input
          type="number"
          min="0"
          value={String(value ?? "")}
          onInput={({ currentTarget }) => set(numberIn(currentTarget))}
        />
      </label>
    );
  }
  const values: unknown[] = [undefined, ...(field.type === "switch" ? [false, true] : field.words)];
  return (
    <label title={field.help}>
      {field.flag}
      <select
        value={values.indexOf(value)}
        onChange={({ currentTarget }) => set(values[currentTarget.selectedIndex])}
      >
        {["", ...field.words].map((word, place) => (
          <option key={word} value={place}>
            {word}
          </option>
        ))}
      </select>
    </label>
  );
}
