import { atEnd, cluster, invariant, reachable, spec, type ViewOf } from "ringleader";
import { bracha, SENDER, SENT } from "./automaton.ts";

type Bracha = ReturnType<typeof bracha>;

const deliveries = ({ nodes }: ViewOf<Bracha>) =>
  nodes.filter(({ byzantine }) => !byzantine).map(({ output }) => output.delivered);

export const brachaSpec = (name: string, automaton: Bracha) =>
  spec({
    name,
    automaton,
    scope: cluster(4),
    environment: { byzantine: 1 },
    *lies() {
      for (const kind of ["initial", "echo", "ready"] as const)
        for (const value of ["a", "b"] as const) yield { kind, value };
    },
    properties: [
      // A Byzantine node shows its start state, in which nothing is delivered.
      invariant(
        "agreement",
        ({ outputs }) => new Set(outputs.flatMap(({ delivered }) => delivered ?? [])).size <= 1,
      ),
      atEnd("all deliver or none does", (view) => new Set(deliveries(view).map(Boolean)).size === 1),
      atEnd(
        "an honest sender's value is delivered",
        (view) => view.byzantine[SENDER - 1] || deliveries(view).every((value) => value === SENT),
      ),
      reachable("a traitor's value is delivered", ({ outputs }) =>
        outputs.some(({ delivered }) => delivered === "b"),
      ),
    ],
    draw: ({ state: { sent, delivered } }) => ({
      label: `${sent ? `sent ${sent}` : ""}${delivered ? `\ndelivered ${delivered}` : ""}`,
    }),
    drawMessage: ({ kind, value }) => `${kind}(${value})`,
  });

export default brachaSpec("bracha", bracha(1));
