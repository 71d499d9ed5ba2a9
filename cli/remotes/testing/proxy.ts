import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** A TCP proxy on loopback that a test can make lose connections. It is closed when the test ends. */
export async function faultProxy() {
  const sockets = new Set<Socket>();
  const proxy = {
    port: 0,
    /** The port that it forwards to. */
    target: 0,
    /** How many bytes the next connection may carry before it is cut. */
    allowance: () => Infinity,
    isPartitioned: false,
    cuts: 0,
    bytes: 0,
    partition() {
      proxy.isPartitioned = true;
      for (const socket of sockets) socket.destroy();
    },
  };
  const server = createServer((near) => {
    if (proxy.isPartitioned) return void near.destroy();
    const far = connect(proxy.target, "127.0.0.1");
    let left = proxy.allowance();
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("error", () => undefined).on("close", () => (sockets.delete(from), to.end()));
      from.on("data", (bytes) => {
        if (left <= 0) return;
        const passed = bytes.subarray(0, left);
        to.write(passed);
        proxy.bytes += passed.length;
        if ((left -= passed.length) > 0) return;
        proxy.cuts++;
        for (const socket of [near, far]) socket.end();
      });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.port = (server.address() as AddressInfo).port;
  onTestFinished(() => (proxy.partition(), void server.close()));
  return proxy;
}
