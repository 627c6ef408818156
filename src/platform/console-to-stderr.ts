import { Console } from "node:console";

// What a user's code logs must not end up among the results.
globalThis.console = new Console(process.stderr);
