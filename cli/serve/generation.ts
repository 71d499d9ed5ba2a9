import type { Bytes } from "../../core/bytes.ts";
import type { VaultId } from "../../core/ids.ts";
import type { ByteStream } from "../../core/ports.ts";
import { DEFAULT_LIMITS } from "../../core/sync/frames.ts";
import { FrameReader } from "../../core/sync/framing.ts";
import { assertKept, generations } from "../replica/generations.ts";
import type { Home } from "../replica/home.ts";

/**
 * A replica that was compacted answers each client from the generation that the client's greeting names. That
 * chooses among this one replica's stores, and never a path. The stream that comes back still has the greeting.
 */
export async function generationAsked(
  home: Home,
  stream: ByteStream,
): Promise<{ vault?: VaultId; stream: ByteStream }> {
  const { successors } = generations.read(home);
  if (successors.length === 0) return { stream };
  const [chunks, reader, read] = [
    stream.incoming[Symbol.asyncIterator](),
    new FrameReader(DEFAULT_LIMITS),
    [] as Bytes[],
  ];
  let asked: VaultId | undefined;
  for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
    read.push(next.value);
    const [[frame] = []] = reader.read(next.value);
    asked = frame?.type === "hello" ? frame.vault : undefined;
    if (frame) break;
  }
  if (asked) assertKept(home, asked);
  async function* replayed() {
    yield* read;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return {
    vault: successors.some(({ vault, of }) => asked === vault || asked === of) ? asked : undefined,
    stream: { incoming: replayed(), send: (bytes) => stream.send(bytes), close: () => stream.close() },
  };
}
