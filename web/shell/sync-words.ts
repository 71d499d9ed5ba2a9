import type { SyncStatus } from "../../worker/client.ts";

export interface SyncWords {
  /** Starts with "Synced", "Syncing", "Offline" or the problem. */
  readonly label: string;
  readonly detail: string;
  readonly tone: "good" | "accent" | "warn" | "bad" | "";
}

export function syncWords(status: SyncStatus): SyncWords {
  switch (status.state) {
    case "local":
      return {
        label: "Not on a hub",
        detail: "This vault exists only in this browser. Put it on a hub, or export it, to have a second copy.",
        tone: "",
      };
    case "syncing":
      return { label: "Syncing", detail: "Exchanging changes with the hub.", tone: "accent" };
    case "synced":
      return { label: "Synced", detail: "The hub has stored everything that this device holds.", tone: "good" };
    case "offline":
      return {
        label: "Offline",
        detail: "The hub cannot be reached. Changes are kept on this device, and sent when it is back.",
        tone: "warn",
      };
    case "problem":
      return { label: status.message, detail: status.message, tone: "bad" };
  }
}
