import { createRequire, syncBuiltinESMExports } from "node:module";
import { codeReader, type Host } from "../usercode/host.ts";
import { CHANCE, CLOCK, forbidding, LATER } from "../usercode/traps.ts";
import { inspector } from "./inspector.ts";
import { checkInterrupt } from "./interrupt.ts";
import { defaultMegabytes, limitCalls, memoryGuard } from "./memory-budget.ts";
import { locate, trail } from "./source-locations.ts";

export function nodeHost(megabytes = defaultMegabytes()): Host {
  limitCalls(megabytes);
  return {
    checkInterrupt,
    checkMemory: memoryGuard(megabytes),
    locate,
    trail,
    ...codeReader(inspector),
  };
}

const require = createRequire(import.meta.url);

const SOURCES: [module: string, functions: string, cause: string][] = [
  ["crypto", "randomInt randomBytes randomFill randomFillSync randomUUID", CHANCE],
  ["crypto", "generateKeySync generateKeyPairSync generatePrimeSync", CHANCE],
  ["os", "uptime loadavg", CLOCK],
  ["process", "hrtime uptime cpuUsage", CLOCK],
  ["timers", "setTimeout setInterval setImmediate", LATER],
  ["timers/promises", "setTimeout setInterval setImmediate", LATER],
];

/**
 * Traps the chance and time that Node's modules export. An import keeps what it got, so these traps stay for good.
 * Outside a user's function they work as ever.
 */
function trapModules(): void {
  const trap = (owner: object, key: string, cause: string) =>
    Reflect.set(owner, key, new Proxy(Reflect.get(owner, key), forbidding(cause)));
  trap(process.hrtime, "bigint", `process.hrtime.bigint() ${CLOCK}`);
  for (const [module, functions, cause] of SOURCES) {
    for (const key of functions.split(" "))
      trap(require(`node:${module}`), key, `${module}.${key}() ${cause}`);
  }
  syncBuiltinESMExports();
}

// This runs as soon as Ringleader is imported, since a test file may go on to take `randomInt` out of its module.
trapModules();
