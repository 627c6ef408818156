import { useState } from "preact/hooks";
import { type Environment, FLAGS } from "../../../../model/network/environment.ts";
import { parseLinks } from "../../../../model/network/notation.ts";
import type { Settings } from "../../work-link.ts";
import { drive } from "./driving.ts";
import { check } from "./jobs.ts";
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
            <Button key={name} aria-pressed={network === text} onClick={() => change({ network: text })}>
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
        {FLAGS.map((each) => (
          <EnvironmentField key={each.flag} {...each} />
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

function EnvironmentField({ flag, help, words, read }: (typeof FLAGS)[number]) {
  const { environment = {} } = settings.value;
  const keys = Object.keys(read(undefined)) as (keyof Environment)[];
  const set = (given: unknown) => {
    const fields = Object.entries({ ...environment, ...read(given) });
    change({ environment: Object.fromEntries(fields.filter(([, value]) => value !== undefined)) });
  };
  if (words.length === 0) {
    return (
      <label title={help}>
        {flag}
        <input
          type="number"
          min="0"
          value={String(environment[keys[0]] ?? "")}
          onInput={({ currentTarget }) => set(numberIn(currentTarget))}
        />
      </label>
    );
  }
  // A link made by an earlier release may lack a switch that now shares the flag.
  const isChosen = (word: string) =>
    keys.some((key) => key in environment) &&
    keys.every((key) => read(word)[key] === (environment[key] ?? false));
  return (
    <label title={help}>
      {flag}
      <select
        value={words.findIndex(isChosen) + 1}
        onChange={({ currentTarget }) => set(words[currentTarget.selectedIndex - 1])}
      >
        {["", ...words].map((word, place) => (
          <option key={word} value={place}>
            {word}
          </option>
        ))}
      </select>
    </label>
  );
}

// Drawing a network: the nodes stand on a circle, and pressing two of them adds or removes their link.

const MAX_NODES = 12;
const RADIUS = 40;

type Link = readonly [from: number, to: number];

interface Drawing {
  readonly uids: readonly number[];
  readonly links: readonly Link[];
  readonly directed: boolean;
}

/** A text that is not yet a network has no drawing. The engine says what is wrong with it, if it is left so. */
function drawingOf(text: string): Drawing | undefined {
  try {
    const { links, nodes } = parseLinks(text);
    const lone = nodes.map(({ uid }) => uid);
    if (links.length === 0 && text.includes(","))
      return { uids: lone, links: lone.map((uid, i) => [uid, lone[(i + 1) % lone.length]]), directed: true };
    const uids = [...new Set([...links.flatMap(({ from, to }) => [from, to]), ...lone])].sort(
      (a, b) => a - b,
    );
    return { uids, links: links.map(({ from, to }) => [from, to]), directed: text.includes(">") };
  } catch {
    return undefined;
  }
}

function textOf({ uids, links, directed }: Drawing): string {
  const lone = uids.filter((uid) => !links.flat().includes(uid));
  return [...links.map((link) => link.join(directed ? ">" : "-")), ...lone].join(" ");
}

const joins = ([a, b]: Link, [from, to]: Link, directed: boolean) =>
  (a === from && b === to) || (!directed && a === to && b === from);

function Sketch({ text, onChange }: { text: string; onChange(text: string): void }) {
  const [first, setFirst] = useState<number | undefined>(undefined);
  const [wantsArcs, setWantsArcs] = useState(false);
  const parsed = drawingOf(text);
  if (parsed === undefined || parsed.uids.length > MAX_NODES)
    return <p class="soft">{parsed ? "It is too large to draw here." : "That is not a network yet."}</p>;
  const { uids, links } = parsed;
  const directed = links.length > 0 ? parsed.directed : wantsArcs;
  const change = (changes: Partial<Drawing>) => {
    setFirst(undefined);
    onChange(textOf({ uids, links, directed, ...changes }));
  };
  const press = (uid: number) => {
    if (first === undefined || first === uid) return setFirst(first === uid ? undefined : uid);
    const others = links.filter((link) => !joins(link, [first, uid], directed));
    change({ links: others.length < links.length ? others : [...links, [first, uid]] });
  };
  const direct = (isDirected: boolean) => {
    setWantsArcs(isDirected);
    const distinct = links.filter(
      (link, i) => links.findIndex((other) => joins(other, link, isDirected)) === i,
    );
    change({ directed: isDirected, links: distinct });
  };
  const placeOf = (uid: number) => {
    const angle = (2 * Math.PI * uids.indexOf(uid)) / uids.length;
    return [50 + RADIUS * Math.sin(angle), 50 - RADIUS * Math.cos(angle)];
  };
  const last = first ?? uids.at(-1);
  return (
    <div id="sketch">
      <div class="board">
        <svg viewBox="0 0 100 100" aria-hidden="true">
          <marker
            id="arrow"
            viewBox="0 0 6 6"
            refX="16"
            refY="3"
            markerWidth="5"
            markerHeight="5"
            orient="auto"
          >
            <path d="M0 0L6 3L0 6z" />
          </marker>
          {links.map(([from, to]) => (
            <path
              key={`${from} ${to}`}
              d={`M${placeOf(from)}L${placeOf(to)}`}
              marker-end={directed ? "url(#arrow)" : undefined}
            />
          ))}
        </svg>
        {uids.map((uid) => (
          <Button
            key={uid}
            aria-label={`Node ${uid}`}
            aria-pressed={uid === first}
            style={{ left: `${placeOf(uid)[0]}%`, top: `${placeOf(uid)[1]}%` }}
            onClick={() => press(uid)}
          >
            {uid}
          </Button>
        ))}
      </div>
      <div class="tools">
        <p class="soft">Press two nodes to join or part them.</p>
        <Button
          disabled={uids.length === MAX_NODES}
          onClick={() => change({ uids: [...uids, Math.max(0, ...uids) + 1] })}
        >
          Add a node
        </Button>
        <Button
          disabled={last === undefined}
          onClick={() =>
            change({
              uids: uids.filter((uid) => uid !== last),
              links: links.filter((link) => !link.includes(last ?? -1)),
            })
          }
        >
          Remove node {last}
        </Button>
        <label>
          <input
            type="checkbox"
            checked={directed}
            onChange={({ currentTarget }) => direct(currentTarget.checked)}
          />{" "}
          One-way links
        </label>
      </div>
    </div>
  );
}
