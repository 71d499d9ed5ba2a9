<script lang="ts">
  import { Tag } from "lucide";
  import { screenUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import Empty from "../ui/Empty.svelte";
  import { counted, grouped } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";

  const vault = useVault();
  const STEP = 150;
  let typed = $state("");
  let limit = $state(STEP);
  const found = live(() => vault.api.overview.tags(typed.trim(), limit));
  const types = live(() => vault.api.catalog.types());
</script>

{#snippet chips(facet: "tag" | "type", counts: readonly { name: string; count: number }[])}
  <div class="chips row wrap">
    {#each counts as { name, count } (name)}
      <a
        class={["chip", { accent: facet === "type" }]}
        href={screenUrl(vault.id, "table", { [facet]: name })}
      >
        {name} <span class="muted">{grouped(count)}</span>
      </a>
    {/each}
  </div>
{/snippet}

<Screen title="Tags" summary="Each leads to a table of its pages.">
  <div class="stack">
    {#if found.error}<p class="notice bad" role="alert">{found.error}</p>{/if}
    {#if types.value?.length}
      <h2 class="caption">Types</h2>
      {@render chips("type", types.value.slice(0, STEP))}
    {/if}
    {#if found.value && (typed || found.value.total > 0)}
      <h2 class="caption">{counted(found.value.total, "tag")}</h2>
      <input
        class="input"
        type="search"
        aria-label="Filter the tags"
        placeholder="Filter"
        bind:value={typed}
      />
      {@render chips("tag", found.value.tags)}
      {#if found.value.total > limit}<div>
          <button class="button" onclick={() => (limit += STEP)}>Show more</button>
        </div>{/if}
    {:else if found.value && !vault.indexing}
      <Empty icon={Tag} title="No tags yet"><p>Add them to a page's properties while you edit it.</p></Empty>
    {/if}
  </div>
</Screen>

<style>
  h2 {
    margin: 0.5rem 0 -0.375rem;
  }

  .chip {
    min-height: 1.75rem;
    border-radius: var(--radius);
  }
</style>
