// Calls between the page and its workers. Only data crosses, and only the listed methods can be called, since the
// other end may be running anyone's code.

type Methods<Of> = { readonly [Name in keyof Of]: (...args: never[]) => unknown };

type Message =
  | { readonly id?: number; readonly method: string; readonly args: never[] }
  | { readonly id: number; readonly value?: unknown; readonly error?: string };

export class Channel<Remote extends Methods<Remote>> {
  private readonly waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  private calls = 0;
  private closedBy: Error | undefined;

  constructor(
    private readonly port: MessagePort,
    private readonly own: Readonly<Record<string, (...args: never[]) => unknown>> = {},
    vet = (message: Message) => message,
  ) {
    port.onmessage = ({ data }) => void this.receive(vet(data));
  }

  call<Name extends keyof Remote & string>(
    method: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    if (this.closedBy) return Promise.reject(this.closedBy);
    const id = ++this.calls;
    this.port.postMessage({ id, method, args });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  /** A call that wants no answer. */
  tell<Name extends keyof Remote & string>(method: Name, ...args: Parameters<Remote[Name]>): void {
    this.port.postMessage({ method, args });
  }

  /** The calls under way fail with `reason`. */
  close(reason: Error): void {
    this.closedBy = reason;
    this.port.close();
    for (const { reject } of this.waiting.values()) reject(reason);
  }

  private async receive(message: Message): Promise<void> {
    if (!("method" in message)) {
      const caller = this.waiting.get(message.id);
      this.waiting.delete(message.id);
      if (message.error === undefined) caller?.resolve(message.value as never);
      else caller?.reject(new Error(String(message.error)));
      return;
    }
    const { id, method, args } = message;
    if (!Object.hasOwn(this.own, method)) return;
    try {
      const value = await this.own[method](...args);
      if (id !== undefined) this.port.postMessage({ id, value });
    } catch (error) {
      this.port.postMessage({ id, error: error instanceof Error ? error.message : String(error) });
    }
  }
}

/** In a worker: the port that comes with its first message. */
export function whenConnected(start: (port: MessagePort) => void): void {
  addEventListener("message", ({ ports: [port] }) => start(port), { once: true });
}
