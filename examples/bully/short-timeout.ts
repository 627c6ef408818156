// The wait for an answer can run out while a message is still on its way, so a slow node is taken for dead.
import { asynchronous } from "ringleader";
import bully from "./automaton.ts";
import { bullySpec } from "./spec.ts";

const { actions } = bully.handlers;

export default bullySpec(
  "bully-short-timeout",
  asynchronous({
    ...bully.handlers,
    actions: actions && { ...actions, noAnswer: { ...actions.noAnswer, whenIdle: false } },
  }),
);
