<script lang="ts">
  import { getAbortSignal } from "svelte";
  import type { VaultId } from "../../core/ids.ts";
  import Lazy from "../ui/Lazy.svelte";
  import { OpenVault, provideVault } from "../vault/open-vault.svelte.ts";
  import DialogHost from "./DialogHost.svelte";
  import Shell from "./Shell.svelte";

  const { id }: { id: VaultId } = $props();
  // svelte-ignore state_referenced_locally
  const vault = provideVault(new OpenVault(id));

  $effect(() => vault.follow());

  const compacted = $derived(vault.about?.compacted);
  $effect(() => {
    if (!compacted) return;
    const signal = getAbortSignal();
    void import("../vault/succession.ts").then(({ followSuccessor }) => followSuccessor(id, signal));
  });
</script>

{#if vault.fault}
  <Lazy load={() => import("../start/Unopened.svelte")} props={vault.fault} />
{:else if vault.about?.cloned === false}
  <Lazy load={() => import("../start/Cloning.svelte")} props={{}} />
{:else if vault.about?.locked}
  <Lazy load={() => import("../start/Locked.svelte")} props={{}} />
{:else}
  <Shell />
{/if}
<DialogHost />
