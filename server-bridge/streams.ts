import type { Readable, Writable } from "node:stream";
import type { Bytes } from "../core/bytes.ts";
import { OkfError } from "../core/errors.ts";
import type { ByteStream } from "../core/ports.ts";

/** What is sent in one turn of the event loop leaves in one system call. */
export function streamOfPipes(input: Readable, output: Writable): ByteStream {
  // A failure reaches whoever reads or sends.
  for (const end of [input, output]) end.on("error", () => undefined);
  return {
    incoming: input.iterator({ destroyOnReturn: false }) as AsyncIterable<Bytes>,
    send(bytes) {
      if (output.writableCorked === 0) {
        output.cork();
        setImmediate(() => output.uncork());
      }
      return new Promise((sent, failed) => {
        const hasRoom = output.write(bytes, (cause) => {
          if (cause) failed(new OkfError("io", "The connection is closed.", { cause }));
          else sent();
        });
        if (hasRoom) sent();
      });
    },
    close: () => void output.end(),
  };
}
