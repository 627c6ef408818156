import { EventEmitter, once } from "node:events";
import { Session } from "node:inspector/promises";

/** An inspector session with another thread of this process. It opens no port. */
export class ThreadSession {
  private readonly main = new Session();
  /** Notifications by their method, and a worker's replies by their id. */
  private readonly messages = new EventEmitter();
  /** A worker is reached only through the main thread, which wraps the messages both ways. */
  private workerSession: string | undefined;
  private readonly attached: string[] = [];
  private lastId = 0;

  /** Without `threadId`, with the main thread. */
  static async open(threadId: number | undefined): Promise<ThreadSession> {
    const session = new ThreadSession();
    session.main.connectToMainThread();
    if (threadId === undefined)
      session.main.on("inspectorNotification", ({ method, params }) => session.messages.emit(method, params));
    else await session.attach(threadId);
    return session;
  }

  async post(method: string, params: object = {}): Promise<unknown> {
    if (this.workerSession === undefined) return this.main.post(method, params);
    const id = ++this.lastId;
    const reply = this.next(String(id));
    const message = JSON.stringify({ id, method, params });
    await this.main.post("NodeWorker.sendMessageToWorker", { sessionId: this.workerSession, message });
    return reply;
  }

  /** The parameters of the next notification of a kind. */
  async next(method: string): Promise<unknown> {
    return (await once(this.messages, method))[0];
  }

  async close(): Promise<void> {
    // Node attaches to every worker, and disconnecting does not undo that.
    await Promise.all(this.attached.map((sessionId) => this.main.post("NodeWorker.detach", { sessionId })));
    this.main.disconnect();
  }

  private async attach(threadId: number): Promise<void> {
    this.main.on("NodeWorker.attachedToWorker", ({ params: { sessionId, workerInfo } }) => {
      this.attached.push(sessionId);
      // The title is "[worker 3]". The id beside it only counts the workers of this session.
      if (workerInfo.title.startsWith(`[worker ${threadId}]`)) this.messages.emit("attached", sessionId);
    });
    this.main.on("NodeWorker.receivedMessageFromWorker", ({ params: { message } }) => {
      const { id, result, method, params } = JSON.parse(message);
      this.messages.emit(method ?? String(id), params ?? result);
    });
    const attached = this.next("attached");
    await this.main.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
    this.workerSession = String(await attached);
  }
}
