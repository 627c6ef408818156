import * as r from "ringleader";
import { describe, expect, test } from "vitest";
import { paxos } from "../../../bench/specs/paxos.ts";
import { raft } from "../../../bench/specs/raft.ts";
import itaiRodeh from "../../../examples/itai-rodeh/spec.ts";
import { CompiledSpec } from "../../../src/engine/properties/compiled-spec.ts";
import { Pass } from "../../../src/engine/search/pass.ts";
import { StateGraph } from "../../../src/engine/search/state-graph.ts";
import { SymmetryFinder } from "../../../src/engine/strategies/symmetry/discover.ts";
import { automorphismsOf } from "../../../src/engine/strategies/symmetry/group.ts";
import { Orbits } from "../../../src/engine/strategies/symmetry/orbits.ts";
import { QuotientSystem } from "../../../src/engine/strategies/symmetry/quotient-system.ts";
import { ring } from "../../../src/model/network/build.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { withTraps } from "../../../src/usercode/traps.ts";
import { inEvents, verdicts } from "../../support/specs.ts";

const UNREDUCED = { reduction: false };
const clusterOf = ({ scope }) => scope.given.ofSize(scope.maxNodes)[0];
const withRecovery = (spec) => ({
  ...spec,
  automaton: r.asynchronous({ ...spec.automaton.handlers, recover: (state) => ({ ...state, votes: [] }) }),
});

/** The group's order, and the sizes of the stored states' orbits added up. */
function orbitsOf(spec, network, host = nodeHost()) {
  return withTraps(() => {
    const compiled = new CompiledSpec(spec, host);
    const model = compiled.instantiate(network, []);
    const group = new SymmetryFinder(model.base.nodes, automorphismsOf(network)).group();
    const orbits = new Orbits(model.base.nodes, group, compiled.host);
    const graph = new StateGraph(compiled.host);
    new Pass(compiled, graph, { ...model, system: new QuotientSystem(model.base, orbits) }, {}).run();
    let total = 0;
    for (let index = 0; index < graph.size; index++)
      total += new Set(group.elements.map((_, element) => orbits.image(graph.load(index), element).join()))
        .size;
    return [group.order, total];
  });
}

describe("orbits add up to the unreduced count", () => {
  // The counts are SPIN's, for the models in bench/spin.
  test.each([
    ["Raft", raft(3, 2), 6, 6257],
    ["Raft with four servers", raft(4, 1), 24, 12_557],
    ["Paxos, whose ballots tell the proposers apart", paxos(3, 2), 6, 38_837],
  ])("%s", (_, spec, order, states) => {
    expect(orbitsOf(spec, clusterOf(spec))).toEqual([order, states]);
  });

  test.each([{ unordered: true, loss: 1, duplication: 1 }, { crashes: 2, restarts: 1 }, { byzantine: 1 }])(
    "under %j",
    async (environment) => {
      const spec = {
        ...withRecovery(raft(3, 1)),
        environment,
        properties: [],
        lies: () => [{ kind: "vote", term: 1 }],
      };
      const { sizes } = await r.check(spec, UNREDUCED);
      expect(orbitsOf(spec, clusterOf(spec).with({ environment }))).toEqual([6, sizes[0].states]);
    },
  );

  test("with choices, on an anonymous ring", async () => {
    const { sizes } = await r.check(itaiRodeh, { ...UNREDUCED, ring: "1,2,3", properties: [] });
    expect(orbitsOf(itaiRodeh, ring([1, 2, 3], false).with({ environment: { uids: "anonymous" } }))).toEqual([
      3,
      sizes[0].states,
    ]);
  });
});

describe.each([1, 2, 3])("what concerns node %d alone", (uid) => {
  const base = raft(3, 2);
  const { handlers } = base.automaton;
  const leads = (output) => output.role === "leader" && output.term === 2;
  const planted = (change) =>
    r.asynchronous({
      ...handlers,
      receive(state, message, port, node) {
        if (node.uid === uid && message.term === 2 && state.term === 2) change(state);
        handlers.receive(state, message, port, node);
      },
    });

  test.each([
    ["a forgotten vote", { automaton: planted((state) => Object.assign(state, { votedFor: null })) }],
    ["an exception", { automaton: planted((state) => void (state.role === "leader" && state.no.such)) }],
    ["an invariant", { properties: [r.invariant("p", ({ outputs }) => !leads(outputs[uid - 1]))] }],
    [
      "a state",
      {
        properties: [
          r.invariant("p", ({ outputs, states }) => !outputs.some(leads) || states[uid - 1].votes.length < 2),
        ],
      },
    ],
    [
      "a channel",
      {
        properties: [
          r.invariant(
            "p",
            ({ outputs, channels }) =>
              !outputs.some(leads) ||
              !channels.some(({ from, messages }) => from === uid - 1 && messages.length > 1),
          ),
        ],
      },
    ],
    ["a node form", { properties: [r.everyNode("p", (node) => node.uid !== uid || !leads(node.output))] }],
    [
      "a step",
      { properties: [r.everyNodeStep("p", (_, after) => after.uid !== uid || !leads(after.output))] },
    ],
    [
      "a count",
      {
        properties: [
          r.atMostOne("p", (node) =>
            node.uid === uid
              ? node.state.votes.length === 2 && node.state.term === 2
              : node.output.role === "leader" && node.uid === (uid % 3) + 1,
          ),
        ],
      },
    ],
    ["an end", { properties: [r.atEnd("p", ({ outputs }) => !leads(outputs[uid - 1]))] }],
    [
      "a bound of the search",
      {
        within: ({ outputs }) => outputs[uid - 1].term < 2 || outputs.some(leads),
        properties: [r.everyNode("p", ({ output }) => !leads(output))],
      },
    ],
  ])("%s fails after as few events as without symmetry", async (_, changes) => {
    const failure = async (options) => {
      const { properties } = await r.check(
        r.spec({
          name: "t",
          automaton: base.automaton,
          scope: base.scope,
          properties: base.properties,
          ...changes,
        }),
        options,
      );
      const { name, counterexample } = properties.find(({ verdict }) => verdict === "violated");
      return [name, counterexample.steps, counterexample.shortest];
    };
    expect(await failure({})).toEqual(await failure(UNREDUCED));
  });
});

test("a search by symmetry looks for an interrupt as it goes, however few states it stores", () => {
  const spec = raft(4, 1);
  const checkInterrupt = () => {
    throw new Error("looked");
  };
  expect(() => orbitsOf(spec, clusterOf(spec), { ...nodeHost(), checkInterrupt })).toThrow("looked");
});

test("a step that changes nothing can be the failure", async () => {
  const actions = {
    tick: {
      when: (count) => count < 9,
      run: (count, { broadcast }) => (count === 8 ? (broadcast("go") ?? 9) : count + 1),
    },
    poll: { optional: true, when: (count) => count === 100, run() {} },
  };
  const automaton = inEvents({ start: () => 0, wake: undefined, actions, receive: () => 100 });
  const properties = [r.everyNodeStep("never polls", (_, __, { action }) => action !== "poll")];
  const result = await r.check(r.spec({ name: "t", automaton, scope: r.cluster(4), properties }));
  // Nine ticks, a receipt and the poll.
  expect(result.properties).toMatchObject([
    { verdict: "violated", methods: ["symmetry"], counterexample: { steps: 11 } },
  ]);
});

describe("the names on an anonymous ring", () => {
  const onRings = (property) =>
    r.spec({
      name: "t",
      automaton: inEvents(),
      scope: r.rings({ minNodes: 4, maxNodes: 4 }),
      environment: { uids: "anonymous" },
      properties: [property],
    });

  test("are tried in one order", async () => {
    const spec = onRings(r.invariant("p", ({ network }) => network.n === 4));
    const instances = async (options) => (await r.check(spec, options)).sizes[0].instances;
    expect([await instances({}), await instances(UNREDUCED)]).toEqual([1, 6]);
  });

  test("are tried in every order if a property reads them", async () => {
    const field = (key) => (network) => network[key][1];
    const second = field("uids");
    expect(
      verdicts(await r.check(onRings(r.invariant("p", ({ network }) => second(network) !== 3)))),
    ).toEqual(["violated"]);
  });
});
