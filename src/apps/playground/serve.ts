import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { UserError } from "../../model/base/errors.ts";
import { WatchedFiles } from "../../platform/watched-files.ts";
import { playgroundPage } from "./page.ts";
import type { GalleryEntry } from "./project.ts";

const LOOPBACK = "127.0.0.1";
const HEADERS = {
  "Cache-Control": "no-store",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
};

interface Served {
  /** The files to watch, with what they import. */
  readonly modules: readonly string[];
  /** Reads them as they are now. */
  read(): GalleryEntry;
  readonly others: readonly GalleryEntry[];
}

/** Serves the page at `/` and its news at `/events` until the process ends. No request names a file. */
export async function serve({ modules, read, others }: Served, port = 0): Promise<string> {
  let files = await WatchedFiles.of(modules, []);
  let entry = read();
  let problem: string | undefined;
  const listeners = new Set<ServerResponse>();
  const news = () => `data: ${JSON.stringify({ entry, problem })}\n\n`;

  const server = createServer(({ method, url = "", headers }, response) => {
    const start = (status: number, type = "text/plain") =>
      response.writeHead(status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` });
    const [path] = url.split("?");
    // A site that points its own name at this machine would otherwise be able to read the code.
    if (!isOwnHost(headers.host, portOf())) start(403).end(`Open ${address()} instead.\n`);
    else if (method !== "GET" && method !== "HEAD") start(405).end("Only GET is served.\n");
    else if (path === "/") {
      start(200, "text/html").end(playgroundPage({ gallery: [entry, ...others], live: true }));
    } else if (path === "/events") {
      start(200, "text/event-stream").write(news());
      listeners.add(response.on("close", () => listeners.delete(response)));
    } else start(404).end("There is nothing here.\n");
  });
  const portOf = () => (server.address() as AddressInfo).port;
  const address = () => `http://${LOOPBACK}:${portOf()}/`;
  await once(server.listen(port, LOOPBACK), "listening").catch(({ code, message }) => {
    const cause = code === "EADDRINUSE" ? "it is in use" : message;
    throw new UserError(`cannot listen on port ${port}: ${cause}. Choose another with --port`);
  });

  async function watch(): Promise<void> {
    for (;;) {
      await files.nextSave();
      files = await WatchedFiles.of(modules, []);
      try {
        [entry, problem] = [read(), undefined];
      } catch (error) {
        problem = (error as Error).message;
      }
      for (const listener of listeners) listener.write(news());
    }
  }
  void watch();
  return address();
}

function isOwnHost(host: string | undefined, port: number): boolean {
  const [, name, given = "80"] = /^([^:]+)(?::(\d+))?$/.exec(host?.toLowerCase() ?? "") ?? [];
  return (name === LOOPBACK || name === "localhost") && Number(given) === port;
}
