import { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import type { UidDeclaration } from "../../model/automaton.ts";
import { range } from "../../model/base/arrays.ts";
import { UserError } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import { ring } from "../../model/network/build.ts";
import { describeEnvironment } from "../../model/network/environment.ts";
import { isDirected } from "../../model/network/families.ts";
import { parseRing } from "../../model/network/notation.ts";
import type { Spec } from "../../model/spec.ts";
import { showKind } from "../../model/value/show.ts";
import type { Host } from "../../usercode/host.ts";
import { withTraps } from "../../usercode/traps.ts";
import {
  type Analysis,
  activeRoundsOf,
  compareRuns,
  firstCorollary,
  keyLemma,
  secondCorollary,
  timeBound,
  twinUids,
} from "./claims.ts";
import { Forms } from "./correspond.ts";
import { RingRun } from "./ring-run.ts";
import { isPowerOfTwo, symmetricRing, symmetryOf } from "./rings.ts";

const MAX_NODES = 1024;

export interface RingChoice {
  /** The size of a c-symmetric ring. */
  readonly nodes?: number;
  /** A ring of the user's in place of that one, as uids in sending order: "3,1,2". */
  readonly ring?: string;
}

/** Follows the proof of the lower bound on one ring, with real runs of the spec's automaton. */
export function analyse(spec: Spec, choice: RingChoice, host: Host): Analysis {
  const declared = declarationOf(spec);
  const twoWay = spec.scope !== undefined && !isDirected(spec.scope.family);
  const { uids, construction } = ringFor(choice, spec.scope?.uids?.from ?? 1);
  const symmetry = symmetryOf(uids);
  return withTraps(() => {
    const compiled = new CompiledSpec(spec, host);
    const runOn = (own: readonly number[], lastRound?: number) =>
      new RingRun(compiled, ring([...own], twoWay), lastRound);
    const run = runOn(uids);
    // One more round shows whether the twin has ended too.
    const forms = new Forms(run, runOn(twinUids(uids), run.rounds + Number(!run.cut)), declared);
    const { witness, ...comparison } = compareRuns(forms);
    const { lookalikes, ...time } = timeBound(run, runOn);
    const activeRounds = activeRoundsOf(run, symmetry);
    const claims = [
      { name: "it acts alike on an order-equivalent ring", ...comparison },
      { name: "key lemma: nodes that look alike act alike", ...keyLemma(forms) },
      { name: "corollary 1: no leader while all have twins", ...firstCorollary(run, activeRounds, symmetry) },
      { name: "corollary 2: each active round has its forced messages", ...secondCorollary(activeRounds) },
      { name: "the worst case takes ⌊n/2⌋ rounds", ...time },
    ];
    compiled.audit();
    return {
      ring: { uids, twoWay, construction, ...symmetry },
      uids: declared ? "declared" : "inferred",
      claims,
      activeRounds,
      messages: sum(run.sent),
      forced: sum(range(symmetry.twinsUpTo + 1).map((before) => symmetry.alike[before + 1] ?? 1)),
      ...(run.cut && { horizon: run.rounds }),
      ...(witness && { witness }),
      ...(lookalikes && { lookalikes }),
    };
  });
}

/** Returns where the automaton says that it keeps uids. Refuses a spec that the proof does not speak of. */
function declarationOf({ name, automaton, knows, environment }: Spec): UidDeclaration | undefined {
  if (automaton.kind !== "synchronous")
    throw new UserError(`the lower bound is about rounds, but ${name}'s automaton is not synchronous`);
  const telling = knows.find((grant) => grant !== "n" && grant !== "diam");
  if (telling)
    throw new UserError(
      `the lower bound needs nodes that differ only in uid, but ${name} knows "${telling}"`,
    );
  const [hardship] = describeEnvironment(environment);
  if (hardship) throw new UserError(`the lower bound is about the plain model, but ${name} has ${hardship}`);
  if ("roles" in automaton)
    throw new UserError(`the lower bound needs nodes that are alike, but ${name} has roles`);
  return automaton.handlers.uids;
}

function ringFor(choice: RingChoice, smallest: number): Pick<Analysis["ring"], "uids" | "construction"> {
  if ((choice.nodes === undefined) === (choice.ring === undefined))
    throw new UserError("give the ring with one of --nodes and --ring");
  const given = choice.ring === undefined ? undefined : parseRing(String(choice.ring), false).uids;
  const n = given?.length ?? (choice.nodes as number);
  if (!Number.isInteger(n) || n < 2 || n > MAX_NODES)
    throw new UserError(`the ring must have from 2 to ${grouped(MAX_NODES)} nodes, not ${showKind(n)}`);
  if (given) return { uids: given, construction: "given" };
  const uids = symmetricRing(n).map((rank) => smallest + rank);
  return { uids, construction: isPowerOfTwo(n) ? "bit reversal" : "Fibonacci blocks" };
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
