import { promisify } from "node:util";
import { createWebSocketStream, WebSocket } from "ws";
import type { Bytes } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import type { ByteStream } from "../../core/ports.ts";
import { MIB } from "../../core/sync/frames.ts";
import { streamOfPipes } from "../../server-bridge/streams.ts";
import { reasonOf } from "../system-error.ts";

const HANDSHAKE_MILLISECONDS = 15_000;
/** How long the hub may take to answer our close. It never does when the network is gone. */
const GRACE_MILLISECONDS = 3000;

/** Follows no redirect: a login is signed for the origin that the user named. */
export function connectSocket(url: string): Promise<ByteStream> {
  const { host } = new URL(url);
  const socket = new WebSocket(url, {
    handshakeTimeout: HANDSHAKE_MILLISECONDS,
    maxPayload: 8 * MIB,
  });
  const duplex = createWebSocketStream(socket);
  const { incoming } = streamOfPipes(duplex, duplex);
  // Not through `duplex`, which a failed write destroys along with the hub's unread last words.
  const send = promisify((bytes: Bytes, sent: (error?: Error) => void) => socket.send(bytes, sent));
  function close() {
    socket.close();
    duplex.on("data", () => undefined);
    setTimeout(() => socket.terminate(), GRACE_MILLISECONDS).unref();
  }
  return new Promise((resolve, reject) => {
    socket.once("open", () => resolve({ incoming, send, close }));
    socket.once("error", (cause) => {
      reject(
        new OkfError(
          "io",
          `Cannot reach ${host}: ${reasonOf(cause)}. Check the address, and that the hub runs.`,
          { cause },
        ),
      );
    });
    socket.once("unexpected-response", (_, { statusCode = 0 }) => {
      reject(refusal(host, statusCode));
      socket.terminate();
    });
  });
}

function refusal(host: string, status: number): OkfError {
  const answered = `${host} answered with HTTP ${status}`;
  if (status >= 500 || status === 429)
    return new OkfError("io", `${answered}. The hub is down or busy: try again later.`);
  if (status === 404)
    return new OkfError("not-found", `${answered}. Check that it is a hub, and that it has this vault.`);
  return new OkfError(
    "forbidden",
    `${answered}, not as a hub does. A proxy or a login page may be in the way.`,
  );
}
