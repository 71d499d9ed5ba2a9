import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { OkfError } from "../../core/errors.ts";
import type { VaultId } from "../../core/ids.ts";
import { hubOf, parseHostingLink, parseLink } from "../../core/people/links.ts";
import type { Credentials } from "../../core/sync/login.ts";
import { ifPresent } from "../system-error.ts";

export interface SshAddress {
  readonly kind: "ssh";
  readonly user?: string;
  /** An IPv6 address keeps its brackets. */
  readonly host: string;
  readonly port?: number;
  /** Starts with `/` or `~/`. */
  readonly path: string;
  /** The program to run there. */
  readonly exec: string;
}

export interface HubAddress {
  readonly kind: "hub";
  readonly hub: string;
  /** Left out, it is the replica's own. */
  readonly vault?: VaultId;
  /** From the link's fragment. They are no part of the address as it is spelled and stored. */
  readonly secrets: Pick<Credentials, "invite" | "ticket">;
}

export type Address = SshAddress | HubAddress | { readonly kind: "file"; readonly path: string };

const SSH_URL = /^ssh:\/\/(?:([^/]*)@)?(\[[^\]/]*\]|[^/:]*)(?::([^/]*))?(\/.*)?$/s;
const SCP_LIKE = /^(?:([^/:]*)@)?(\[[^\]/]*\]|[^/:]*):(.*)$/s;
const WINDOWS_DRIVE = /^[a-z]:[\\/]/i;

/** A remote shell reads the command, and a local one may read the host and user in a `ProxyCommand`. */
const SAFE = {
  user: /^[\w.][\w.-]*$/,
  host: /^(?:\w[\w.-]*|\[[\da-fA-F:.]*:[\da-fA-F:.]*(?:%[\w.]+)?\])$/,
  path: /^~?\/[ "-[\]-~]*$/,
  exec: /^[\w./~+][\w./~+-]{0,1023}$/,
};
const RULES: Record<keyof typeof SAFE, string> = {
  user: "letters, digits and . _ -",
  host: "a host name or an IP address",
  path: "printable ASCII without \\ or !, and may not start with ~user",
  exec: "one word of letters, digits and . _ / ~ + -",
};

const unusable = (why: string) => new OkfError("usage", why);

/** Throws `usage` for whatever is not plainly safe. A relative path is taken from `base`. */
export function parseAddress(url: string, base: string, exec?: string): Address {
  const address = addressOf(url, base, exec ?? "okfhub");
  if (address.kind === "ssh") checkSsh(address);
  else if (exec !== undefined) throw unusable("--exec is for SSH remotes only.");
  return address;
}

function addressOf(url: string, base: string, exec: string): Address {
  if (url === "" || /\p{Cc}/u.test(url))
    throw unusable("An address may not be empty or hold a control character.");
  if (/^\w+:\/\/[^/@]*:[^/]*@/.test(url))
    throw unusable("An address may not hold a password. Use an SSH key or an invite.");
  if (/^(http|ws)s?:\/\//i.test(url)) return hubAddress(url);
  if (url.startsWith("file://")) {
    if (!/^file:\/\/(localhost)?\/(?!.*%(2f|00|(?![\da-f]{2})))/i.test(url))
      throw unusable("A file address is file:///absolute/path.");
    return { kind: "file", path: resolve(fileURLToPath(url.replace(/[?#]/g, encodeURIComponent))) };
  }
  if (url.includes("://")) {
    const [, user, host, port, path] = SSH_URL.exec(url) ?? [];
    if (host === undefined || path === undefined) {
      throw unusable(
        "An address is ssh://host/path, host:path, a hub's https:// link, or a folder on this computer.",
      );
    }
    const number = port === undefined ? undefined : /^\d+$/.test(port) ? Number(port) : NaN;
    return { kind: "ssh", user, host, port: number, path: path.replace(/^\/~/, "~"), exec };
  }
  const [, user, host, path] =
    (process.platform === "win32" && WINDOWS_DRIVE.test(url) ? null : SCP_LIKE.exec(url)) ?? [];
  if (host === undefined || path === undefined) return { kind: "file", path: resolve(base, url) };
  return { kind: "ssh", user, host, path: /^[/~]/.test(path) ? path : `~/${path}`, exec };
}

function hubAddress(url: string): HubAddress {
  if (url.includes("#host=")) {
    const { hub, ticket } = parseHostingLink(url);
    return { kind: "hub", hub, secrets: { ticket } };
  }
  if (/^\w+:\/\/[^/#]+\/?$/.test(url)) return { kind: "hub", hub: hubOf(url), secrets: {} };
  const { hub, vault, invite } = parseLink(url);
  return { kind: "hub", hub, vault, secrets: { invite } };
}

export function checkSsh(address: SshAddress): void {
  for (const part of ["user", "host", "path", "exec"] as const) {
    const text = address[part];
    if (text === undefined || SAFE[part].test(text)) continue;
    throw unusable(`The ${part} ${JSON.stringify(text)} is not allowed. It must be ${RULES[part]}.`);
  }
  const { port = 22 } = address;
  if (!(Number.isInteger(port) && port >= 1 && port <= 65_535))
    throw unusable("A port is a number from 1 to 65535.");
}

/** One spelling for each place, which `parseAddress` reads back. A folder's symbolic links are resolved. */
export function spell(address: Address): string {
  switch (address.kind) {
    case "file":
      return pathToFileURL(ifPresent(() => realpathSync(address.path)) ?? address.path).href;
    case "hub":
      return address.vault ? `${address.hub}/v/${address.vault}` : address.hub;
    case "ssh": {
      const { user, host, port, path } = address;
      return `ssh://${user ? `${user}@` : ""}${host}${port ? `:${port}` : ""}${path.replace(/^~/, "/~")}`;
    }
  }
}
