import { type Bytes, concat } from "../../bytes.ts";
import type { BlobId } from "../../ids.ts";
import type { SignedRecord } from "../../log/record.ts";
import type { Replica } from "../../replica.ts";
import { encodeFrame } from "../encode.ts";
import { checksumOf, DEFAULT_LIMITS, type Frame, type FrameType, type Hello } from "../frames.ts";
import { FrameReader, PREAMBLE } from "../framing.ts";
import { helloOf } from "../hello.ts";
import type { AccessPolicy } from "../options.ts";
import { pipe } from "../pipe.ts";
import { serve } from "../serve.ts";
import { pair } from "./vaults.ts";

/** A client that sends a real server exactly what a test tells it to. */
export function scripted(server: Replica, policy?: AccessPolicy) {
  const [stream, far] = pipe();
  const ended = serve(server, far, policy).then(
    () => undefined,
    (error) => error,
  );
  const heard: Frame[] = [];
  const frames = (async function* () {
    const reader = new FrameReader(DEFAULT_LIMITS);
    for await (const bytes of stream.incoming) for (const [frame] of reader.read(bytes)) yield frame;
  })();
  const raw = (...parts: Uint8Array[]) => void stream.send(concat(parts)).catch(() => undefined);
  const send = (...all: Frame[]) => raw(...all.map(encodeFrame));

  /** Skips to the next frame of that type. */
  async function next<Type extends FrameType>(type: Type) {
    for (let item = await frames.next(); !item.done; item = await frames.next()) {
      heard.push(item.value);
      if (item.value.type === type) return item.value as Frame<Type>;
    }
    throw new Error(`No ${type} came: ${JSON.stringify(heard.at(-1))}`);
  }

  return {
    /** The error with which the server ended, if any. */
    ended,
    heard,
    raw,
    send,
    next,
    close: () => (stream.close(), ended),
    /** Greets as `as` does, but offers no sums, and says that it holds what the server does. */
    open(as: Replica, changes: Partial<Hello> = {}) {
      const hello = helloOf(as, { live: false });
      const features = hello.features.filter((feature) => feature !== "digest");
      raw(PREAMBLE);
      send({ type: "hello", ...hello, features, ...changes }, { type: "have", marks: server.log.heads });
    },
    push: (records: SignedRecord[]) => send({ type: "ops", end: "done", records }),
    async blob(id: BlobId, bytes: Bytes) {
      send({ type: "blob-begin", id, size: bytes.length, offset: 0 }, await chunk(bytes), {
        type: "blob-end",
        id,
      });
    },
    /** The code of the error frame that ends the exchange. */
    refusal: async () => (await next("error")).code,
  };
}

export const chunk = async (bytes: Bytes): Promise<Frame> => ({
  type: "chunk",
  bytes,
  checksum: await checksumOf(bytes),
});

/** A script that has greeted a fresh server, and had its delta. */
export async function opened(ports?, policy?) {
  const replicas = await pair(ports);
  const script = scripted(replicas.server, policy);
  script.open(replicas.client);
  await script.next("ops");
  return { ...replicas, script };
}
