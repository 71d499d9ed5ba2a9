import fc from "fast-check";
import { expect, test } from "vitest";
import { concat, toUtf8 } from "../bytes.ts";
import { collect } from "../log/blobs.ts";
import { Channels, WINDOW_BYTES } from "./channels.ts";
import { pipe } from "./pipe.ts";

/** `piece`: the carrier delivers so many bytes at a time. */
function connected(accept, piece = Infinity) {
  const carriers = pipe().map((end) => ({
    ...end,
    incoming: (async function* () {
      for await (const chunk of end.incoming) {
        for (let at = 0; at < chunk.length; at += piece) yield chunk.subarray(at, at + piece);
      }
    })(),
  }));
  const [near, far] = carriers.map((carrier) => new Channels(carrier));
  return { near, cut: carriers[0].close, ended: Promise.all([near.run(), far.run(accept)]) };
}

test("each channel delivers its own bytes in order, and all of them before it closes", async () => {
  const sizes = fc.array(fc.oneof(fc.nat(20), fc.nat(2 * WINDOW_BYTES)), { maxLength: 4 });
  const arrive = async (channels, piece) => {
    const received = [];
    const { near, cut, ended } = connected(
      (stream, [index]) => (received[index] = collect(stream.incoming)),
      piece,
    );
    const parts = channels.map((each, index) =>
      each.map((size, part) => new Uint8Array(size).fill(index * 8 + part)),
    );
    await Promise.all(
      parts.map((each, index) => {
        const stream = near.open(Uint8Array.of(index));
        const sent = each.map((bytes) => stream.send(bytes));
        stream.close();
        return Promise.all(sent);
      }),
    );
    cut();
    await ended;
    for (const [index, each] of parts.entries())
      expect(Buffer.compare(await received[index], concat(each))).toBe(0);
  };
  const pieces = fc.integer({ min: 5000, max: 70_000 });
  await fc.assert(fc.asyncProperty(fc.array(sizes, { maxLength: 4 }), pieces, arrive), { numRuns: 25 });
});

test("a channel that nobody reads stops its own sender after one window, and no other", async () => {
  const streams = [];
  const { near, cut } = connected(async (stream, [echoes]) => {
    streams.push(stream);
    if (echoes) for await (const bytes of stream.incoming) await stream.send(bytes);
  }, 4099);
  const [stalled, lively] = [near.open(Uint8Array.of(0)), near.open(Uint8Array.of(1))];
  const stuck = stalled.send(new Uint8Array(3 * WINDOW_BYTES)).catch((error) => error);
  void lively.send(new Uint8Array(3 * WINDOW_BYTES));
  let echoed = 0;
  for await (const { length } of lively.incoming) if ((echoed += length) === 3 * WINDOW_BYTES) break;
  cut();
  expect(await stuck).toMatchObject({ code: "io" });
  expect(await collect(streams[0].incoming)).toHaveLength(WINDOW_BYTES);
});

test("stray output on the carrier is an error", async () => {
  const [near, far] = pipe();
  void far.send(toUtf8("Debugger attached.\n"));
  await expect(new Channels(near).run()).rejects.toMatchObject({ code: "protocol" });
});
