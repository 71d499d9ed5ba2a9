import type { ByteStream } from "../ports.ts";
import { Tasks } from "./tasks.ts";
import { errorFrame, Wire } from "./wire.ts";

/** Tells a client why it cannot be served at all, in place of a greeting, and closes the stream. */
export function turnAway(stream: ByteStream, error: unknown): void {
  const wire = new Wire(stream, new Tasks());
  wire.open(errorFrame(error));
  wire.close();
}
