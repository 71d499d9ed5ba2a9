import { fromHex } from "../bytes.ts";
import type { BlobId, RecordId, VaultId } from "../ids.ts";
import type { BlobStore, Reader } from "../ports.ts";
import { Chains, type LogState, readRecord } from "./chain.ts";
import { verify, writerOf } from "./keys.ts";
import { byOrder, positionOf } from "./order.ts";
import { digestOf, type SignedRecord, spillOf } from "./record.ts";

export type Rejection = "equivocation" | "lamport-violation" | "bad-signature" | "bad-seq" | "wrong-vault";

/** What became of some records. One that the log already held is in none of the lists. */
export interface Receipt {
  readonly stored: SignedRecord[];
  readonly rejected: { readonly id: RecordId; readonly reason: Rejection }[];
  /** Not stored: offer them again when `needs` and `needsBlobs` have come. */
  readonly waiting: SignedRecord[];
  readonly needs: RecordId[];
  readonly needsBlobs: BlobId[];
}

export interface AdmitOptions {
  /**
   * One signature covers a writer's whole run, but a replica that may later pass on any part of the run must
   * know that each of its signatures holds.
   */
  readonly verifyEach?: boolean;
  /** The only vault that an empty log may take. */
  readonly vault?: VaultId;
}

interface Source extends AdmitOptions {
  readonly reader: Reader;
  readonly blobs: BlobStore;
  readonly log: LogState;
}

/** Decides which of `records`, in any order, extend the log. Writes nothing: `chains` does that. */
export async function admit(
  source: Source,
  records: readonly SignedRecord[],
): Promise<{ chains: Chains; receipt: Receipt }> {
  const trial = await link(source, records.toSorted(byOrder));
  const lastsHold = !source.verifyEach && (await forgeries(trial.chains, false)).size === 0;
  const forged = lastsHold ? new Set<SignedRecord>() : await forgeries(trial.chains, true);
  if (forged.size === 0) return trial;

  const genuine = trial.receipt.stored.filter((record) => !forged.has(record));
  const { chains, receipt } = await admit(source, [...genuine, ...trial.receipt.waiting]);
  const unsigned = [...forged].map(({ id }) => ({ id, reason: "bad-signature" as const }));
  return { chains, receipt: { ...receipt, rejected: [...trial.receipt.rejected, ...unsigned] } };
}

async function forgeries(chains: Chains, each: boolean): Promise<Set<SignedRecord>> {
  const forged = new Set<SignedRecord>();
  await Promise.all(
    [...chains.added.values()]
      .filter(({ record, head }) => each || head === chains.heads.get(record.writer))
      .map(async ({ record, message, head }) => {
        if (!(await verify(fromHex(head.publicKey), message, record.signature))) forged.add(record);
      }),
  );
  return forged;
}

/** Every check but the signatures. */
async function link(source: Source, sorted: readonly SignedRecord[]) {
  const chains = new Chains(source.log);
  const receipt: Receipt = { stored: [], rejected: [], waiting: [], needs: [], needsBlobs: [] };
  const needs = new Set<RecordId>();
  const find = async (id: RecordId) => chains.added.get(id)?.record ?? readRecord(source.reader, id);
  const holds = async (id: RecordId) => {
    const { writer, counter } = positionOf(id);
    const last = chains.heads.get(writer)?.counter ?? 0;
    return counter === last || (counter < last && (await find(id)) !== undefined);
  };

  for (const record of sorted) {
    const reject = (reason: Rejection) => receipt.rejected.push({ id: record.id, reason });
    const unfit = misfit(record, chains.vault ?? source.vault);
    if (unfit) {
      reject(unfit);
    } else if (record.counter <= (chains.heads.get(record.writer)?.counter ?? 0)) {
      const held = await find(record.id);
      if (!held || digestOf(held) !== digestOf(record)) reject("equivocation");
    } else {
      const missing: RecordId[] = [];
      for (const dep of record.deps) if (!(await holds(dep))) missing.push(dep);
      const broken = missing.length === 0 && breach(record, chains);
      const spill = spillOf(record);
      const unfetched = spill && (await source.blobs.size(spill)) === undefined;
      if (broken) {
        reject(broken);
      } else if (missing.length > 0 || unfetched) {
        receipt.waiting.push(record);
        for (const dep of missing) needs.add(dep);
        if (unfetched) receipt.needsBlobs.push(spill);
      } else {
        chains.add(record);
        receipt.stored.push(record);
      }
    }
  }
  for (const { id } of receipt.waiting) needs.delete(id);
  return { chains, receipt: { ...receipt, needs: [...needs] } };
}

/** What is wrong with a record whatever else the log holds. */
function misfit(record: SignedRecord, vault: VaultId | undefined): Rejection | undefined {
  const largest = record.deps.reduce((most, dep) => Math.max(most, positionOf(dep).counter), 0);
  if (record.counter !== largest + 1) return "lamport-violation";
  if (record.counter === 1 && vault !== undefined && vault !== digestOf(record)) return "wrong-vault";
  return undefined;
}

/** How a record fails to continue its writer's chain. */
function breach(record: SignedRecord, log: LogState): Rejection | undefined {
  const head = log.heads.get(record.writer);
  if (head && !record.deps.includes(`${head.counter}@${record.writer}` as RecordId)) return "equivocation";
  if (record.seq !== (head?.seq ?? 0)) return "bad-seq";
  if (!head && writerOf(fromHex(record.publicKey ?? "")) !== record.writer) return "bad-signature";
  return undefined;
}
