import { type Bytes, concat } from "../../bytes.ts";
import type { ByteStream } from "../../ports.ts";
import type { Replica } from "../../replica.ts";
import { encodeFrame } from "../encode.ts";
import { DEFAULT_LIMITS, type Frame, type FrameType } from "../frames.ts";
import { FrameReader, PREAMBLE } from "../framing.ts";
import { syncOnce } from "../once.ts";
import type { AccessPolicy, ClientOptions } from "../options.ts";
import { pipe } from "../pipe.ts";
import { serve } from "../serve.ts";
import { Tasks } from "../tasks.ts";

/** `up` is from the client to the server. */
export type Way = "up" | "down";

/** Returns the frame to deliver in this one's place, or "cut" to break the connection before it. */
export type Meddle = (frame: Frame, way: Way, index: number) => Frame | "cut" | undefined;

/** A connection that lets a test read, change, hold back and cut what crosses it. */
export class Tap {
  readonly frames: Record<Way, Frame[]> = { up: [], down: [] };
  readonly bytes = { up: 0, down: 0 };
  readonly client: ByteStream;
  readonly server: ByteStream;
  readonly #changes = new Tasks();
  readonly #held: Partial<Record<Way, (() => void)[]>> = {};

  constructor(meddle?: Meddle) {
    const [client, server] = pipe();
    this.client = this.#tapped(client, "up", meddle);
    this.server = this.#tapped(server, "down", meddle);
  }

  of<Type extends FrameType>(way: Way, type: Type) {
    return this.frames[way].filter((frame) => frame.type === type) as Frame<Type>[];
  }

  types = (way: Way) => this.frames[way].map(({ type }) => type);
  chunkBytes = (way: Way) => this.of(way, "chunk").reduce((sum, { bytes }) => sum + bytes.length, 0);
  until = (condition: () => boolean) => this.#changes.until(condition);

  /** From here on, what is sent that way arrives only through `deliver`. */
  hold(...ways: Way[]) {
    for (const way of ways) this.#held[way] = [];
    return this;
  }

  deliver(way: Way) {
    for (const pass of this.#held[way]?.splice(0) ?? []) pass();
  }

  release(way: Way) {
    this.deliver(way);
    this.#held[way] = undefined;
  }

  #tapped(stream: ByteStream, way: Way, meddle?: Meddle): ByteStream {
    const reader = new FrameReader(DEFAULT_LIMITS);
    const send = (bytes: Bytes) => {
      const parts = this.bytes[way] === 0 ? [PREAMBLE] : [];
      this.bytes[way] += bytes.length;
      let isCut = false;
      for (const [frame] of reader.read(bytes)) {
        const result = meddle?.(frame, way, this.frames[way].length) ?? frame;
        if ((isCut = result === "cut")) break;
        this.frames[way].push(frame);
        parts.push(encodeFrame(result));
      }
      this.#changes.wake();
      return new Promise<void>((resolve) => {
        const pass = () => {
          resolve(stream.send(concat(parts)));
          if (isCut) stream.close();
        };
        if (this.#held[way]) this.#held[way].push(pass);
        else pass();
      });
    };
    return { incoming: stream.incoming, send, close: () => stream.close() };
  }
}

/** One sync, and how it ended on each side. */
export async function attempt(
  client: Replica,
  server: Replica,
  { tap = new Tap(), policy, options }: { tap?: Tap; policy?: AccessPolicy; options?: ClientOptions } = {},
) {
  const [near, far] = await Promise.allSettled([
    syncOnce(client, tap.client, options),
    serve(server, tap.server, policy),
  ]);
  return { tap, outcome: near.value, error: near.reason, serverError: far.reason };
}

/** One sync that must succeed. */
export async function sync(...args: Parameters<typeof attempt>) {
  const { tap, outcome, error, serverError } = await attempt(...args);
  if (error ?? serverError) throw error ?? serverError;
  return { tap, ...outcome };
}

/** Makes it seem to each side that the other lacks a feature. */
export const hiding =
  (feature: string): Meddle =>
  (frame) =>
    frame.type === "hello"
      ? { ...frame, features: frame.features.filter((each) => each !== feature) }
      : undefined;

export const without = (feature: string) => new Tap(hiding(feature));
