import { keyOf, product, upTo } from "./data.ts";
import { withSelfChannels } from "./networks.ts";
import { liesOf, processAt, startsOf, THROWN } from "./process.ts";
import { isLive, views } from "./views.ts";

/** Begins the name of a duty that is strongly fair. */
export const STRONG = "strongly ";

export const isUnowed = ({ optional, mayBeLost }) => optional || mayBeLost;

export function schedules(spec, network) {
  const { unordered, unreliable, anyInitiators, ...budgets } = spec.environment ?? {};
  const { loss = 0, duplication = 0, crashes = 0, restarts = 0 } = budgets;
  const wiring = spec.knows?.includes("neighbours") ? withSelfChannels(network) : network;
  const processes = wiring.uids.map((_, index) => processAt(index, spec, wiring));
  const lies = liesOf(spec, network);
  const placeOf = (channel) => wiring.channels.indexOf(channel);
  const byKey = (a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b));

  /** Whether the node runs its handlers now, or may again. */
  const hasFuture = ({ locals, restarts: used }, index) =>
    locals[index].crashed ? processes[index].recovers && used < restarts : isLive(locals[index]);

  function edited(state, edit) {
    const to = { ...state, locals: [...state.locals], queues: state.queues.map((queue) => [...queue]) };
    edit(to);
    to.queues = to.queues.map((queue, place) => (hasFuture(to, wiring.channels[place].to) ? queue : []));
    if (unreliable)
      to.queues = to.queues.map((queue) => [...new Map(queue.map((each) => [keyOf(each), each])).values()]);
    if (unordered || unreliable) for (const queue of to.queues) queue.sort(byKey);
    return to;
  }

  const without = (state, place, message) =>
    edited(state, ({ queues }) => queues[place].splice(queues[place].map(keyOf).indexOf(keyOf(message)), 1));

  const crash = (state, index) =>
    edited({ ...state, crashes: state.crashes + 1 }, ({ locals }) => {
      locals[index] = { ...locals[index], crashed: true };
    });

  /** What may go out if the node crashes in the step that sends `sent`. Only a node with a future can tell. */
  function cutShort(state, index, sent) {
    const after = crash(state, index);
    const ports = processes[index].outgoing.map(({ to }, port) => {
      const all = sent.filter((each) => each.port === port);
      const matters = hasFuture(after, to) && all.length > 0;
      return matters ? upTo(all.length + 1).map((length) => all.slice(0, length)) : [all];
    });
    const possible = state.crashes < crashes && ports.some((prefixes) => prefixes.length > 1);
    return possible ? product(ports).map((way) => way.flat()) : [];
  }

  /** The steps in which one node's handler has these outcomes. `state` no longer holds what it received. */
  function* run(state, { index, event, action, received = [] }, outcomes, step) {
    const own = state.locals[index];
    const awake = event !== "recover" || own.awake;
    for (const outcome of outcomes) {
      if (outcome === THROWN) {
        yield { ...step, to: THROWN };
        continue;
      }
      const sending = (sent) =>
        edited(state, ({ locals, queues }) => {
          locals[index] = { ...own, state: outcome.state, output: outcome.output, awake, crashed: false };
          for (const { port, message } of sent)
            queues[placeOf(processes[index].outgoing[port])].push(message);
        });
      const moves = (sent) => [{ index, event, action, received, sent }];
      const to = sending(outcome.sent);
      const mayStutter = step.what[0] === "lie" || (event === "action" && step.optional);
      const stutter = mayStutter && outcome.sent.length === 0 && keyOf(to.locals[index]) === keyOf(own);
      const posts = unreliable
        ? outcome.sent.map(({ port, message }) => postOf(processes[index].outgoing[port], message))
        : [];
      yield { ...step, to, moves: moves(outcome.sent), stutter, posts, draws: [outcome.draws] };
      for (const sent of cutShort(state, index, outcome.sent))
        yield { to: crash(sending(sent), index), moves: moves(sent), what: step.what, optional: true };
    }
  }

  /** A message on a channel, with a test of whether its receiver is unable to take it. */
  function postOf(channel, message) {
    const { to, inPort } = channel;
    const isDeaf = ({ nodes: { [to]: own } }) =>
      !isLive(own) ||
      !(own.awake || anyInitiators) ||
      processes[to].receive(own.state, message, inPort).length === 0;
    return { name: keyOf([placeOf(channel), message]), isDeaf };
  }

  const fault = (to, what) => ({ to, moves: [], what, optional: true });

  function* atNode(state, index) {
    const own = state.locals[index];
    const { handle, recovers } = processes[index];
    if (own.crashed && recovers && state.restarts < restarts) {
      const counted = { ...state, restarts: state.restarts + 1 };
      const step = { what: ["restart", index], optional: true };
      yield* run(counted, { index, event: "recover" }, handle("recover", own.state), step);
    }
    if (!isLive(own)) return;
    if (state.crashes < crashes) yield fault(crash(state, index), ["crash", index]);
    if (own.awake) return;
    const someWoke = state.locals.some(({ awake }, at) => awake && !processes[at].beginsAwake);
    const duty = anyInitiators && someWoke ? { optional: true } : { serves: `wake ${index}` };
    yield* run(state, { index, event: "wake" }, handle("wake", own.state), {
      what: ["wake", index],
      ...duty,
    });
  }

  function* ofOwnAccord(state, whenIdle) {
    for (const [index, own] of state.locals.entries()) {
      if (!isLive(own) || !own.awake) continue;
      for (const [action, definition] of Object.entries(processes[index].actions)) {
        if (Boolean(definition.whenIdle) !== whenIdle) continue;
        const strong = definition.fair ? definition.fair === "strong" : whenIdle;
        const duty = definition.optional
          ? { optional: true }
          : { serves: `${strong ? STRONG : ""}${action} at ${index}` };
        const outcomes = processes[index].act(definition, own.state);
        yield* run(state, { index, event: "action", action }, outcomes, {
          what: ["action", index, action],
          ...duty,
        });
      }
    }
  }

  function* atChannel(state, { from, to: index, inPort: port }, place) {
    const own = state.locals[index];
    const listens = isLive(own) && (own.awake || anyInitiators);
    const receive = (rest, message, step) =>
      run(
        rest,
        { index, event: "receive", received: [{ port, message }] },
        processes[index].receive(own.state, message, port),
        step,
      );
    if (listens && state.locals[from].byzantine) {
      for (const lie of lies) yield* receive(state, lie, { what: ["lie", index, port, lie], optional: true });
    }
    const next = unordered || unreliable ? state.queues[place] : state.queues[place].slice(0, 1);
    for (const message of new Map(next.map((each) => [keyOf(each), each])).values()) {
      const what = (event) => [event, index, port, message];
      const rest = without(state, place, message);
      // The link holds a message until it is lost, or delivered for the last time.
      if (unreliable) {
        const { name } = postOf(wiring.channels[place], message);
        const step = { what: what("receive"), delivers: name, mayBeLost: true };
        if (listens) yield* receive(state, message, { ...step, duplicates: name });
        if (listens) yield* receive(rest, message, step);
        yield { ...fault(rest, what("lose")), isLinkLoss: true };
        continue;
      }
      if (own.crashed) {
        yield { to: rest, moves: [], what: what("drop"), serves: `channel ${place}` };
        continue;
      }
      if (state.lost < loss) yield fault({ ...rest, lost: state.lost + 1 }, what("lose"));
      if (state.doubled < duplication) {
        const doubled = edited(state, ({ queues }) => queues[place].unshift(message));
        yield fault({ ...doubled, doubled: state.doubled + 1 }, what("duplicate"));
      }
      if (listens) yield* receive(rest, message, { what: what("receive"), serves: `channel ${place}` });
    }
  }

  const untouched = { queues: wiring.channels.map(() => []), lost: 0, doubled: 0, crashes: 0, restarts: 0 };
  return {
    ...views(
      wiring,
      ({ queues }) => queues,
      ({ locals }) => locals.map(() => []),
    ),
    starts: () =>
      startsOf(processes, spec).map((locals) => (locals === THROWN ? THROWN : { locals, ...untouched })),
    next(state) {
      const steps = [
        ...processes.flatMap((_, index) => [...atNode(state, index)]),
        ...wiring.channels.flatMap((channel, place) => [...atChannel(state, channel, place)]),
        ...ofOwnAccord(state, false),
      ];
      return steps.every(isUnowed) ? [...steps, ...ofOwnAccord(state, true)] : steps;
    },
  };
}
