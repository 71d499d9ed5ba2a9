import type { ErrorCode } from "../core/errors.ts";

/** `synced` means that the hub has durably taken every record and attachment that this browser holds. */
export type SyncStatus =
  /** The vault is on no hub. */
  | { readonly state: "local" }
  | { readonly state: "syncing"; readonly progress?: { readonly done: number; readonly total: number } }
  | { readonly state: "synced" }
  | { readonly state: "offline" }
  | { readonly state: "problem"; readonly code: ErrorCode; readonly message: string };
