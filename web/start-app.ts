import { mount } from "svelte";
import App from "./App.svelte";
import { lastVault } from "./shell/preferences.ts";
import { navigate } from "./shell/router.svelte.ts";
import { pageUrl } from "./shell/routes.ts";

export async function startApp(): Promise<void> {
  // Loading the code and running it would together make one long task.
  await new Promise((resolve) => setTimeout(resolve));
  history.scrollRestoration = "manual";
  if (location.href === `${location.origin}/` && lastVault.value)
    navigate(pageUrl(lastVault.value), { replace: true });
  mount(App, { target: document.body });
}
