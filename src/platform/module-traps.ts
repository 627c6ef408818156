import { createRequire, syncBuiltinESMExports } from "node:module";
import { CHANCE, CLOCK, forbidding, LATER } from "../usercode/traps.ts";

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
export function trapModules(): void {
  const trap = (owner: object, key: string, cause: string) =>
    Reflect.set(owner, key, new Proxy(Reflect.get(owner, key), forbidding(cause)));
  trap(process.hrtime, "bigint", `process.hrtime.bigint() ${CLOCK}`);
  for (const [module, functions, cause] of SOURCES) {
    for (const key of functions.split(" "))
      trap(require(`node:${module}`), key, `${module}.${key}() ${cause}`);
  }
  syncBuiltinESMExports();
}
