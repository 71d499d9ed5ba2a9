import type { ImportReport } from "../../core/bundle/import.ts";
import type { Checkpoint } from "../../core/view/pages.ts";
import { openDialog } from "../ui/dialogs.svelte.ts";
import { download } from "../ui/download.ts";
import { toast } from "../ui/toasts.svelte.ts";
import { counted } from "../ui/wording.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";

export function announceImport(report: ImportReport): void {
  const { pages, attachments, unchanged, failed, warnings, skipped } = report;
  const parts = [
    `Imported ${counted(pages, "page")}${attachments > 0 ? ` and ${counted(attachments, "attachment")}` : ""}.`,
    unchanged > 0 && `${counted(unchanged, "file")} already here.`,
    failed.length > 0 && `${counted(failed.length, "file")} could not come in.`,
    warnings.length > 0 && `${counted(warnings.length, "warning")}.`,
    skipped.length > 0 && `Skipped ${counted(skipped.length, "item")}.`,
  ];
  const remarked = failed.length + warnings.length + skipped.length > 0;
  toast(parts.filter(Boolean).join(" "), {
    problem: failed.length > 0,
    sticky: warnings.length > 0,
    action: remarked
      ? { title: "Details", run: () => openDialog(import("./Remarks.svelte"), { report }) }
      : undefined,
  });
}

export async function exportVault({ api, about }: OpenVault, checkpoint?: Checkpoint): Promise<void> {
  toast("Packing the zip…");
  const { zip, missing } = await api.transfer.exportZip(checkpoint?.heads);
  download(`${checkpoint?.name ?? about?.name ?? "vault"}.zip`, zip);
  if (missing.length === 0) return;
  toast(
    `The zip lacks ${counted(missing.length, "attachment")} that this device has not received: ${missing.slice(0, 3).join(", ")}.`,
    {
      problem: true,
    },
  );
}
