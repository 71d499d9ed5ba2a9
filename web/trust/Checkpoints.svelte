<script lang="ts">
  import { Flag } from "lucide";
  import Screen from "../shell/Screen.svelte";
  import { ask } from "../ui/dialogs.svelte.ts";
  import Empty from "../ui/Empty.svelte";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Checkpoint from "./Checkpoint.svelte";

  const vault = useVault();
  const checkpoints = live(() => vault.api.pages.checkpoints());

  const create = () =>
    ask({
      title: "New checkpoint",
      message: "It names the vault as it is on this device, for every member.",
      field: { label: "Name" },
      action: "Create",
      run: (name) => vault.api.checkpoints.publishCheckpoint(name),
    });
</script>

<Screen title="Checkpoints" summary="Named versions of the whole vault.">
  {#snippet actions()}
    {#if vault.canWrite}<button class="button primary" onclick={create}>New checkpoint</button>{/if}
  {/snippet}
  {#if checkpoints.error}<p class="notice bad" role="alert">{checkpoints.error}</p>{/if}
  {#if checkpoints.value?.length}
    <ul class="list" aria-label="Checkpoints">
      {#each checkpoints.value.toReversed() as checkpoint (checkpoint.by.op)}
        <li><Checkpoint {checkpoint} /></li>
      {/each}
    </ul>
  {:else if checkpoints.value}
    <Empty icon={Flag} title="No checkpoints yet">
      Make one before a release, or before you set an agent to work.
    </Empty>
  {/if}
</Screen>
