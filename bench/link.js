import { once } from "node:events";
import { connect, createServer } from "node:net";

const SEGMENT = 16 * 1024;

/**
 * A TCP proxy on loopback that counts bytes, can be cut, and can stand for a slow link. It says that it is a proxy,
 * so that the hub compresses as it does for a distant device.
 */
export async function startLink(origin, { megabits = Infinity, roundTrip = 0 } = {}) {
  const sockets = new Set();
  const link = { bytes: 0, open: true };
  /** When each direction, which all connections share, has sent what it was given. */
  const [up, down] = [{ free: 0 }, { free: 0 }];

  function carry(from, to, lane, amend = (chunk) => chunk) {
    // Not before TCP's own handshake is over.
    const connected = performance.now() + roundTrip;
    let sent = Promise.resolve();
    const deliver = (length, send) => {
      lane.free = Math.max(lane.free, connected, performance.now()) + (length * 8) / (megabits * 1000);
      const due = lane.free + roundTrip / 2;
      const wait = (resolve) =>
        due > performance.now() ? setTimeout(resolve, due - performance.now()) : resolve();
      sent = sent.then(() => new Promise(wait)).then(send);
    };
    sockets.add(from.setNoDelay());
    from.on("error", () => undefined);
    from.on("close", () => (sockets.delete(from), deliver(0, () => to.end())));
    from.on("data", (chunk) => {
      link.bytes += chunk.length;
      const bytes = amend(chunk);
      for (let at = 0; at < bytes.length; at += SEGMENT) {
        const segment = bytes.subarray(at, at + SEGMENT);
        deliver(segment.length, () => to.write(segment));
      }
    });
  }

  const server = createServer((client) => {
    if (!link.open) return client.destroy();
    const upstream = connect(Number(new URL(origin).port), "127.0.0.1");
    carry(client, upstream, up, forwarded);
    carry(upstream, client, down);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.forEach((socket) => socket.destroy());
  return Object.assign(link, {
    origin: `http://127.0.0.1:${server.address().port}`,
    reroute: (url) => url.replace(/^\w+:\/\/[^/]+/, link.origin),
    cut,
    close: () => (cut(), server.close()),
  });
}

function forwarded(chunk) {
  const text = chunk.toString("latin1");
  if (!text.startsWith("GET /sync/")) return chunk;
  return Buffer.from(text.replace("\r\n", "\r\nX-Forwarded-For: 127.0.0.1\r\n"), "latin1");
}
