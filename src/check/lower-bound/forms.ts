import type { LocalState } from "../../engine/systems/local-state.ts";
import { UserError } from "../../model/base/errors.ts";
import type { UidDeclaration } from "../../model/uid-places.ts";
import { encode } from "../../model/value/encode.ts";
import { show } from "../../model/value/show.ts";
import { type Mark, markByTwin, markDeclared, markFor, UNLIKE } from "./correspond.ts";
import type { RingRun } from "./ring-run.ts";

/** A node's state and next messages, with each uid replaced by where its owner sits relative to the node. */
export interface Form {
  readonly text: string;
  /** The distance to the farthest of those owners. */
  readonly radius: number;
}

/** Finds the uids in a run's states. Two nodes correspond on their k-neighbourhoods if they have one form, of radius ≤ k. */
export class Forms {
  private readonly places: ReadonlyMap<number, number>;
  private readonly twins: ReadonlyMap<number, number>;
  private readonly known = new Map<LocalState, { twin: LocalState; form: Form | undefined }>();
  private readonly knownDeclared = new Map<LocalState, Form>();

  constructor(
    readonly run: RingRun,
    /** On a ring with other uids in the same order. */
    readonly twin: RingRun,
    private readonly declared: UidDeclaration | undefined,
  ) {
    const { uids } = run.network;
    this.places = new Map(uids.map((uid, node) => [uid, node]));
    this.twins = new Map(uids.map((uid, node) => [uid, twin.network.uids[node]]));
  }

  at(round: number, node: number): Form | undefined {
    return this.declared ? this.asDeclared(this.run.at(round, node), node) : this.inferred(round, node);
  }

  /** Nothing, where the two runs differ in more than their uids. */
  inferred(round: number, node: number): Form | undefined {
    const [state, twin] = [this.run.at(round, node), this.twin.at(round, node)];
    const known = this.known.get(state);
    if (known?.twin === twin) return known.form;
    const ours = [state.value, this.run.sending(state)];
    const theirs = [twin.value, this.twin.sending(twin)];
    const form = this.formOf(node, (mark) => markByTwin(ours, theirs, this.twins, mark));
    this.known.set(state, { twin, form });
    return form;
  }

  /** Throws a `UserError` where the declaration is at odds with the two runs, which would falsify the lemma. */
  checkDeclaration(round: number, node: number): void {
    if (this.at(round, node)?.text === this.inferred(round, node)?.text) return;
    const describe = (run: RingRun) => {
      const state = run.at(round, node);
      return `${show(state.value)} and sends ${show(run.sending(state).map(({ message }) => message))}`;
    };
    throw new UserError(
      `the automaton's uids declaration misses a uid or marks something else: a node has ${describe(this.run)}, ` +
        `and with other uids has ${describe(this.twin)}`,
      { stack: "" },
    );
  }

  private asDeclared(state: LocalState, node: number): Form {
    const form =
      this.knownDeclared.get(state) ??
      (this.formOf(node, (mark) => [
        markDeclared(state.value, this.declared?.state, mark),
        markDeclared(this.run.sending(state), { message: this.declared?.message ?? false }, mark),
      ]) as Form);
    this.knownDeclared.set(state, form);
    return form;
  }

  private formOf(node: number, marked: (mark: Mark) => unknown): Form | undefined {
    const { n } = this.run.network;
    let radius = 0;
    const value = marked((uid) => {
      const owner = this.places.get(uid);
      if (owner === undefined) return undefined;
      const ahead = (owner - node + n) % n;
      radius = Math.max(radius, Math.min(ahead, n - ahead));
      return markFor(ahead);
    });
    return value === UNLIKE ? undefined : { text: encode(value, "state"), radius };
  }
}
