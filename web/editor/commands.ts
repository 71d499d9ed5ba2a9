import { CalendarDays, LayoutTemplate } from "lucide";
import type { Command } from "../shell/commands.svelte.ts";
import { navigate } from "../shell/router.svelte.ts";
import { pageUrl } from "../shell/routes.ts";
import { ask, openDialog } from "../ui/dialogs.svelte.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";

/** The ways to start a page from a template. */
export function templateCommands({ id, api }: OpenVault): Command[] {
  const edit = (path: string) => navigate(pageUrl(id, path), { edit: true });
  const choose = (template: string) =>
    ask({
      title: "New page",
      field: { label: "Title" },
      action: "Create",
      run: async (title) => edit(await api.templates.createFromTemplate(template, title)),
    });
  return [
    {
      title: "Today's note",
      icon: CalendarDays,
      keys: "t",
      run: async () => edit(await api.templates.dailyNote()),
    },
    {
      title: "New page from a template",
      icon: LayoutTemplate,
      run: () => openDialog(import("./Templates.svelte"), { choose }),
    },
  ];
}
