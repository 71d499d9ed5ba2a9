import { type Bytes, toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { decodeFrame } from "./decode.ts";
import { LENGTH_BYTES } from "./encode.ts";
import { breach, overLimit } from "./failures.ts";
import { CHECKSUM_BYTES, type Frame, FRAME_CODES, type FrameType, type Limits } from "./frames.ts";

export const PREAMBLE = toUtf8("BHUBWIRE");

const TYPES = new Map(Object.entries(FRAME_CODES).map(([type, code]) => [code, type as FrameType]));

/** What answered is not okfhub, so it gets no reply. */
export class NoPreamble extends OkfError {
  constructor() {
    super(
      "protocol",
      "The other side does not speak okfhub's protocol. Check the address, and that no login script prints anything.",
    );
  }
}

/**
 * Cuts a stream into frames. A length is checked before anything is allocated for it, and a frame that arrives
 * in one piece is not copied.
 */
export class FrameReader {
  readonly #limits: Limits;
  #greeted = 0;
  /** A frame's length and type. */
  readonly #header = new Uint8Array(LENGTH_BYTES + 1);
  #body?: { readonly type: FrameType; readonly payload: Bytes };
  /** How much of the header, or of the payload, has come. */
  #filled = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** The frames that `bytes` completes, each with its length. */
  *read(bytes: Bytes): Generator<[frame: Frame, length: number]> {
    let offset = 0;
    while (this.#greeted < PREAMBLE.length && offset < bytes.length) {
      if (bytes[offset++] !== PREAMBLE[this.#greeted++]) throw new NoPreamble();
    }
    while (offset < bytes.length) {
      const target = this.#body?.payload ?? this.#header;
      const piece = bytes.subarray(offset, offset + target.length - this.#filled);
      target.set(piece, this.#filled);
      offset += piece.length;
      this.#filled += piece.length;
      if (this.#filled < target.length) return;
      this.#filled = 0;

      let whole = this.#body;
      this.#body = undefined;
      if (!whole) {
        const { type, size } = this.#checkHeader();
        if (offset + size > bytes.length) {
          this.#body = { type, payload: new Uint8Array(size) };
          continue;
        }
        whole = { type, payload: bytes.subarray(offset, (offset += size)) };
      }
      yield [decodeFrame(whole.type, whole.payload, this.#limits), whole.payload.length + 1];
    }
  }

  #checkHeader(): { type: FrameType; size: number } {
    const { frame, chunk } = this.#limits;
    const view = new DataView(this.#header.buffer);
    const length = view.getUint32(0);
    if (length > frame) throw overLimit("A frame's size", length, frame);
    const type = TYPES.get(view.getUint8(LENGTH_BYTES));
    if (length === 0 || !type) throw breach("a frame is of no known type");
    const size = length - 1;
    if (type === "chunk" && size - CHECKSUM_BYTES > chunk) {
      throw overLimit("A chunk's size", size - CHECKSUM_BYTES, chunk);
    }
    return { type, size };
  }
}
