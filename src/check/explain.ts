import type { Origin } from "../model/base/errors.ts";
import type { Topology } from "../model/network/network.ts";
import { describeNetwork } from "../model/network/notation.ts";
import type { Host } from "../usercode/host.ts";
import { NO_NETWORK } from "./plan.ts";

const MAX_NETWORK_TEXT = 200;

/** Words an error as "file:line:column: cause (on the network)". */
export function explain(
  { message, origin = {} }: { message: string; origin?: Origin },
  host: Host,
  network?: Topology,
): string {
  const where = host.locate(origin);
  return on(network, where ? `${where}: ${message}` : message);
}

export function on(network: Topology | undefined, message: string): string {
  if (network === undefined || network === NO_NETWORK) return message;
  const text = describeNetwork(network.wiring);
  return `${message} (on ${text.length > MAX_NETWORK_TEXT ? `${text.slice(0, MAX_NETWORK_TEXT)}…` : text})`;
}
