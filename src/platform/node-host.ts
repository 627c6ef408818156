import { codeReader, type Host } from "../usercode/host.ts";
import { inspector } from "./inspector.ts";
import { checkInterrupt } from "./interrupt.ts";
import { defaultMegabytes, limitCalls, memoryGuard } from "./memory-budget.ts";
import { trapModules } from "./module-traps.ts";
import { locate, trail } from "./source-locations.ts";

// As soon as Ringleader is imported, since a test file may go on to take `randomInt` out of its module.
trapModules();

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
