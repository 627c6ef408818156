import { sameNumbers } from "../base/arrays.ts";
import { Mistake } from "../base/errors.ts";
import type { Check, PropertyDefinition } from "../model/check.ts";
import { NO_EXCEPTION } from "../model/spec.ts";
import { altersRuns } from "../network/environment.ts";
import type { Finding } from "../properties/question.ts";
import type { Subject } from "../properties/subject.ts";
import type { Trace } from "../semantics/moves.ts";
import { endsIn, NO_NODE } from "../semantics/system.ts";
import { Run } from "../simulate/run.ts";
import { orderByCause } from "./by-cause.ts";
import { compact, networkOf, recordStep } from "./record-step.ts";
import { sharingParser } from "./sharing-parser.ts";
import { nodeStepsOf } from "./steps.ts";
import type { Ending, Step, Story } from "./story.ts";

/** The story of a failing trace, ordered by cause if it fails that way too. An exception has no `property`. */
export function tellFailure(subject: Subject, trace: Trace, property: PropertyDefinition | undefined): Story {
  const story = tell(subject, trace, property);
  if (story.failure === undefined) {
    subject.audit();
    const culprit = property?.checks.find((check) => "predicate" in check)?.predicate;
    const name = property?.name ?? NO_EXCEPTION;
    throw new Mistake(`"${name}" failed on a run, but not on the same run again: it is impure`, { culprit });
  }
  if (story.kind !== "asynchronous" || story.loopsTo !== undefined || altersRuns(story.network.environment))
    return story;
  const moves = orderByCause(story).map((step) => trace.moves[step]);
  const reordered = tell(subject, { network: trace.network, moves }, property);
  return reordered.failure ? reordered : story;
}

/** Plays a trace again, apart from whatever found it, and writes down what happens until it fails. */
export function tell(subject: Subject, trace: Trace, property?: PropertyDefinition): Story {
  const { network, moves, loopsTo } = trace;
  const setting = subject.setUp(
    network,
    property && loopsTo === undefined ? subject.questionsOf(property) : [],
  );
  const run = new Run(setting, subject.judge);
  const parse = sharingParser(subject.host);
  const steps: Step[] = [];
  const before = run.state.slice();
  let loopStart: Int32Array | undefined;
  for (const { event, picks } of moves) {
    const played = run.take(event, (node) => picks?.get(node) ?? 0);
    steps.push(recordStep(setting.base, before, played, parse));
    for (const slot of played.effect.slots) before[slot] = run.state[slot];
    if (run.steps === loopsTo) loopStart = run.state.slice();
    if (breachIn(run)) break;
  }
  let failure: Ending | undefined;
  if (property === undefined) failure = exceptionOf(subject, run);
  else if (loopStart === undefined) failure = endingOf(run, property.name, steps[steps.length - 1]);
  else if (sameNumbers(loopStart, run.state)) failure = loopEnding(property, trace);
  return compact({ kind: subject.spec.automaton.kind, network: networkOf(network), steps, loopsTo, failure });
}

const LOOP_DETAILS = {
  eventually: "the loop is fair, and it never becomes true",
  eventuallyAlways: "the loop is fair, and it is false again in each lap",
  leadsTo: "the loop is fair, and the response never comes",
  alwaysReachable: "no run from here makes it true",
};

function loopEnding({ name, checks }: PropertyDefinition, { breaks }: Trace): Ending {
  const check = breaks ?? checks.find(({ kind }) => kind === "terminates");
  const detail = check?.kind === "liveness" ? LOOP_DETAILS[check.form] : undefined;
  return compact({ ...blamed(name, check), nodes: [], at: "loop", detail });
}

/** A part is named only where its name says more than the property's. */
function blamed(property: string, check: Check | undefined): Pick<Ending, "property" | "part" | "within"> {
  const names = new Set([check?.part ?? property, ...(check?.within ?? [])]);
  const [part, ...within] = [...names].filter((name) => name !== property);
  return { property, part, within: within.length > 0 ? within : undefined };
}

function breachIn(run: Run): Finding | undefined {
  return run.findings.find(({ mistake, loopsTo }) => !mistake && loopsTo === undefined);
}

function endingOf(run: Run, property: string, last: Step): Ending | undefined {
  const onTheWay = breachIn(run);
  if (onTheWay) {
    const {
      question: { check },
      nodes,
      detail,
    } = onTheWay;
    const at = check.kind === "predicate" && check.when === "step" ? "step" : "state";
    return compact({
      ...blamed(property, check),
      nodes: nodes.length > 0 || detail ? nodes : lastMovers(last),
      at,
      detail,
    });
  }
  if (!run.over) return undefined;
  run.end();
  const atEnd = breachIn(run);
  const at = endsIn(run.setting.system, run.state) ? "end" : "horizon";
  return (
    atEnd &&
    compact({ ...blamed(property, atEnd.question.check), nodes: atEnd.nodes, at, detail: atEnd.detail })
  );
}

/** A predicate on the whole network names nobody. It held until these nodes changed. */
function lastMovers(step: Step): number[] {
  const movers = step.event === "start" ? [] : nodeStepsOf(step);
  const shown = movers.filter(({ output }) => output !== undefined);
  return (shown.length > 0 ? shown : movers).map(({ node }) => node);
}

function exceptionOf({ host, spec }: Subject, { exception }: Run): Ending | undefined {
  if (exception === undefined) return undefined;
  const { handler, message, stack } = exception.thrown;
  return compact({
    property: NO_EXCEPTION,
    nodes: exception.node === NO_NODE ? [] : [exception.node],
    at: "exception",
    detail: `${handler} threw ${message}`,
    where: host.locate({ stack, culprit: Reflect.get(spec.automaton.handlers, handler) }),
  });
}
