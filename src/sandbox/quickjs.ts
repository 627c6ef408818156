import release from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from "quickjs-emscripten-core";
import { describeThrown, UserError } from "../base/errors.ts";
import { localized } from "./locale.ts";
import { MemoryImage } from "./memory-image.ts";
import { Exhausted } from "./protocol.ts";

const MEMORY_MEGABYTES = 64;
export const OUT_OF_MEMORY = `one call runs out of memory (${MEMORY_MEGABYTES} MB)`;
export const STACK_OVERFLOW = "the stack overflows: is there a runaway recursion?";
/** More than this overflows the host's stack first. */
const STACK_BYTES = 256 * 1024;

interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

// Node's type declarations leave WebAssembly out.
const Memory: new (pages: { initial: number; maximum: number }) => Memory = Reflect.get(
  globalThis,
  "WebAssembly",
).Memory;

/** One QuickJS in a WebAssembly instance of its own. Only strings go in and out. */
export class Guest {
  /** QuickJS reports a tick every 10,000 or so calls and jumps, on any machine. Those of the last call. */
  ticks = 0;
  /** Whether the last call asked for more memory than there is, even if it caught the error. */
  ranOutOfMemory = false;
  readonly image: MemoryImage;
  private maxTicks = Infinity;
  private server: QuickJSHandle | undefined;

  private constructor(
    private readonly context: QuickJSContext,
    memory: Memory,
  ) {
    this.image = new MemoryImage(memory.buffer);
    // Out of memory, QuickJS may not even manage an error, and throws null as a student's code can.
    memory.grow = () => {
      this.ranOutOfMemory = true;
      throw new RangeError(OUT_OF_MEMORY);
    };
    context
      .newFunction("localized", (request) => context.newString(localized(context.getString(request))))
      .consume((handle) => context.setProp(context.global, "localized", handle));
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => ++this.ticks > this.maxTicks);
  }

  static async start(): Promise<Guest> {
    // QuickJS's own limit does not hold. The size of its memory does.
    const pages = MEMORY_MEGABYTES * 16;
    const wasmMemory = new Memory({ initial: pages, maximum: pages });
    const variant = newVariant(release as unknown as QuickJSSyncVariant, { wasmMemory: wasmMemory as never });
    const context = (await newQuickJSWASMModuleFromVariant(variant)).newContext();
    return new Guest(context, wasmMemory);
  }

  evaluate(code: string, name: string, maxTicks: number): void {
    this.within(maxTicks, () => this.context.evalCode(code, name, { type: "global" })).dispose();
  }

  /** Calls the guest's `serve`, as it was before any student's code ran. */
  serve(request: string, maxTicks: number): string {
    const { context } = this;
    this.server ??= context.getProp(context.global, "serve");
    const { server } = this;
    const argument = context.newString(request);
    const reply = this.within(maxTicks, () => context.callFunction(server, context.undefined, argument));
    const text = context.typeof(reply) === "string" ? context.getString(reply) : "";
    reply.dispose();
    argument.dispose();
    return text;
  }

  private within(maxTicks: number, call: () => ReturnType<QuickJSContext["evalCode"]>): QuickJSHandle {
    [this.ticks, this.maxTicks, this.ranOutOfMemory] = [0, maxTicks, false];
    let result: ReturnType<typeof call>;
    try {
      result = call();
    } catch (error) {
      if (error instanceof RangeError) throw new Exhausted(STACK_OVERFLOW, { stack: "" });
      throw new UserError(`the sandbox failed: ${describeThrown(error)}`, { stack: "" });
    }
    if (!result.error) return result.value;
    const spun = this.ticks > maxTicks;
    // Reading the error may run a student's getter.
    [this.ticks, this.maxTicks] = [0, 10];
    const { message, stack } = Object(this.context.dump(result.error));
    const origin = { stack: String(stack) };
    if (spun) throw new Exhausted("one call runs far too long: is there an endless loop?", origin);
    if (this.ranOutOfMemory) throw new Exhausted(OUT_OF_MEMORY, origin);
    throw new UserError(message === "stack overflow" ? STACK_OVERFLOW : String(message), origin);
  }
}
