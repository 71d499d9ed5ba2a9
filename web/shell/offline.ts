import { registerServiceWorker } from "../../sw/register.ts";
import { toast } from "../ui/toasts.svelte.ts";

let registered = false;

export function keepAppOffline(): void {
  if (registered) return;
  registered = true;
  void registerServiceWorker((run) =>
    toast("An update to okfhub is ready.", { sticky: true, action: { title: "Reload", run } }),
  );
}
