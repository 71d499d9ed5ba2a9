import fc from "fast-check";
import { expect, test } from "vitest";
import { concat } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { decodeRecord } from "../log/record.ts";
import { write } from "../testing/replicas.ts";
import { Dice } from "../testing/simulation/dice.ts";
import { encodeFrame } from "./encode.ts";
import { DEFAULT_LIMITS, type Frame, FRAME_CODES, MIB } from "./frames.ts";
import { FrameReader, PREAMBLE } from "./framing.ts";
import { scripted } from "./testing/script.ts";
import { sync } from "./testing/tap.ts";
import { attach, copyOf, pair, recordsOf, stateOf } from "./testing/vaults.ts";

const dice = new Dice(1);
const original = await pair({ random: dice.bytes, clock: { now: () => 0, after: () => () => {} } });
await write(original.client, "a.md", "A\n");
const { id } = await attach(original.client, "a.bin", 40);
await attach(original.server, "b.bin", 40);
const { tap } = await sync(await copyOf(original.client), await copyOf(original.server));
const records = await recordsOf(original.client);
const frames: Frame[] = [
  ...tap.frames.up,
  ...tap.frames.down,
  { type: "need", ids: [records[0].id, records[1].id] },
  { type: "need-blobs", maxSize: 0, blobs: [{ id, offset: 7 }] },
  { type: "committed", marks: new Map(), rejected: [{ id: records[0].id, reason: "bad-seq" }] },
  { type: "error", code: "io", message: "100% \n full, é", fatal: false },
  { type: "credit", lane: "blobs", bytes: 5 },
  ...(["no-blob", "has-blob", "hurry"] as const).map((type) => ({ type, id })),
  ...(["ping", "pong"] as const).map((type) => ({ type })),
];

function readAll(...pieces: Uint8Array[]) {
  const reader = new FrameReader(DEFAULT_LIMITS);
  return [PREAMBLE, ...pieces].flatMap((piece) => [...reader.read(piece)].map(([frame]) => frame));
}

/** Overwrites, inserts, deletes or truncates in a few places. */
function mutated(bytes: Uint8Array) {
  const result = [...bytes];
  for (let edits = 1 + dice.below(3); edits > 0; edits--) {
    const byte = dice.oneIn(2) ? dice.below(256) : dice.pick([..."0f ,@:-\n%"]).charCodeAt(0);
    const [removed, ...added] = dice.weighted([
      [6, [1, byte]],
      [2, [0, byte]],
      [2, [1]],
      [1, [Infinity]],
    ]);
    result.splice(dice.below(result.length), removed, ...added);
  }
  return Uint8Array.from(result);
}

function outcomes(runs: number, decode: () => unknown) {
  const counts = {};
  for (let run = 0; run < runs; run++) {
    let code = "taken";
    try {
      decode();
    } catch (error) {
      if (!(error instanceof OkfError)) throw error;
      code = error.code;
    }
    counts[code] = (counts[code] ?? 0) + 1;
  }
  return counts;
}

test("every type of frame comes back as it was sent, however the stream is cut up", () => {
  expect(new Set(frames.map(({ type }) => type))).toEqual(new Set(Object.keys(FRAME_CODES)));
  const whole = concat(frames.map(encodeFrame));
  expect(readAll(whole)).toEqual(frames);
  fc.assert(
    fc.property(fc.array(fc.nat(whole.length), { maxLength: 200, size: "max" }), (cuts) => {
      const ends = [...cuts.sort((left, right) => left - right), whole.length];
      const pieces = ends.map((end, index) => whole.subarray(ends[index - 1] ?? 0, end));
      expect(Buffer.compare(concat(readAll(...pieces).map(encodeFrame)), whole)).toBe(0);
    }),
  );
});

test("damaged frames are read or refused, and never crash the decoder", () => {
  const counts = outcomes(20_000, () => {
    const frame = encodeFrame(dice.pick(frames));
    if (dice.oneIn(4)) return readAll(mutated(frame));
    const body = mutated(frame.subarray(4));
    return readAll(Uint8Array.of(0, 0, body.length >> 8, body.length), body);
  });
  expect(Object.keys(counts).sort()).toEqual(["bad-blob-id", "limit", "protocol", "taken"]);
});

test("damaged records are read or refused, and never crash the decoder", () => {
  const counts = outcomes(10_000, () => decodeRecord(mutated(dice.pick(records).bytes)));
  expect(Object.keys(counts).sort()).toEqual(["protocol", "taken"]);
});

test("the largest frame of any type, full of one character, is dealt with at once", () => {
  for (const code of Object.values(FRAME_CODES)) {
    for (const character of "1a ,@\n%s") {
      const frame = new Uint8Array(4 + MIB).fill(character.charCodeAt(0));
      frame.set([0, 0x10, 0, 0, code]);
      expect(outcomes(1, () => readAll(frame))).not.toHaveProperty("taken");
    }
  }
});

test("a damaged conversation never hangs a server or spoils its log", async () => {
  const clean = await copyOf(original.server);
  await sync(await copyOf(original.client), clean);
  const conversation = tap.frames.up.map(encodeFrame);
  const codes = new Set();
  for (let run = 0; run < 60; run++) {
    const server = await copyOf(original.server);
    const script = scripted(server);
    const target = dice.below(conversation.length);
    const parts = dice.oneIn(4)
      ? dice.shuffled(conversation)
      : conversation.with(target, mutated(conversation[target]));
    script.raw(PREAMBLE, ...parts);
    const error = await script.close();
    expect(error === undefined || error instanceof OkfError).toBe(true);
    codes.add(error?.code).add(server.log.heads.size > 1 ? "stored" : "unstored");
    await sync(await copyOf(original.client), server);
    expect(await stateOf(server)).toEqual(await stateOf(clean));
  }
  expect([...codes]).toEqual(expect.arrayContaining(["protocol", "stored", "unstored"]));
});
