<script lang="ts">
  import type { Checkpoint } from "../../core/view/pages.ts";
  import { exportVault } from "../files/transfer.ts";
  import { screenUrl } from "../shell/routes.ts";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { ago, counted } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Disclosure from "./Disclosure.svelte";

  const MOST_LISTED = 100;

  const { checkpoint }: { checkpoint: Checkpoint } = $props();
  const vault = useVault();
  let open = $state(false);
  let packing = $state(false);
  const changed = live(() =>
    open ? vault.api.checkpoints.changedAfter(checkpoint, MOST_LISTED) : undefined,
  );

  async function save() {
    packing = true;
    await attempt(() => exportVault(vault, checkpoint));
    packing = false;
  }
</script>

<Disclosure bind:open aside="{vault.nameOf(checkpoint.by.writer)}, {ago(checkpoint.by.at)}">
  {#snippet summary()}<strong>{checkpoint.name}</strong>{/snippet}
  {#if checkpoint.note}<p>{checkpoint.note}</p>{/if}
  {#if changed.error}<p class="notice bad" role="alert">{changed.error}</p>{/if}
  {#if changed.value}
    {const { total, pages } = $derived(changed.value)}
    <div>
      <p class="muted">
        {total === 0
          ? "Nothing has changed since."
          : `${counted(total, "page")} changed since. Open one to compare or restore it.`}
      </p>
      {#each pages as { id, path, deleted } (id)}
        <div class="page truncate">
          <a href={screenUrl(vault.id, "history", { page: id })}>{path}</a>
          {#if deleted}<span class="chip">deleted</span>{/if}
        </div>
      {/each}
      {#if total > pages.length}<p class="muted">These are the latest {pages.length}.</p>{/if}
    </div>
  {/if}
  <div><button class="button" disabled={packing} onclick={save}>Download the vault as it was</button></div>
</Disclosure>

<style>
  .page {
    padding: 0.375rem 0;
  }
</style>
