/**
 * A device that logs in, reads every record and acknowledges it, and stores nothing. A thousand whole replicas would
 * measure the machine that runs them, and not the hub. Its saves are real records, which are signed beforehand.
 */
import { connectSocket } from "../../cli/remotes/socket.ts";
import { concat, toHex } from "../../core/bytes.ts";
import type { SignedRecord } from "../../core/log/record.ts";
import { writerOf } from "../../core/log/keys.ts";
import type { ByteStream, Signer } from "../../core/ports.ts";
import { encodeFrame } from "../../core/sync/encode.ts";
import { DEFAULT_LIMITS, type Frame, MIB } from "../../core/sync/frames.ts";
import { FrameReader, PREAMBLE } from "../../core/sync/framing.ts";
import { logIn, socketUrl } from "../../core/sync/login.ts";
import { markOf } from "../../core/sync/marks.ts";
import { costOf } from "../../core/sync/wire.ts";
import { deliver, newReplica, recordsFor, write } from "../../core/testing/replicas.ts";
import type { Stage } from "./stage.ts";

/** A page of 2 KB, and then edits of 20 characters to it. */
async function signedSaves({ founded }: Stage, signer: Signer, count: number): Promise<SignedRecord[]> {
  const replica = await newReplica({ signer });
  await deliver(founded, replica);
  const text = "A line of text that stays as it is.\n".repeat(56);
  const id = await write(replica, `${replica.writer}.md`, text);
  let { tips } = await replica.pages.get(id);
  for (let save = 1; save < count; save++) {
    tips = await replica.change((draft) =>
      draft.setBody({ id, tips }, `${text}${String(save).padStart(20, "x")}\n`),
    );
  }
  return recordsFor(replica, founded);
}

export class ThinDevice {
  /** How many of its saves the hub has acknowledged, and how many it has ever then been found without. */
  acknowledged = 0;
  lost = 0;
  /** Resolves when the connection has ended. */
  closed = Promise.resolve();
  onRecord?: (record: SignedRecord) => void;
  readonly #hub: Stage;
  readonly #signer: Signer;
  readonly #saves: readonly SignedRecord[];
  readonly #writer: string;
  readonly #marks;
  readonly #unacknowledged = new Map();
  #stream?: ByteStream;
  #next = 0;
  #waiting: { resolve(): void; reject(error: unknown): void }[] = [];
  #ended?: Error;

  constructor(hub: Stage, signer: Signer, saves: readonly SignedRecord[] = []) {
    [this.#hub, this.#signer, this.#saves] = [hub, signer, saves];
    this.#writer = writerOf(signer.publicKey);
    this.#marks = new Map(hub.founded.log.heads);
  }

  /** The save that `save` sends next. */
  get next(): SignedRecord | undefined {
    return this.#saves[this.#next];
  }

  /** Resolves when the hub has said what it holds. The device goes on from there. */
  async connect(): Promise<void> {
    const [signer, { url: hub, vault }] = [this.#signer, this.#hub];
    const stream = await logIn(await connectSocket(socketUrl(hub, vault)), { signer, hub, vault });
    [this.#stream, this.#ended] = [stream, undefined];
    const features = ["okf-ops", "blobs-chunked", "rejected-ops", "live"];
    const identity = { writer: this.#writer, publicKey: toHex(signer.publicKey) };
    const hello = {
      type: "hello",
      protocols: [1, 1],
      features,
      limits: DEFAULT_LIMITS,
      vault,
      notes: {},
      ...identity,
    };
    const greeted = this.#answer();
    this.#send(concat([PREAMBLE, encodeFrame(hello), encodeFrame({ type: "have", marks: this.#marks })]));
    this.closed = this.#listen(stream).catch((error) => {
      this.#ended = error;
      stream.close();
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    });
    await greeted;
  }

  /** Resolves when the hub has the save on its disk. */
  save(): Promise<void> {
    if (this.#ended) return Promise.reject(this.#ended);
    const record = this.#saves[this.#next++];
    this.#post({ type: "ops", end: "done", records: [record] });
    return this.#answer();
  }

  #answer(): Promise<void> {
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  async #listen(stream: ByteStream): Promise<never> {
    const reader = new FrameReader(DEFAULT_LIMITS);
    let owed = 0;
    for await (const bytes of stream.incoming) {
      for (const [frame, length] of reader.read(bytes)) {
        if (frame.type === "ops") owed += costOf(length);
        this.#handle(frame);
      }
      // As a replica does, it acknowledges together what came together.
      if (this.#unacknowledged.size > 0)
        this.#post({ type: "committed", marks: this.#unacknowledged, rejected: [] });
      this.#unacknowledged.clear();
      if (owed < 2 * MIB) continue;
      this.#post({ type: "credit", lane: "ops", bytes: owed });
      owed = 0;
    }
    throw new Error("The hub closed the connection.");
  }

  #handle(frame: Frame): void {
    if (frame.type === "error") throw new Error(frame.message);
    if (frame.type === "ping") this.#post({ type: "pong" });
    for (const record of frame.records ?? []) {
      for (const marks of [this.#marks, this.#unacknowledged]) marks.set(record.writer, markOf(record));
      this.onRecord?.(record);
    }
    if (frame.type !== "have" && frame.type !== "committed") return;
    if (frame.rejected?.length > 0) throw new Error(`The hub rejected a save: ${frame.rejected[0].reason}`);
    // Each save is one op.
    const held = frame.marks.get(this.#writer)?.seq ?? 0;
    if (frame.type === "have") {
      this.lost += Math.max(0, this.acknowledged - held);
      this.#next = held;
    }
    const answered = frame.type === "have" ? 1 : held - this.acknowledged;
    this.acknowledged = held;
    if (held > 0) this.#marks.set(this.#writer, frame.marks.get(this.#writer));
    for (const { resolve } of this.#waiting.splice(0, answered)) resolve();
  }

  #post(frame: Frame): void {
    this.#send(encodeFrame(frame));
  }

  /** A failure reaches the reader. */
  #send(bytes: Uint8Array): void {
    this.#stream.send(bytes).catch(() => undefined);
  }
}

/** The first `writers` of the hub's keys each get `saves` to send. None is connected yet. */
export async function thinDevices(hub: Stage, writers: number, saves: number): Promise<ThinDevice[]> {
  const devices = [];
  for (const [index, signer] of hub.signers.entries()) {
    devices.push(new ThinDevice(hub, signer, index < writers ? await signedSaves(hub, signer, saves) : []));
  }
  return devices;
}
