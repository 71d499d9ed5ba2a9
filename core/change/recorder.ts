import { OkfError } from "../errors.ts";
import { standingOf } from "../governance/governance.ts";
import type { GovernanceOp } from "../governance/ops.ts";
import type { OpKey } from "../ids.ts";
import { author, nextCounter } from "../log/author.ts";
import { Chains } from "../log/chain.ts";
import type { Cipher } from "../log/cipher.ts";
import { opKey } from "../log/order.ts";
import { MAX_RECORD_BYTES, type SignedRecord } from "../log/record.ts";
import type { Clock, Signer } from "../ports.ts";
import { type CheckpointOp, makesRevision, type PageOp } from "../vault/ops.ts";
import { type EncodedOp, encodeOp, joinPayload, PAYLOAD_FORMAT, type Payload } from "../vault/payload.ts";
import type { Verdict } from "../vault/verdict.ts";
import { vaultCipher } from "../view/attachments.ts";
import { foldPage } from "../view/fold.ts";
import { listRecord } from "../view/records.ts";
import type { Commit } from "../view/view.ts";

/** Leaves room for an envelope with many deps, so that a full record seldom spills into a blob. */
const FULL_RECORD_BYTES = MAX_RECORD_BYTES - 8 * 1024;
const BLOB_ID_BYTES = 65;
const MAX_NOTE_LENGTH = 1024;

export interface Pen {
  readonly signer: Signer;
  readonly clock: Clock;
}

const blobOf = ({ read }: EncodedOp) =>
  read.kind === "page" && makesRevision(read.op) ? read.op.attachment?.blob : undefined;

async function append(
  commit: Commit,
  signer: Signer,
  payload: Payload<EncodedOp>,
  cipher?: Cipher,
): Promise<SignedRecord> {
  const blobs = payload.ops.flatMap((op) => blobOf(op) ?? []);
  const chains = new Chains(commit.log);
  const record = await author(
    chains,
    { signer, blobs: commit.blobs, cipher },
    { payload: joinPayload(payload), count: payload.ops.length, blobs: [...new Set(blobs)] },
  );
  commit.log = chains.write(commit.reader);
  commit.records.push(record);
  return record;
}

/** The caller folds it. */
export const recordGovernance = (
  commit: Commit,
  { signer, clock }: Pen,
  op: GovernanceOp,
): Promise<SignedRecord> => append(commit, signer, { at: clock.now(), ops: [encodeOp(op)] });

/** Writes this replica's next records. Each op takes effect in the commit as it is added. */
export class Recorder {
  readonly commit: Commit;
  readonly #signer: Signer;
  readonly #at: number;
  readonly #note?: string;
  #ops: EncodedOp[] = [];
  #size = 0;
  #mayCut = false;

  constructor(commit: Commit, { signer, clock }: Pen, note?: string) {
    this.commit = commit;
    this.#signer = signer;
    this.#at = Math.max(0, Math.floor(clock.now()));
    this.#note = note?.slice(0, MAX_NOTE_LENGTH).toWellFormed();
  }

  /** The next op may begin another record. */
  allowCut(): void {
    this.#mayCut = true;
  }

  async add(op: PageOp | CheckpointOp): Promise<{ key: OpKey; verdict?: Verdict }> {
    const { commit } = this;
    assertWritable(commit);
    const encoded = encodeOp(op);
    const { read, json, text } = encoded;
    if (read.kind === "malformed") throw new OkfError("invalid", `This "${op.op}" change is not valid.`);
    const bytes = json.length + 1 + (text?.length ?? 0) + (blobOf(encoded) ? BLOB_ID_BYTES : 0);
    if (this.#mayCut && this.#size + bytes > FULL_RECORD_BYTES) await this.sign();
    this.#mayCut = false;
    this.#size += bytes;
    const index = this.#ops.push(encoded) - 1;
    const { writer, log } = commit;
    const key = opKey({ counter: nextCounter(log), writer }, index);
    const seq = (log.heads.get(writer)?.seq ?? 0) + index;
    if (read.kind !== "page") {
      const { verdict } = standingOf(commit.governance, writer, seq);
      return { key, verdict: verdict === "accepted" ? undefined : verdict };
    }
    const entry = { op: read.op, by: { op: key, writer, at: this.#at }, seq, note: this.#note };
    commit.fresh.set(key, entry);
    return { key, verdict: await foldPage(commit, read.op.page, [entry]) };
  }

  /** Ends the record, if it has any op. */
  async sign(): Promise<void> {
    const payload = { at: this.#at, note: this.#note, ops: this.#ops };
    if (payload.ops.length === 0) return;
    [this.#ops, this.#size] = [[], 0];
    const { commit } = this;
    const record = await append(commit, this.#signer, payload, vaultCipher(commit.governance, commit.cipher));
    listRecord(commit, { record, payload: { ...payload, ops: payload.ops.map(({ read }) => read) } });
  }
}

function assertWritable({ log, governance }: Commit): void {
  if (!log.vault) throw new OkfError("bare", "This replica holds no vault yet. Sync it with one first.");
  if (governance.format > PAYLOAD_FORMAT) {
    throw new OkfError(
      "upgrade-required",
      "This vault has moved to a newer format. Upgrade okfhub to edit it.",
    );
  }
}
