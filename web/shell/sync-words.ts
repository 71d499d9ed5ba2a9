import type { SyncStatus } from "../../worker/client.ts";
import { counted } from "../ui/wording.ts";

export interface SyncWords {
  /** Starts with "Synced", "Syncing", "Offline" or the problem. */
  readonly label: string;
  readonly detail: string;
  readonly tone: "good" | "accent" | "warn" | "bad" | "";
}

function unsentOf({ unsent: { changes, attachments } = { changes: 0, attachments: 0 } }: SyncStatus): string {
  const parts = [
    changes > 0 && counted(changes, "change"),
    attachments > 0 && counted(attachments, "attachment"),
  ];
  return parts.filter(Boolean).join(" and ");
}

export function syncWords(status: SyncStatus): SyncWords {
  const unsent = unsentOf(status);
  const kept = unsent && ` The hub does not have ${unsent} from this device yet.`;
  switch (status.state) {
    case "local":
      return {
        label: "Not on a hub",
        detail:
          "This vault exists only in this browser. Put it on a hub, or export it, to have a second copy.",
        tone: "",
      };
    case "syncing":
      return { label: "Syncing", detail: `Exchanging changes with the hub.${kept}`, tone: "accent" };
    case "synced":
      return {
        label: "Synced",
        detail: "The hub has stored everything that this device holds.",
        tone: "good",
      };
    case "offline":
      return {
        label: unsent ? `Offline, ${unsent} unsent` : "Offline",
        detail: `The hub cannot be reached.${kept} Changes are kept here, and sent when it is back.`,
        tone: "warn",
      };
    case "problem":
      return { label: status.message, detail: status.message + kept, tone: "bad" };
  }
}
