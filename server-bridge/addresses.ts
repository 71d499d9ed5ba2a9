/** The names that a hub answers to. Refusing others stops DNS rebinding, and logins relayed from another hub. */
import type { IncomingMessage } from "node:http";
import { hostname, networkInterfaces } from "node:os";

export interface Naming {
  /** The address or name to listen on. */
  readonly host: string;
  /** The origin that users reach the hub at, where that is not the address it listens on. */
  readonly publicUrl?: string;
  /** Other origins whose pages may open sockets, such as another hub's copy of the app. */
  readonly allowedOrigins?: readonly string[];
}

export const isLoopback = (host: string): boolean =>
  /^(?:localhost|(?:::ffff:)?127(?:\.\d+){3}|\[?::1\]?)$/.test(host);

export const bracketed = (host: string): string => (host.includes(":") ? `[${host}]` : host);

/** The addresses at which other machines may reach this one. */
export const ownAddresses = () =>
  Object.values(networkInterfaces())
    .flatMap((each) => each ?? [])
    .filter(({ internal }) => !internal);

function requestedHost({ headers: { host = "" } }: IncomingMessage): URL | undefined {
  return URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : undefined;
}

/** The origins that the sender of a request can have meant. None if it meant another host. */
export function originsOf(request: IncomingMessage, { host, publicUrl }: Naming): string[] {
  const name = requestedHost(request)?.hostname ?? "";
  const published = publicUrl === undefined ? [] : [publicUrl];
  if (published.some((url) => new URL(url).hostname === name)) return published;
  const machine = hostname().toLowerCase();
  const isOwn =
    isLoopback(name) ||
    [bracketed(host).toLowerCase(), machine, `${machine}.local`].includes(name) ||
    ownAddresses().some(({ address }) => bracketed(address) === name);
  if (!isOwn) return [];
  // Any port will do: a tunnel or a container may map it, and a proxy may have ended TLS.
  const direct = ["http", "https"].map(
    (scheme) => new URL(`${scheme}://${request.headers.host ?? ""}`).origin,
  );
  return [...direct, ...published];
}

/** Whether the bytes stay on this machine, where compressing them only costs time. */
export function isLocal(request: IncomingMessage, { publicUrl }: Naming): boolean {
  const { headers, socket } = request;
  const proxied = Boolean(headers["x-forwarded-for"] ?? headers.forwarded ?? publicUrl);
  return !proxied && isLoopback(socket.remoteAddress ?? "");
}
