import { memberOf } from "../governance/governance.ts";
import type { WriterId } from "../ids.ts";
import type { SignedRecord } from "../log/record.ts";
import type { Clock } from "../ports.ts";
import type { Replica } from "../replica.ts";

const MINUTE = 60_000;
/** A waiting record looks at its member's policy this often, so that lifting a ceiling takes effect. */
const LONGEST_WAIT = 5000;

/** Holds members to their rate ceilings by delay. A member that has been quiet may use a minute's worth at once. */
export class Pace {
  readonly #replica: Replica;
  /** When each allowance was last empty. It is the sender's too, so that nobody can spend another's by forgery. */
  readonly #emptied = new Map<string, number>();

  constructor(replica: Replica) {
    this.#replica = replica;
  }

  /**
   * Resolves to those of `records`, which are in log order, that may be stored. Before each wait it stores those
   * whose turn has come, so a long backlog moves even if the connection does not last.
   */
  async admit(
    records: readonly SignedRecord[],
    sender: WriterId,
    signal: AbortSignal,
  ): Promise<SignedRecord[]> {
    const replica = this.#replica;
    let stored = 0;
    for (const [index, record] of records.entries()) {
      for (let wait; (wait = this.#take(record, sender)) > 0; stored = index) {
        if (stored < index) await replica.receive(records.slice(stored, index), { verifyEach: true });
        await pause(replica.ports.clock, Math.min(wait, LONGEST_WAIT), signal);
        if (signal.aborted) return records.slice(0, index);
      }
    }
    return [...records];
  }

  /** 0 if the record may pass, and otherwise how long until it may. */
  #take({ writer, counter }: SignedRecord, sender: WriterId): number {
    const { governance, log, ports } = this.#replica;
    const member = memberOf(governance, writer);
    if (!member?.policy.rate || counter <= (log.heads.get(writer)?.counter ?? 0)) return 0;
    const key = `${member.id} ${memberOf(governance, sender)?.id ?? ""}`;
    const now = ports.clock.now();
    const due = Math.max(this.#emptied.get(key) ?? -Infinity, now - MINUTE) + MINUTE / member.policy.rate;
    // Sums of fractions of a minute fall a hair to either side of it.
    if (due - now >= 1) return due - now;
    this.#emptied.set(key, due);
    return 0;
  }
}

function pause(clock: Clock, milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      cancel();
      signal.removeEventListener("abort", end);
      resolve();
    };
    const cancel = clock.after(milliseconds, end);
    signal.addEventListener("abort", end);
    if (signal.aborted) end();
  });
}
