import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { messageOf, OkfError } from "../core/errors.ts";
import { bracketed, isLoopback, ownAddresses } from "./addresses.ts";
import { httpHandler } from "./http.ts";
import type { Hub, HubOptions } from "./hub.ts";
import { LIMITS } from "./limits.ts";
import { Metrics } from "./metrics.ts";
import { Sockets } from "./sockets.ts";

export interface Bridge {
  /** The origin to give to users. */
  readonly url: string;
  readonly port: number;
  /** Whether browsers will run the app at `url`: they need HTTPS, except on the same machine. */
  readonly secure: boolean;
  /** Tells the devices, lets each vault's process finish its commit, and resolves when all have ended. */
  close(): Promise<void>;
}

/** Serves the app, admits devices, and pipes their bytes to one process for each vault. It knows nothing of pages. */
export async function startBridge(options: HubOptions): Promise<Bridge> {
  const hub: Hub = { ...options, limits: { ...LIMITS, ...options.limits }, metrics: new Metrics() };
  const { limits, host, tls } = hub;
  const sockets = new Sockets(hub);
  const server = serverFor(hub);
  server.on("request", httpHandler(hub)).on("upgrade", sockets.upgrade.bind(sockets));
  // Browsers that are fetching the app get as many again.
  server.maxConnections = 2 * (limits.connections + limits.strangers);
  await once(server.listen({ host, port: hub.port, backlog: limits.connections }), "listening").catch(
    (cause: unknown) => Promise.reject(cannotListen(hub, cause)),
  );
  server.on("error", ({ message }) => hub.log({ event: "accept-failed", level: "error", message }));

  const { port } = server.address() as AddressInfo;
  const url = new URL(hub.publicUrl ?? `${tls ? "https" : "http"}://${bracketed(nameOf(host))}:${port}`);
  return {
    url: url.origin,
    port,
    secure: url.protocol === "https:" || isLoopback(url.hostname),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await Promise.all([sockets.close(), closed]);
    },
  };
}

function serverFor({ tls, limits: { loginMs } }: Hub) {
  const options = { headersTimeout: loginMs, requestTimeout: loginMs, connectionsCheckingInterval: loginMs };
  try {
    return tls ? createTlsServer({ ...options, ...tls, handshakeTimeout: loginMs }) : createServer(options);
  } catch (cause) {
    const advice = "Give a PEM certificate and the unencrypted key that belongs to it.";
    throw new OkfError("invalid", `Cannot use that certificate: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

function nameOf(host: string): string {
  if (host === "127.0.0.1") return "localhost";
  if (host !== "0.0.0.0" && host !== "::") return host;
  return ownAddresses().find(({ family }) => family === "IPv4")?.address ?? "localhost";
}

function cannotListen({ host, port }: Hub, cause: unknown): OkfError {
  const advice: Record<string, string | undefined> = {
    EADDRINUSE: `Port ${port} is in use, perhaps by another hub. Stop that, or choose another with --port.`,
    EACCES: `This user may not listen on port ${port}. Choose one above 1023 with --port.`,
  };
  const otherwise = `Cannot listen on ${host}: ${messageOf(cause)}. Give --host an address of this machine.`;
  return new OkfError("io", advice[(cause as NodeJS.ErrnoException).code ?? ""] ?? otherwise, { cause });
}
