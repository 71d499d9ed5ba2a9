import { messageOf, OkfError } from "../errors.ts";
import { isRevoked } from "../governance/roster.ts";
import { byId } from "../governance/sorted.ts";
import type { WriterId } from "../ids.ts";
import type { ByteStream } from "../ports.ts";
import type { Replica } from "../replica.ts";
import { refuse, type Visit, welcome } from "../sync/login.ts";
import type { AccessPolicy } from "../sync/options.ts";
import { serve } from "../sync/serve.ts";
import { admitVisitor, removed } from "./admission.ts";
import { storable } from "./intake.ts";
import { admitByAccess, answerRequests } from "./keeper.ts";
import { Pace } from "./pace.ts";

export interface DoorOptions extends Pick<AccessPolicy, "maxBlobSize"> {
  /** Throws if the vault may not grow. */
  readonly assertRoom?: () => void;
  /** A failure that is the hub's own, and no visitor's. */
  readonly onError: (error: unknown) => void;
}

/** A vault on a hub: lets members and their guests in, does the keeper's duties, and shows the removed out. */
export class Door {
  readonly #replica: Replica;
  readonly #options: DoorOptions;
  readonly #pace: Pace;
  readonly #visitors = new Map<AbortController, WriterId>();
  /** Stops following the replica. Visits end with their streams. */
  readonly close: () => void;

  constructor(replica: Replica, options: DoorOptions) {
    this.#replica = replica;
    this.#options = options;
    this.#pace = new Pace(replica);
    let known: unknown;
    const review = () => {
      const { governance } = replica;
      if (governance === known) return;
      known = governance;
      for (const [visit, writer] of this.#visitors) {
        if (isRevoked(byId(governance.devices, writer))) visit.abort(removed());
      }
      answerRequests(replica).catch(options.onError);
    };
    this.close = replica.subscribe(review);
    review();
  }

  /** Gives the login's verdict, and then syncs until either side leaves. It never fails. */
  async receive(stream: ByteStream, visit: Visit): Promise<void> {
    const ending = new AbortController();
    this.#visitors.set(ending, visit.writer);
    try {
      await admitVisitor(this.#replica, visit);
      await welcome(stream);
    } catch (error) {
      this.#visitors.delete(ending);
      this.#report(error);
      return refuse(stream, error instanceof OkfError ? error : new OkfError("io", messageOf(error)));
    }
    const close = () => {
      ending.abort();
      stream.close();
    };
    const watched = { incoming: stream.incoming, send: stream.send.bind(stream), close };
    await serve(this.#replica, watched, this.#policyFor(visit, ending.signal)).catch(this.#report);
    this.#visitors.delete(ending);
  }

  readonly #report = (error: unknown): void => {
    // A store's failure has a cause. A visitor's going, or its mistake, is not the hub's trouble.
    const isOwn =
      !(error instanceof OkfError) || (error.constructor === OkfError && /^(io|corrupt)$/.test(error.code));
    if (isOwn) this.#options.onError(error);
  };

  #policyFor({ writer, vault, sponsored }: Visit, signal: AbortSignal): AccessPolicy {
    const replica = this.#replica;
    const { assertRoom, maxBlobSize } = this.#options;
    return {
      signal,
      maxBlobSize,
      // An empty replica greets as empty, so that the vault's first keeper knows to hand over.
      greet(peer) {
        if (replica.vault === undefined && peer.vault !== vault) {
          throw new OkfError("wrong-vault", "This address is for another vault. Check the link.");
        }
      },
      accept: (records) => {
        assertRoom?.();
        // A vault that is being put here brings the governance that vouches for its records along with them.
        if (sponsored && replica.governance.keeper !== replica.writer) return records;
        return this.#pace.admit(storable(replica.governance, writer, records), writer, signal);
      },
      stored: () => answerRequests(replica),
    };
  }
}

/** For a client that reaches the replica's files, by SSH or on one disk, and may write them. */
export function policyByAccess(replica: Replica): AccessPolicy {
  const wasEmpty = replica.vault === undefined;
  return {
    async greet({ writer, notes }) {
      if (isRevoked(byId(replica.governance.devices, writer))) throw removed();
      await admitByAccess(replica, writer, notes.name);
      await answerRequests(replica);
    },
    accept: (records, { writer }) => (wasEmpty ? records : storable(replica.governance, writer, records)),
    stored: () => answerRequests(replica),
  };
}
