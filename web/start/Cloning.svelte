<!-- @component Shown until this browser has its first full copy of a vault. -->
<script lang="ts">
  import { syncWords } from "../shell/sync-words.ts";
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Notice from "./Notice.svelte";

  const vault = useVault();
  const status = $derived(vault.status ?? { state: "syncing" as const });
  const progress = $derived(status.state === "syncing" ? status.progress : undefined);
  const fraction = $derived(progress?.total ? progress.done / progress.total : undefined);
</script>

<Notice title={status.state === "problem" ? "Could not join this vault" : "Copying the vault to this device"}>
  {#if status.state === "syncing"}
    <progress aria-label="Copying" {...fraction ? { value: fraction } : {}}></progress>
    <p role="status">Syncing{fraction === undefined ? "…" : ` ${Math.floor(fraction * 100)}%`}</p>
    <p class="muted">Once it is here, it opens at once and works without a connection.</p>
  {:else if status.state !== "synced"}
    {const { label, tone } = $derived(syncWords(status))}
    <p role="status" class={["notice", tone]}>
      {status.state === "offline"
        ? "Offline. The hub cannot be reached; copying goes on when it is back."
        : label}
    </p>
    <div class="row wrap">
      <button class="button" onclick={() => openDialog(import("./PasteInvite.svelte"), {})}>
        Use another invite
      </button>
      <a class="button quiet" href="/">Go to your vaults</a>
    </div>
  {/if}
</Notice>
