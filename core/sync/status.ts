import type { ErrorCode } from "../errors.ts";
import type { Notes } from "./options.ts";
import { explainRejection, type RefusedFile } from "./reasons.ts";
import type { Transfer } from "./transfer.ts";

export interface Problem {
  readonly code: ErrorCode;
  readonly message: string;
}

export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** Plain JSON. */
export interface LinkStatus {
  /** `synced`: the other side durably holds every record and attachment that is here, and nothing is on its way. */
  readonly state: "synced" | "syncing" | "offline" | "problem";
  /** What is wrong. While offline, how the connection was lost. */
  readonly problem?: Problem;
  /** While syncing: ops and attachments, in both directions. */
  readonly progress?: Progress;
  /** What the other side is not known to hold. Changes are counted in ops. */
  readonly unsent: { readonly changes: number; readonly attachments: number };
  /** Attachments on their way here. */
  readonly fetching: number;
  /** What the other side last said in its greeting. */
  readonly notes: Notes;
}

/** What keeps a connection that works from being synced. */
export function obstacleTo(
  transfer: Transfer,
  unsent: number,
  files: readonly RefusedFile[],
): Problem | undefined {
  const [[rejected], [declined], [file]] = [transfer.recordsOut.rejected, transfer.recordsIn.declined, files];
  if (transfer.session.peer.readOnly && unsent > 0) {
    return { code: "forbidden", message: "The other side is read-only, so your changes stay here." };
  }
  if (rejected && unsent > 0) {
    return {
      code: rejected.reason === "forbidden" ? "forbidden" : "invalid",
      message: explainRejection(rejected),
    };
  }
  if (declined) return { code: "invalid", message: explainRejection(declined) };
  if (!file) return undefined;
  const others = files.length > 1 ? ` So are ${files.length - 1} more.` : "";
  return { code: file.reason === "too-large" ? "limit" : "corrupt", message: file.message + others };
}

/** Turns an amount of work left, which may grow, into progress that never goes back. */
export class Meter {
  #left = 0;
  #total = 0;

  read(left: number): Progress | undefined {
    this.#total = left === 0 ? 0 : this.#total + Math.max(0, left - this.#left);
    this.#left = left;
    return left === 0 ? undefined : { done: this.#total - left, total: this.#total };
  }
}
