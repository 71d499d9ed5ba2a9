<script lang="ts">
  import type { ImportReport } from "../../core/bundle/import.ts";
  import Dialog from "../ui/Dialog.svelte";

  const { report, onclose }: { report: ImportReport; onclose: () => void } = $props();
  const MOST_LISTED = 200;
  const groups = $derived([
    { title: "Not imported", remarks: report.failed },
    { title: "Imported with a warning", remarks: report.warnings },
    { title: "Skipped", remarks: report.skipped },
  ]);
</script>

<Dialog title="About the import" wide {onclose}>
  {#each groups.filter(({ remarks }) => remarks.length > 0) as { title, remarks } (title)}
    <h3 class="caption">{title}</h3>
    <ul class="list small">
      {#each remarks.slice(0, MOST_LISTED) as remark (remark)}
        <li>
          {remark.path}{remark.line ? `, line ${remark.line}` : ""}:
          <span class="muted">{remark.message}</span>
        </li>
      {/each}
      {#if remarks.length > MOST_LISTED}<li class="muted">and {remarks.length - MOST_LISTED} more</li>{/if}
    </ul>
  {/each}
</Dialog>

<style>
  li {
    overflow-wrap: anywhere;
  }
</style>
