import { CloudUpload, Download, FilePlus, FolderUp, Keyboard, Library, SunMoon, Upload } from "lucide";
import { folderOf } from "../../core/okf/paths.ts";
import { templateCommands } from "../editor/commands.ts";
import { importInto, newPage } from "../files/actions.ts";
import { pickFiles, pickFolder } from "../files/brought.ts";
import { exportVault } from "../files/transfer.ts";
import { openDialog } from "../ui/dialogs.svelte.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";
import type { Command } from "./commands.svelte.ts";
import { PLACES } from "./places.ts";
import { isDark, theme } from "./preferences.ts";
import { navigate, router } from "./router.svelte.ts";
import { screenUrl } from "./routes.ts";

export const newPageHere = (): Promise<void> =>
  newPage(router.route.kind === "page" ? folderOf(router.route.name) : "");

/** Moving the vault's files in and out. */
export function transferCommands(vault: OpenVault): Command[] {
  const imports = [
    { title: "Import a folder", icon: FolderUp, run: () => pickFolder(importInto) },
    { title: "Import files or a zip", icon: Upload, run: () => pickFiles(importInto) },
  ];
  const host = {
    title: "Put on a hub",
    icon: CloudUpload,
    run: () => openDialog(import("../start/PutOnHub.svelte"), {}),
  };
  return [
    ...(vault.canWrite ? imports : []),
    { title: "Export a zip", icon: Download, run: () => exportVault(vault) },
    ...(vault.about?.governance.keeper === vault.about?.writer ? [host] : []),
  ];
}

const switchTheme = () => (theme.value = isDark() ? "light" : "dark");

/** The commands that hold on every screen of a vault. */
export function vaultCommands(vault: OpenVault): Command[] {
  const writing = [
    { title: "New page", icon: FilePlus, keys: "n", run: newPageHere },
    ...templateCommands(vault),
  ];
  return [
    ...(vault.canWrite ? writing : []),
    ...[...PLACES.daily, ...PLACES.occasional].map(({ screen, title, icon }) => ({
      title,
      icon,
      run: () => navigate(screenUrl(vault.id, screen)),
    })),
    ...transferCommands(vault),
    { title: "Switch between light and dark", icon: SunMoon, run: switchTheme },
    { title: "Switch vault", icon: Library, run: () => navigate("/") },
    {
      title: "Keyboard shortcuts",
      icon: Keyboard,
      keys: "?",
      run: () => openDialog(import("./Shortcuts.svelte"), {}),
    },
  ];
}
