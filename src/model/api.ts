// What an automaton or a spec may import from "ringleader".

export { type Assignment, assignment } from "./assignment.ts";
export type {
  Asynchronous,
  Automaton,
  ChoosingNode,
  LocalAction,
  Machine,
  MachineAction,
  MachineHandlers,
  Node,
  ReceivingNode,
  Roles,
  SendingNode,
  Status,
  Synchronous,
  UidDeclaration,
} from "./automaton.ts";
export type { Bound } from "./check.ts";
export { asynchronous, machine, roles, synchronous } from "./define-automaton.ts";
export type { Draw, DrawMessage, Hints, LinkHint, MachineDraw, NodeShape } from "./drawing.ts";
export { type Domain, inductive, simulatesInductively } from "./induction.ts";
export type { Environment } from "./network/environment.ts";
export type { Network } from "./network/network.ts";
export type { Property } from "./properties.ts";
export {
  allOf,
  almostSurely,
  alwaysReachable,
  atEnd,
  atMostOne,
  eventually,
  eventuallyAlways,
  everyNode,
  everyNodeAtEnd,
  everyNodeByRound,
  everyNodeStep,
  falseClaim,
  invariant,
  leadsTo,
  linearizable,
  maxMessages,
  maxRounds,
  type Operation,
  reachable,
  simulates,
  step,
  terminates,
} from "./properties.ts";
export type { Scope } from "./scope.ts";
export { cluster, completeGraphs, digraphs, given, graphs, rings, trees } from "./scope.ts";
export type { Spec } from "./spec.ts";
export { spec } from "./spec.ts";
export { equal } from "./value/equal.ts";
export type { Verdict } from "./verdict.ts";
export type { MachineView, NodeOf, NodeView, Traffic, View, ViewOf } from "./views.ts";
