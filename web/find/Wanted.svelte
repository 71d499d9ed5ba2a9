<script lang="ts">
  import { Link2 } from "lucide";
  import { createPage } from "../files/intents.ts";
  import { pageUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import Empty from "../ui/Empty.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { counted } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";

  const vault = useVault();
  const STEP = 50;
  let limit = $state(STEP);
  const wanted = live(() => vault.api.overview.wanted(limit));
</script>

<Screen
  title="Wanted pages"
  summary="Pages that links ask for and nobody has written, the most asked for first."
>
  {#if wanted.error}<p class="notice bad" role="alert">{wanted.error}</p>{/if}
  {#if vault.indexing}
    <p class="muted">Still reading the vault's links…</p>
  {:else if wanted.value?.total === 0}
    <Empty icon={Link2} title="Every link leads somewhere" />
  {:else if wanted.value}
    <ul class="list">
      {#each wanted.value.pages as { path, title, links, referrers } (path)}
        <li class="row">
          <div class="grow">
            <a class="plain" href={pageUrl(vault.id, path)}>{title}</a>
            <p class="muted small truncate">
              Wanted by {counted(links, "page")}:
              {#each referrers as referrer, index (referrer.id)}
                {index > 0 ? ", " : ""}<a href={pageUrl(vault.id, referrer.path)}>
                  {referrer.title ?? referrer.path}
                </a>
              {/each}
            </p>
          </div>
          {#if vault.canWrite}
            <button
              class="button"
              aria-label="Create {title}"
              onclick={() => attempt(() => createPage(vault, { path, title }))}
            >
              Create
            </button>
          {/if}
        </li>
      {/each}
    </ul>
    {#if wanted.value.total > limit}<button class="button" onclick={() => (limit += STEP)}>
        Show more
      </button>{/if}
  {/if}
</Screen>

<style>
  li {
    overflow-wrap: anywhere;
    gap: 1rem;
  }

  p a {
    color: inherit;
  }
</style>
