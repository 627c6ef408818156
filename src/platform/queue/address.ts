import { isIP } from "node:net";
import type { RedisOptions } from "ioredis";
import { UserError } from "../../model/base/errors.ts";

export interface Address {
  /** The URL without its user and password: the only form that may be printed. */
  readonly shown: string;
  readonly options: Pick<RedisOptions, "host" | "port" | "db" | "username" | "password" | "tls">;
}

/** A URL that is refused is not quoted, since there is no telling which part of it is the password. */
export function parseAddress(text: string): Address {
  try {
    const { protocol, username, password, host, hostname, port, pathname, search, hash } = new URL(text);
    if (/^rediss?:$/.test(protocol) && hostname && /^(\/\d*)?$/.test(pathname) && !search && !hash) {
      const name = hostname.replace(/^\[|\]$/g, "");
      // Hosts that route by name need it in the handshake, where ioredis puts none. An IP address may not go there.
      const tls = isIP(name) ? {} : { servername: name };
      const options = {
        host: name,
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || undefined,
        tls: protocol === "rediss:" ? tls : undefined,
      };
      return { shown: `${protocol}//${host}${pathname}`, options };
    }
  } catch {
    // The error would quote it.
  }
  throw new UserError(
    "--redis takes redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS. " +
      "Percent-encode any punctuation in the password",
  );
}
