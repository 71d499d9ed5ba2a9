import type { VaultId } from "../../core/ids.ts";
import { device } from "../../worker/client.ts";
import { navigate } from "../shell/router.svelte.ts";
import { toast } from "../ui/toasts.svelte.ts";

const RETRY_MS = 2000;

/** Leads the tab from a compacted vault to the same place in its successor, once the hub can supply that. */
export async function followSuccessor(id: VaultId, signal: AbortSignal): Promise<void> {
  // The vault's status tells of a hub that cannot be reached.
  const moved = await device.moveOn(id).catch(() => undefined);
  if (signal.aborted) return;
  if (!moved) return void setTimeout(() => void followSuccessor(id, signal), RETRY_MS);
  navigate(location.href.replace(id, moved.successor), { replace: true });
  toast("This vault was compacted: its pages are the same, and their history starts here.");
  if (moved.left.length > 0) {
    toast(`You may no longer write ${moved.left.join(", ")}, so your last changes there were left behind.`, {
      problem: true,
    });
  }
}
