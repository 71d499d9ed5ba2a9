<script lang="ts">
  import { lastVault } from "../shell/preferences.ts";
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import { wasHeld } from "../vault/eviction.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Notice from "./Notice.svelte";

  const { missing, message }: { missing: boolean; message: string } = $props();

  const { id } = useVault();
  const evicted = $derived(missing && wasHeld(id));
  const EVICTED =
    "This browser cleared its storage. What was synced is safe on the hub. To get it back, open an invite: " +
    "another of your devices can make one.";

  lastVault.value = null;
</script>

<Notice
  title={missing ? "You need an invite" : "This vault did not open"}
  problem={evicted ? EVICTED : message}
>
  <div class="row wrap">
    {#if missing}
      <button class="button primary" onclick={() => openDialog(import("./PasteInvite.svelte"), {})}>
        Join with an invite
      </button>
    {:else}
      <button class="button primary" onclick={() => location.reload()}>Try again</button>
    {/if}
    <a class="button quiet" href="/">Go to your vaults</a>
  </div>
</Notice>
