// All that we know of the QuickJS library's internals is in this file. package.json pins the version.
import type { QuickJSContext, QuickJSHandle, SuccessOrFail } from "quickjs-emscripten-core";

type Pointer = number;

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

export function internalsOf(context: QuickJSContext): Internals {
  return context as unknown as Internals;
}

const POINTER_BYTES = 4;
// Not Buffer, since the playground grades in a browser.
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** Calls one guest function from text to text. The library's handles would cost as much as a small handler. */
export class Server {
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
