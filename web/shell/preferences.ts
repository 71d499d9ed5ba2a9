import { MediaQuery } from "svelte/reactivity";
import type { PageId, VaultId } from "../../core/ids.ts";
import { stored } from "./stored.svelte.ts";

export const phone = new MediaQuery("max-width: 760px");
export const theme = stored<"system" | "light" | "dark">("theme", "system");
const systemDark = new MediaQuery("prefers-color-scheme: dark");
export const isDark = (): boolean => (theme.value === "system" ? systemDark.current : theme.value === "dark");

export const lastVault = stored<VaultId | null>("last-vault", null);
/** The name last given when making or joining a vault. */
export const myName = stored("my-name", "");
export const sidebarHidden = stored("sidebar-hidden", false);

export const preferencesOf = (vault: VaultId) => ({
  remoteImages: stored(`${vault}/remote-images`, false),
  recentPages: stored<readonly { id: PageId; path: string; title: string }[]>(`${vault}/recent-pages`, []),
  openFolders: stored<readonly string[]>(`${vault}/open-folders`, []),
});

export function forgetPreferences(vault: VaultId): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(`${vault}/`)) localStorage.removeItem(key);
  if (lastVault.value === vault) lastVault.value = null;
}
