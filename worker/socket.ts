import type { Bytes } from "../core/bytes.ts";
import { OkfError } from "../core/errors.ts";
import type { ByteStream } from "../core/ports.ts";

/** A WebSocket has no event for having room again, so a sender that is this far ahead waits and looks. */
const HIGH_WATER_BYTES = 1024 * 1024;
const DRAIN_MILLISECONDS = 4;
const ANSWER_MILLISECONDS = 15_000;

const isOpen = (socket: WebSocket) => socket.readyState === WebSocket.OPEN;

function streamOf(socket: WebSocket): ByteStream {
  const queue: Bytes[] = [];
  let wake: (() => void) | undefined;
  socket.onmessage = ({ data }: MessageEvent<unknown>) => {
    if (data instanceof ArrayBuffer) queue.push(new Uint8Array(data));
    else socket.close();
    wake?.();
  };
  socket.onclose = () => wake?.();

  async function* incoming() {
    while (queue.length > 0 || isOpen(socket)) {
      if (queue.length > 0) yield* queue.splice(0);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  }
  return {
    incoming: incoming(),
    async send(bytes) {
      if (!isOpen(socket)) throw new OkfError("io", "The connection to the hub has closed.");
      socket.send(bytes);
      while (isOpen(socket) && socket.bufferedAmount > HIGH_WATER_BYTES) {
        await new Promise((resolve) => setTimeout(resolve, DRAIN_MILLISECONDS));
      }
    },
    close() {
      socket.close();
      wake?.();
    },
  };
}

/** Undefined if the socket does not open. A browser never says why. */
function dial(url: string): Promise<ByteStream | undefined> {
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  const timer = setTimeout(() => socket.close(), ANSWER_MILLISECONDS);
  return new Promise<ByteStream | undefined>((resolve) => {
    socket.onopen = () => resolve(streamOf(socket));
    socket.onclose = () => resolve(undefined);
  }).finally(() => clearTimeout(timer));
}

/** Asks over plain HTTP, where the answer can be seen. A hub itself answers 426. */
async function obstacleAt(url: string): Promise<OkfError> {
  const address = new URL(url.replace(/^ws/, "http"));
  const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
  const response = await fetch(address, { cache: "no-store", redirect: "manual", signal }).catch(
    () => undefined,
  );
  if (!response || response.status >= 500) return new OkfError("io", "The hub cannot be reached.");
  if (response.status === 426) {
    const advice = "A proxy in front of it must pass the Upgrade header on.";
    return new OkfError("unsupported", `The hub answers, but no WebSocket gets through. ${advice}`);
  }
  const advice = `Open ${address.origin}/healthz and sign in there; syncing then goes on by itself.`;
  return new OkfError(
    "forbidden",
    `A proxy or a login page stands between this browser and the hub. ${advice}`,
  );
}

/** Fails with `io` if nothing answers, and with the reason if something other than the hub does. */
export async function openSocket(url: string): Promise<ByteStream> {
  const stream = await dial(url);
  if (stream) return stream;
  const obstacle = await obstacleAt(url);
  // The hub may have come up between the two attempts.
  const second = obstacle.code === "unsupported" && (await dial(url));
  if (!second) throw obstacle;
  return second;
}
