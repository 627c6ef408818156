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

type Pointer = number;

/** All that we know of the QuickJS library's internals. package.json pins the version. */
interface Internals {
  readonly ctx: { readonly value: Pointer };
  readonly module: {
    readonly HEAPU8: Uint8Array;
    _malloc(bytes: number): Pointer;
    _free(block: Pointer): void;
  };
  readonly memory: { heapValueHandle(value: Pointer): QuickJSHandle };
  readonly ffi: {
    QTS_NewString(ctx: Pointer, text: Pointer): Pointer;
    QTS_GetString(ctx: Pointer, value: Pointer): Pointer;
    QTS_Call(ctx: Pointer, callee: Pointer, self: Pointer, count: number, values: Pointer): Pointer;
    QTS_ResolveException(ctx: Pointer, value: Pointer): Pointer;
    QTS_FreeValuePointer(ctx: Pointer, value: Pointer): void;
    QTS_FreeCString(ctx: Pointer, text: Pointer): void;
  };
}

function internalsOf(context: QuickJSContext): Internals {
  return context as unknown as Internals;
}

const POINTER_BYTES = 4;
// Not Buffer, since the playground grades in a browser.
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** Calls one guest function from text to text. The library's handles would cost as much as a small handler. */
class Server {
  private readonly heap: Uint8Array;
  private readonly words: DataView;

  constructor(
    private readonly context: QuickJSContext,
    private readonly serve: QuickJSHandle,
  ) {
    // The guest's memory never grows, so the view stays good.
    this.heap = internalsOf(context).module.HEAPU8;
    this.words = new DataView(this.heap.buffer);
  }

  /** Gives an empty text where the guest has no memory left for the request or the reply. */
  call(request: string): SuccessOrFail<string, QuickJSHandle> {
    const { heap, context } = this;
    const { ffi, module, memory } = internalsOf(context);
    const ctx = internalsOf(context).ctx.value;
    // The list of arguments, and then the request with a zero after it.
    const room = /[^ -~]/.test(request) ? encoder.encode(request).length : request.length;
    const block = module._malloc(POINTER_BYTES + room + 1);
    if (block === 0) return { value: "" };
    const text = block + POINTER_BYTES;
    encoder.encodeInto(request, heap.subarray(text, text + room));
    heap[text + room] = 0;
    const argument = ffi.QTS_NewString(ctx, text);
    this.words.setUint32(block, argument, true);
    const result = ffi.QTS_Call(ctx, this.serve.value, context.undefined.value, 1, block);
    const error = ffi.QTS_ResolveException(ctx, result);
    const reply = error === 0 ? ffi.QTS_GetString(ctx, result) : 0;
    const value = reply === 0 ? "" : decoder.decode(heap.subarray(reply, heap.indexOf(0, reply)));
    if (reply !== 0) ffi.QTS_FreeCString(ctx, reply);
    ffi.QTS_FreeValuePointer(ctx, result);
    ffi.QTS_FreeValuePointer(ctx, argument);
    module._free(block);
    return error === 0 ? { value } : { error: memory.heapValueHandle(error) };
  }
}
