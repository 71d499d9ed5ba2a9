import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect, type Socket } from "node:net";
import type { Defer } from "../../cli/testing/computer.ts";
import type { Hub } from "./hub.ts";

/** Answers in the hub's place, and returns true, or leaves the request to the hub. */
export type Answer = (request: IncomingMessage, response: ServerResponse) => boolean;

/** A reverse proxy in front of a hub, which a test can make misbehave. */
export async function startProxy(defer: Defer, hub: Hub) {
  const { hostname: host, port } = new URL(hub.origin);
  const sockets = new Set<Socket>();
  let rules: { answer?: Answer; upgrades: boolean } = { upgrades: true };

  const server = createServer((incoming, response) => {
    if (rules.answer?.(incoming, response)) return;
    const { url: path, headers } = incoming;
    const forwarded = request({ host, port, path, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    forwarded.on("error", () => response.destroy()).end();
  });
  server.on("upgrade", (incoming, socket: Socket) => {
    socket.on("error", () => undefined);
    if (!rules.upgrades) return void socket.end("HTTP/1.1 400 Bad Request\r\n\r\n");
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const upstream = connect(Number(port), host).on("error", () => socket.destroy());
    upstream.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    sockets.add(socket.on("close", () => upstream.destroy()));
    socket.pipe(upstream).pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.forEach((socket) => socket.destroy());
  defer(() => {
    cut();
    server.close().closeAllConnections();
  });

  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    /** The same address, by way of the proxy. */
    via: (url: string) => url.replace(hub.origin, origin),
    /** Without arguments, it behaves again. */
    misbehave(answer?: Answer, { upgrades = true } = {}) {
      rules = { answer, upgrades };
      if (!upgrades) cut();
    },
  };
}
