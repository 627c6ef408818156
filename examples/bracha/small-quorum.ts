// A node delivers on f + 1 readies. Only one of those need be honest, which is too few to carry the others along.
import { bracha } from "./automaton.ts";
import { brachaSpec } from "./spec.ts";

export default brachaSpec("bracha-small-quorum", bracha(1, 2));
