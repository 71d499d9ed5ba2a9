import type { Bytes } from "../bytes.ts";
import type { BlobId, VaultId, WriterId } from "../ids.ts";
import type { SignedRecord } from "../log/record.ts";
import type { Limits, Rejected } from "./frames.ts";

/** Whatever one side has to tell the other beside records, such as its owner's name or a successor vault. */
export type Notes = Readonly<Record<string, string>>;

/** What the other side says of itself. Only the transport can vouch for it. */
export interface Peer {
  readonly writer: WriterId;
  readonly publicKey: Bytes;
  /** Undefined while it is empty. */
  readonly vault?: VaultId;
  readonly readOnly: boolean;
  readonly notes: Notes;
}

interface SideOptions {
  /** The only vault that this side may take while it is empty. */
  readonly vault?: VaultId;
  /** The largest attachment that this side takes, in bytes: 2 GiB unless given. */
  readonly maxBlobSize?: number;
  readonly limits?: Partial<Limits>;
  readonly notes?: Notes;
  /** Awaited before any record moves, so what it authors goes out in this exchange. Throw to refuse the peer. */
  readonly greet?: (peer: Peer) => void | Promise<void>;
  /** Ends the exchange. The peer is told the reason if it is an `OkfError`. */
  readonly signal?: AbortSignal;
}

/** What a server lets one client do. */
export interface AccessPolicy extends SideOptions {
  readonly readOnly?: boolean;
  /**
   * Picks the records that may be stored, before their signatures are checked; the peer hears that the others
   * are `forbidden`. One that a picked record depends on is offered again beside it. Taking time here slows the
   * peer down and grows no queue.
   */
  readonly accept?: (
    records: readonly SignedRecord[],
    peer: Peer,
  ) => readonly SignedRecord[] | Promise<readonly SignedRecord[]>;
  /** Awaited once records are durable and before the peer hears so. What it authors goes out in this exchange. */
  readonly stored?: (records: readonly SignedRecord[], peer: Peer) => void | Promise<void>;
}

export interface ClientOptions extends SideOptions {
  /** Check every signature, and not only the last of each writer's run. For a replica that may be served. */
  readonly verifyEach?: boolean;
  /** Awaited between the first pull and the first push, so what it authors follows all that the server holds. */
  readonly pulled?: (peer: Peer) => void | Promise<void>;
  /** How long to wait for the greeting, in milliseconds: 15 s unless given. */
  readonly helloTimeout?: number;
  /** Called when a blob has come. */
  readonly onBlob?: (id: BlobId) => void;
}

/** A blob that the peer asked for and did not take. */
export type RefusedBlob =
  | { readonly id: BlobId; readonly reason: "too-large"; readonly size: number; readonly limit: number }
  | { readonly id: BlobId; readonly reason: "corrupt" };

/** What an exchange did. All that it counts is durable on the side that took it. */
export interface Outcome {
  readonly peer: Peer;
  readonly received: { readonly records: number; readonly blobs: number };
  readonly sent: { readonly records: number; readonly blobs: number };
  /** This side's records that the peer did not take. */
  readonly rejected: readonly Rejected[];
  /** False if the peer cannot say what it rejected. */
  readonly rejectionsReported: boolean;
  readonly refusedBlobs: readonly RefusedBlob[];
  /** The peer's records that this side did not take. */
  readonly declined: readonly Rejected[];
  /** Blobs that this side asked for in vain. */
  readonly lackingBlobs: readonly BlobId[];
}
