<script lang="ts">
  import { isPersistent } from "../../sw/register.ts";
  import Dialog from "../ui/Dialog.svelte";
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { exportVault } from "../files/transfer.ts";
  import { counted } from "../ui/wording.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { syncWords } from "./sync-words.ts";

  const { onclose }: { onclose: () => void } = $props();
  const vault = useVault();
  const words = $derived(vault.status && syncWords(vault.status));
</script>

<Dialog title="Sync" {onclose}>
  {#if words}<p class={["notice", words.tone]}>{words.detail}</p>{/if}
  {#if vault.status?.fetching}
    <p class="muted">Still fetching {counted(vault.status.fetching, "attachment")}.</p>
  {/if}
  {#if vault.about?.hub}<p class="muted">The hub is at {vault.about.hub}.</p>{/if}
  {#await isPersistent() then persisted}
    {#if !persisted && vault.status?.state !== "synced"}
      <p class="muted">
        This browser has not promised to keep its storage, and may clear it when space is short or a private
        window closes. Installing the app usually protects it.
      </p>
    {/if}
  {/await}
  <div class="row wrap">
    {#if vault.status?.state === "local"}
      <button class="button primary" onclick={() => openDialog(import("../start/PutOnHub.svelte"), {})}>
        Put on a hub…
      </button>
    {:else if vault.status?.state !== "synced"}
      <button class="button primary" onclick={() => attempt(() => vault.api.syncNow())}>Try again</button>
    {/if}
    <button class="button" onclick={() => attempt(() => exportVault(vault))}>Export a zip</button>
  </div>
</Dialog>
