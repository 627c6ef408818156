import { minimize as shrink } from "../commands/replay.ts";
import { report } from "./output.ts";

interface Flags {
  readonly spec?: string;
  readonly automaton?: string;
  readonly exhaustive: boolean;
  readonly out: string;
  readonly json?: boolean;
}

export async function minimize(file: string, flags: Flags): Promise<void> {
  await report([await shrink(file, flags)], flags.json);
}
