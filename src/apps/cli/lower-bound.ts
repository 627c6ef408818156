import { lowerBoundLines } from "../../report/lower-bound-text.ts";
import { lowerBound as analyse, type LowerBoundOptions } from "../commands/lower-bound.ts";
import { COLOURED, EXIT_CODES, print } from "./output.ts";

export async function lowerBound(
  spec: string,
  flags: LowerBoundOptions & { readonly json?: boolean },
): Promise<void> {
  const result = await analyse(spec, flags);
  print(flags.json ? [JSON.stringify(result, undefined, 2)] : lowerBoundLines(result, COLOURED));
  process.exitCode = EXIT_CODES[result.verdict];
}
