// Drawing a network: the nodes stand on a circle, and pressing two of them adds or removes their link.
import { useState } from "preact/hooks";
import { parseLinks } from "../../../../model/network/notation.ts";
import { Button } from "./widgets.tsx";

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
    // Whether a ring is one-way is up to the spec, and every spec that takes a ring takes it as edges too.
    if (links.length === 0 && text.includes(","))
      return { uids: lone, links: lone.map((uid, i) => [uid, lone[(i + 1) % lone.length]]), directed: false };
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

export function Sketch({ text, onChange }: { text: string; onChange(text: string): void }) {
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
