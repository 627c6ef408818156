import { keyOf, product, subsets, upTo } from "./data.ts";
import { liesOf, processAt, startsOf, THROWN } from "./process.ts";
import { isLive, views } from "./views.ts";

export function rounds(spec, wiring) {
  const { crashes = 0, loss = 0, restarts = 0 } = spec.environment ?? {};
  const processes = wiring.uids.map((_, index) => processAt(index, spec, wiring));
  const possibleLies = liesOf(spec, wiring);
  const placeOf = (channel) => wiring.channels.indexOf(channel);
  const outboxes = ({ locals }) =>
    locals.map((own, index) => (isLive(own) ? processes[index].msgs(own.state) : []));
  const sending = (state) => outboxes(state).map((sent) => (sent === THROWN ? [] : sent));
  const carried = (sent, { from, outPort }) =>
    sent[from].filter(({ port }) => port === outPort).map(({ message }) => message);
  const queues = (state) => {
    const sent = sending(state);
    return wiring.channels.map((channel) => carried(sent, channel));
  };

  /** Each set of faults that the budgets allow. A message for a node that runs no `trans` has no fate to choose. */
  function* faultsIn(state, sent) {
    const { locals } = state;
    const living = upTo(locals.length).filter((index) => isLive(locals[index]));
    const down = upTo(locals.length).filter((index) => locals[index].crashed && processes[index].recovers);
    for (const crashed of subsets(living, crashes - state.crashes)) {
      const open = wiring.channels.filter(({ to }) => living.includes(to) && !crashed.includes(to));
      const heard = open.filter((each) => carried(sent, each).length > 0);
      const doomed = heard.filter(({ from }) => crashed.includes(from));
      const forgeries = open
        .filter(({ from }) => locals[from].byzantine)
        .map((each) => [[], ...possibleLies.map((message) => [{ channel: placeOf(each), message }])]);
      for (const unsent of subsets(doomed, Infinity)) {
        const rest = heard.filter((each) => !unsent.includes(each));
        const ways = [
          subsets(rest, loss - state.lost),
          subsets(down, restarts - state.restarts),
          product(forgeries),
        ];
        for (const [lost, restarted, lies] of product(ways))
          yield {
            crashed,
            restarted,
            unsent: unsent.map(placeOf),
            lost: lost.map(placeOf),
            lies: lies.flat(),
          };
      }
    }
  }

  function stepsUnder(state, sent, faults) {
    const { crashed, restarted, unsent, lost, lies } = faults;
    function arriving(channel) {
      const place = placeOf(channel);
      if (unsent.includes(place) || lost.includes(place)) return null;
      return lies.find((lie) => lie.channel === place)?.message ?? carried(sent, channel)[0] ?? null;
    }
    const moves = [];
    const draws = new Map();
    const outcomes = state.locals.map((own, index) => {
      const { incoming, handle } = processes[index];
      const asLocal = (each) => {
        if (each === THROWN) return THROWN;
        const local = { ...own, state: each.state, output: each.output, crashed: false };
        draws.set(local, each.draws);
        return local;
      };
      if (restarted.includes(index)) {
        moves.push({ index, event: "recover", received: [], sent: [] });
        return handle("recover", own.state).map(asLocal);
      }
      if (crashed.includes(index)) return [{ ...own, crashed: true }];
      if (!isLive(own)) return [own];
      const inbox = incoming.map(arriving);
      const received = inbox
        .map((message, port) => ({ port, message }))
        .filter(({ message }) => message !== null);
      moves.push({ index, event: "trans", received, sent: sent[index] });
      return handle("trans", own.state, inbox).map(asLocal);
    });
    const counts = {
      lost: state.lost + lost.length,
      crashes: state.crashes + crashed.length,
      restarts: state.restarts + restarted.length,
    };
    return product(outcomes).map((locals) => ({
      to: locals.includes(THROWN) ? THROWN : { locals, ...counts },
      moves,
      messages: sent.flat().length - unsent.length,
      what: faults,
      draws: locals.map((local) => draws.get(local) ?? []),
      optional: Object.values(faults).flat().length > 0,
    }));
  }

  return {
    ...views(wiring, queues, sending),
    starts: () =>
      startsOf(processes, spec).map((locals) =>
        locals === THROWN ? THROWN : { locals, lost: 0, crashes: 0, restarts: 0 },
      ),
    next(state) {
      const sent = outboxes(state);
      if (sent.includes(THROWN)) return [THROWN];
      const steps = [...faultsIn(state, sent)].flatMap((faults) => stepsUnder(state, sent, faults));
      const isIdle = ({ to }) => to !== THROWN && sent.flat().length === 0 && keyOf(to) === keyOf(state);
      if (!steps.every((step) => step.optional || isIdle(step))) return steps;
      // At rest, rounds go on only while a lie or a restart could set the network going again.
      const revives = (step) =>
        step.what.crashed.length === 0
          ? !isIdle(step)
          : state.restarts < restarts && step.what.crashed.some((index) => processes[index].recovers);
      return steps.some(revives)
        ? steps.map((step) => ({ ...step, optional: true, stutter: isIdle(step) }))
        : [];
    },
  };
}
