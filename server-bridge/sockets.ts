import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { createWebSocketStream, type WebSocket, WebSocketServer } from "ws";
import { OkfError } from "../core/errors.ts";
import { isVaultId, type VaultId, type WriterId } from "../core/ids.ts";
import { type ByteStream, systemRandom } from "../core/ports.ts";
import { admitted, type Caller, challenge, refuse, welcome } from "../core/sync/login.ts";
import { originsOf } from "./addresses.ts";
import { UNKNOWN_HOST } from "./http.ts";
import { compresses, type Hub } from "./hub.ts";
import { streamOfPipes } from "./streams.ts";
import { VaultProcesses } from "./vault-processes.ts";

const GOING_AWAY = 1001;

/** Without a shared context, small messages can skip the compressor, and most sockets never make one. */
const DEFLATE = { serverNoContextTakeover: true, threshold: 1024, zlibDeflateOptions: { level: 4 } };

/** Takes WebSockets, has each prove a key, and joins it to its vault's process. */
export class Sockets {
  readonly #hub: Hub;
  readonly #processes: VaultProcesses;
  readonly #plain: WebSocketServer;
  readonly #compressing: WebSocketServer;
  /** Oldest first. */
  readonly #strangers = new Set<WebSocket>();
  readonly #byDevice = new Map<WriterId, number>();
  #connections = 0;

  constructor(hub: Hub) {
    this.#hub = hub;
    this.#processes = new VaultProcesses(hub);
    const options = { noServer: true, maxPayload: hub.limits.messageBytes, closeTimeout: hub.limits.graceMs };
    this.#plain = new WebSocketServer(options);
    this.#compressing = new WebSocketServer({ ...options, perMessageDeflate: DEFLATE });
  }

  upgrade(request: IncomingMessage, connection: Duplex, head: Buffer): void {
    const hub = this.#hub;
    const deny = (status: number, text: string) => {
      hub.metrics.add("http_responses_total", 1, `status="${status}"`);
      connection.on("error", () => undefined);
      const response = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ""}\r\nConnection: close\r\n\r\n${text}\n`;
      connection.end(response, () => connection.destroy());
    };
    const vault = /^\/sync\/(\w+)$/.exec(request.url ?? "")?.[1] ?? "";
    const origins = originsOf(request, hub);
    const { origin } = request.headers;
    if (origins.length === 0) return deny(421, UNKNOWN_HOST);
    if (origin !== undefined && ![...origins, ...(hub.allowedOrigins ?? [])].includes(origin)) {
      return deny(
        403,
        "Pages of that origin may not connect. The hub's operator adds one with --allow-origin.",
      );
    }
    if (!isVaultId(vault)) return deny(404, "A vault's socket is at /sync/<vault id>.");
    const server = compresses(hub, request) ? this.#compressing : this.#plain;
    server.handleUpgrade(
      request,
      connection,
      head,
      (socket) => void this.#serve(socket, request, vault, origins),
    );
  }

  async close(): Promise<void> {
    for (const server of [this.#plain, this.#compressing]) {
      server.close();
      for (const socket of server.clients) socket.close(GOING_AWAY);
    }
    await this.#processes.close();
  }

  async #serve(socket: WebSocket, request: IncomingMessage, vault: VaultId, origins: readonly string[]) {
    const { limits, metrics, log } = this.#hub;
    const duplex = createWebSocketStream(socket);
    const raw = streamOfPipes(duplex, duplex);
    const overdue = setTimeout(() => socket.terminate(), limits.loginMs);
    const who: { vault: VaultId; address?: string; writer?: WriterId } = {
      vault,
      address: request.socket.remoteAddress,
    };
    try {
      const { caller, stream } = await this.#asStranger(socket, request, () =>
        challenge(raw, { vault, origins, random: systemRandom }),
      );
      who.writer = caller.writer;
      await this.#asDevice(vault, caller, async (channel) => {
        clearTimeout(overdue);
        metrics.add("logins_total", 1, 'result="admitted"');
        log({ event: "connected", level: "info", ...who });
        await this.#join(stream, channel);
        log({ event: "disconnected", level: "info", ...who });
      });
    } catch (error) {
      const refusal = error instanceof OkfError ? error : new OkfError("io", "The login failed. Try again.");
      metrics.add("logins_total", 1, `result="${refusal.code}"`);
      log({
        event: "refused",
        level: "warn",
        ...who,
        code: refusal.code,
        message: error instanceof OkfError ? undefined : String(error),
      });
      await refuse(raw, refusal);
    } finally {
      clearTimeout(overdue);
      raw.close();
      // Closing takes the peer's answer, which lies behind whatever else it has sent.
      duplex.on("data", () => undefined);
      setTimeout(() => socket.terminate(), limits.graceMs).unref();
    }
  }

  async #asStranger<T>(socket: WebSocket, request: IncomingMessage, prove: () => Promise<T>): Promise<T> {
    const { limits, metrics } = this.#hub;
    const [oldest] = this.#strangers;
    if (oldest && this.#strangers.size >= limits.strangers) {
      this.#strangers.delete(oldest);
      oldest.terminate();
    }
    let allowance = limits.strangerBytes;
    const spend = ({ length }: Buffer) => void ((allowance -= length) < 0 && socket.terminate());
    request.socket.on("data", spend);
    this.#strangers.add(socket);
    metrics.add("strangers");
    try {
      return await prove();
    } finally {
      request.socket.off("data", spend);
      this.#strangers.delete(socket);
      metrics.add("strangers", -1);
    }
  }

  /** Runs `body` once the vault has admitted the caller. */
  async #asDevice(
    vault: VaultId,
    caller: Caller,
    body: (channel: ByteStream) => Promise<void>,
  ): Promise<void> {
    const { limits, metrics, locate } = this.#hub;
    const { ticket, ...visitor } = caller;
    const count = (change: number) => {
      const open = (this.#byDevice.get(caller.writer) ?? 0) + change;
      if (open > 0) this.#byDevice.set(caller.writer, open);
      else this.#byDevice.delete(caller.writer);
      this.#connections += change;
      metrics.add("connections", change);
    };
    if (this.#connections >= limits.connections) {
      throw new OkfError(
        "limit",
        `The hub has ${limits.connections} connections, which is its limit. Try later.`,
      );
    }
    if ((this.#byDevice.get(caller.writer) ?? 0) >= limits.connectionsPerDevice) {
      throw new OkfError("limit", `This device has ${limits.connectionsPerDevice} connections. Close some.`);
    }
    const { command, ...rights } = locate(vault, caller);
    count(1);
    try {
      const visit = { ...visitor, ...rights, vault };
      await this.#processes.visit(visit, command, async (channel) => body(await admitted(channel)));
    } finally {
      count(-1);
    }
  }

  /** Each direction waits for its reader. Ends, and never fails, when either side has closed. */
  async #join(socket: ByteStream, channel: ByteStream): Promise<void> {
    const pump = async (
      from: ByteStream,
      to: ByteStream,
      metric: "sent_bytes_total" | "received_bytes_total",
    ) => {
      for await (const bytes of from.incoming) {
        this.#hub.metrics.add(metric, bytes.length);
        await to.send(bytes);
      }
    };
    const inward = pump(socket, channel, "received_bytes_total").catch(() => undefined);
    void inward.then(() => channel.close());
    // The vault's last words say why it closed, so its direction is the one to wait for.
    await welcome(socket)
      .then(() => pump(channel, socket, "sent_bytes_total"))
      .catch(() => undefined);
  }
}
