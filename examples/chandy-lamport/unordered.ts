// The channels are not FIFO, so a coin and a marker can pass each other.
import { snapshotSpec } from "./spec.ts";

export default snapshotSpec("chandy-lamport-unordered", { unordered: true });
