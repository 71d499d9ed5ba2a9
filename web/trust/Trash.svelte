<script lang="ts">
  import { Trash2 } from "lucide";
  import { titleOf } from "../../core/okf/facts.ts";
  import type { Page } from "../../core/vault/page.ts";
  import { navigate } from "../shell/router.svelte.ts";
  import { pageUrl, screenUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import Empty from "../ui/Empty.svelte";
  import { attempt, toast } from "../ui/toasts.svelte.ts";
  import { ago } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";

  const STEP = 100;

  const vault = useVault();
  const trash = live(() => vault.api.pages.trash());
  let limit = $state(STEP);

  async function restore(page: Page) {
    await vault.api.edit.undelete(page.id);
    const { path } = (await vault.api.pages.get(page.id)) ?? page;
    toast(`Restored ${path}.`, { action: { title: "Open", run: () => navigate(pageUrl(vault.id, path)) } });
  }
</script>

<Screen title="Trash" summary="Deleted pages stay here, with their history, until the vault is compacted.">
  {#if trash.error}<p class="notice bad" role="alert">{trash.error}</p>{/if}
  {#if trash.value?.length}
    <ul class="list" aria-label="Deleted pages">
      {#each trash.value.slice(0, limit) as page (page.id)}
        {const deleted = $derived(page.deleted ?? page.changed)}
        <li class="row">
          <div class="grow">
            <div class="truncate">
              <a class="plain" href={screenUrl(vault.id, "history", { page: page.id })}>{titleOf(page)}</a>
            </div>
            <div class="muted small truncate">
              {vault.nameOf(deleted.writer)}, {ago(deleted.at)} · {page.path}
            </div>
          </div>
          {#if vault.canWrite}
            <button
              class="button"
              aria-label="Restore {page.path}"
              onclick={() => attempt(() => restore(page))}
            >
              Restore
            </button>
          {/if}
        </li>
      {/each}
    </ul>
    {#if trash.value.length > limit}
      <div><button class="button" onclick={() => (limit += STEP)}>Show more</button></div>
    {/if}
  {:else if trash.value}
    <Empty icon={Trash2} title="The trash is empty" />
  {/if}
</Screen>
