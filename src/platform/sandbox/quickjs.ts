import release from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  type SuccessOrFail,
} from "quickjs-emscripten-core";
import { describeThrown, UserError } from "../../model/base/errors.ts";
import { MemoryImage } from "./memory-image.ts";
import { Exhausted } from "./protocol.ts";
import { internalsOf, Server } from "./server.ts";
import { serveText } from "./text.ts";
import { quickJsWasm } from "./toolchain.ts";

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
const wasm: {
  Memory: new (pages: { initial: number; maximum: number }) => Memory;
  compile(bytes: Uint8Array): Promise<object>;
} = Reflect.get(globalThis, "WebAssembly");

/** Kept for the thread's life. Otherwise V8 would optimize QuickJS again for each submission, which takes a second. */
let compiled: Promise<object> | undefined;

/** One QuickJS in a WebAssembly instance of its own. Only strings go in and out. */
export class Guest {
  /** QuickJS reports a tick every 10,000 or so calls and jumps, on any machine. Those of the last call. */
  ticks = 0;
  /** Whether the last call asked for more memory than there is, even if it caught the error. */
  ranOutOfMemory = false;
  readonly image: MemoryImage;
  private maxTicks = Infinity;
  private server: Server | undefined;

  private constructor(
    private readonly context: QuickJSContext,
    memory: Memory,
  ) {
    this.image = new MemoryImage(memory.buffer, internalsOf(context).module._malloc);
    // Out of memory, QuickJS may not even manage an error, and throws null as a student's code can.
    memory.grow = () => {
      this.ranOutOfMemory = true;
      throw new RangeError(OUT_OF_MEMORY);
    };
    context
      .newFunction("serveText", (request) => context.newString(serveText(context.getString(request))))
      .consume((handle) => context.setProp(context.global, "serveText", handle));
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => ++this.ticks > this.maxTicks);
  }

  static async start(): Promise<Guest> {
    // QuickJS's own limit does not hold. The size of its memory does.
    const pages = MEMORY_MEGABYTES * 16;
    const wasmMemory = new wasm.Memory({ initial: pages, maximum: pages });
    compiled ??= wasm.compile(quickJsWasm());
    const variant = newVariant(release as unknown as QuickJSSyncVariant, {
      wasmMemory: wasmMemory as never,
      wasmModule: (await compiled) as never,
    });
    const context = (await newQuickJSWASMModuleFromVariant(variant)).newContext();
    return new Guest(context, wasmMemory);
  }

  evaluate(code: string, name: string, maxTicks: number): void {
    this.within(maxTicks, () => this.context.evalCode(code, name, { type: "global" })).dispose();
  }

  /** Runs our own side of the guest, and takes its `serve` before any student's code can replace it. */
  install(runtime: string): void {
    this.evaluate(runtime, "ringleader", Infinity);
    this.server = new Server(this.context, this.context.getProp(this.context.global, "serve"));
  }

  /** Keeps the memory as it is now, for `image.restore`. */
  capture(): void {
    // The count towards the next tick is in that memory. Unless it starts over, what a call is charged hangs on luck.
    this.maxTicks = 0;
    this.context.evalCode("for (;;);").dispose();
    this.image.capture();
  }

  serve(request: string, maxTicks: number): string {
    return this.within(maxTicks, () => (this.server as Server).call(request));
  }

  private within<T>(maxTicks: number, call: () => SuccessOrFail<T, QuickJSHandle>): T {
    [this.ticks, this.maxTicks, this.ranOutOfMemory] = [0, maxTicks, false];
    let result: ReturnType<typeof call>;
    try {
      result = call();
    } catch (error) {
      if (error instanceof RangeError) throw new Exhausted(STACK_OVERFLOW, { stack: "" });
      throw new UserError(`the sandbox failed: ${describeThrown(error)}`, { stack: "" });
    }
    if (result.error === undefined) return result.value;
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
