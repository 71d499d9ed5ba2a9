import { fromHex, toHex } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { RecordId, WriterId } from "../ids.ts";
import { Chains } from "../log/chain.ts";
import { verify } from "../log/keys.ts";
import type { Log } from "../log/log.ts";
import { type Position, positionOf, recordId } from "../log/order.ts";
import { digestOf, type SignedRecord } from "../log/record.ts";
import type { Replica } from "../replica.ts";
import { breach } from "./failures.ts";
import type { Marks, Sum } from "./frames.ts";
import { recordFrom } from "./send-records.ts";
import { clearWarnings, isFork, readWarnings, warn } from "./warnings.ts";

type Ask = (ids: readonly RecordId[]) => Promise<readonly SignedRecord[]>;

/** One key has signed two different histories, and the two sides hold one each. */
export class Forked extends OkfError {
  constructor(writers: readonly WriterId[]) {
    super(
      "duplicate-replica",
      `The two sides hold different histories of replica ${writers.join(", ")}, which was copied or restored ` +
        "from a backup. Nothing was synced. Run `okfhub reid --rescue` to keep your changes, then sync again.",
    );
  }
}

/** For each writer that both sides know, the hash of as much of its chain as both should hold. */
export function sumsFor(log: Log, theirs: Marks): Promise<Sum[]> {
  const shared = [...log.heads]
    .flatMap(([writer, head]) => {
      const counter = Math.min(head.counter, theirs.get(writer)?.counter ?? 0);
      return counter > 0 ? { writer, counter } : [];
    })
    .sort((left, right) => (left.writer < right.writer ? -1 : 1));
  return Promise.all(shared.map(async (at) => ({ ...at, chain: await log.chainAt(at.writer, at.counter) })));
}

/** The writers on whose chains the peer disagrees with us. */
export async function disputed(log: Log, sums: readonly Sum[]): Promise<WriterId[]> {
  const writers: WriterId[] = [];
  for (const { writer, counter, chain } of sums) {
    if (!chain || chain !== (await log.chainAt(writer, counter))) writers.push(writer);
  }
  return writers;
}

/** Finds where each disputed chain forks and keeps that as a warning, but only on the proof of a signature. */
export async function recordForks(replica: Replica, peer: WriterId, writers: readonly WriterId[], ask: Ask) {
  for (const writer of writers) {
    const { shared, rival } = await locate(replica, writer, ask);
    await warn(replica, [
      { kind: "equivocation", subject: rival.id, peer },
      { kind: writer === replica.writer ? "duplicate-replica" : "fork", subject: recordId(shared), peer },
    ]);
  }
}

/** A signature covers the chain before it, so two equal records have equal pasts, and halving finds the last. */
async function locate({ log, vault }: Replica, writer: WriterId, ask: Ask) {
  const head = log.heads.get(writer);
  const probe = async (counter: number) => {
    const [[theirs], ours] = await Promise.all([
      ask([recordId({ writer, counter })]),
      recordFrom(log, { writer, counter }),
    ]);
    return { theirs, ours, same: !!ours && !!theirs && toHex(ours.signature) === toHex(theirs.signature) };
  };
  let [low, high] = [0, head?.counter ?? 0];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    const { ours, same } = await probe(middle);
    if (same && ours) low = ours.counter;
    else high = middle;
  }
  const { ours, theirs: rival, same } = await probe(low + 1);
  if (head && ours && rival && !same) {
    const chain = await log.chainAt(writer, low);
    const before = new Chains({
      vault,
      frontier: [],
      heads: new Map(chain ? [[writer, { ...head, chain }]] : []),
    });
    const message = before.messageFor(writer, digestOf(rival));
    const isSigned = await verify(fromHex(head.publicKey), message, rival.signature);
    if (isSigned) return { shared: { writer, counter: low }, rival };
  }
  throw breach(`the other side disputes the history of ${writer} and cannot show another`);
}

/** For each forked writer, its last record that both branches share. */
export const forksOnRecord = async (replica: Replica): Promise<Position[]> =>
  (await readWarnings(replica)).filter(isFork).map(({ subject }) => positionOf(subject as RecordId));

/**
 * Gives up our branch of every fork on record. `Replica.reauthor` then brings back what we wrote on it, under this
 * key or a `former` one. It also brings back what the server wrote on a branch of its own that it has lost, as after
 * a restore, since nobody else would.
 */
export async function yieldForks(replica: Replica, former: readonly WriterId[] = []): Promise<void> {
  for (const { subject, peer } of (await readWarnings(replica)).filter(isFork)) {
    const { writer, counter } = positionOf(subject as RecordId);
    await replica.setAside(writer, counter, [...former, peer]);
  }
  await clearWarnings(replica, isFork);
}
