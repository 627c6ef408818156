// The primary answers a read without asking its backup. One that has been replaced, and does not know it yet, then
// misses what its successor has written.
import { primaryBackup } from "./automaton.ts";
import { primaryBackupSpec } from "./spec.ts";

export default primaryBackupSpec("primary-backup-stale-read", primaryBackup({ forwardsReads: false }));
