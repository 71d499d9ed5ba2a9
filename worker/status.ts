import type { LinkStatus, Problem } from "../core/sync/status.ts";

/** The link's status, or `local` for a vault that is on no hub. Until a leader has spoken it is a bare `syncing`. */
export type SyncStatus = Partial<Omit<LinkStatus, "state" | "problem">> &
  (
    { readonly state: "local" | "syncing" | "synced" | "offline" } | ({ readonly state: "problem" } & Problem)
  );

export const syncStatusOf = ({ state, problem, ...facts }: LinkStatus): SyncStatus =>
  state === "problem" ? { ...facts, state, code: "error", message: "", ...problem } : { ...facts, state };
