// What a deployed program imports. It needs neither Node nor the checker, so an automaton that is to run in a browser
// takes its own imports from here too.

export type * from "../model/automaton.ts";
export { asynchronous, roles } from "../model/define-automaton.ts";
export { equal } from "../model/value/equal.ts";
export { instantiate, type LogLine, type RunningNode, type RuntimeOptions } from "../usercode/runtime.ts";
