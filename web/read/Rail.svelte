<!-- @component A page's outline and the pages that link to it: beside the text where there is room, else after it. -->
<script lang="ts">
  import { Waypoints } from "lucide";
  import type { Page } from "../../core/vault/page.ts";
  import { pageUrl, screenUrl } from "../shell/routes.ts";
  import Icon from "../ui/Icon.svelte";
  import Marked from "../ui/Marked.svelte";
  import { counted } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Outline from "./Outline.svelte";

  const { page, title, editing }: { page: Page; title: string; editing: boolean } = $props();
  const vault = useVault();
  const id = $derived(page.id);
  const path = $derived(page.path);
  const body = $derived(page.body);
  let limit = $state(6);
  const backlinks = live(() => vault.api.catalog.backlinks({ id }, { limit }));
</script>

<aside aria-label="About this page">
  {#if !editing}<Outline {body} {title} />{/if}
  <section aria-label="Backlinks">
    <h2 class="caption">
      {backlinks.value?.total ? `Linked from ${counted(backlinks.value.total, "page")}` : "Backlinks"}
    </h2>
    {#if backlinks.value}
      {const { total, pages } = $derived(backlinks.value)}
      <ul>
        {#each pages as { id, path, title, context } (id)}
          <li class="small">
            <a class="plain" href={pageUrl(vault.id, path)}>{title ?? path}</a>
            <p class="muted"><Marked {...context} /></p>
          </li>
        {/each}
      </ul>
      {#if vault.indexing}
        <p class="muted small">Still reading the vault's links…</p>
      {:else if total === 0}
        <p class="muted small">No page links here yet.</p>
      {:else if total > pages.length}
        <button class="more small" onclick={() => (limit += 30)}>Show more</button>
      {/if}
    {/if}
    {#if backlinks.error}<p class="notice bad small">{backlinks.error}</p>{/if}
  </section>
  {#if !page.attachment}
    <a class="more row small" href={screenUrl(vault.id, "graph", { around: path })}>
      <Icon of={Waypoints} size={14} /> Graph around this page
    </a>
  {/if}
</aside>

<style>
  aside {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    padding-top: 1.5rem;
    border-top: 1px solid var(--line);
    gap: 1.5rem;
  }

  h2 {
    margin-bottom: 0.5rem;
  }

  ul {
    padding: 0;
    list-style: none;
  }

  li {
    margin-bottom: 0.75rem;
    overflow-wrap: anywhere;
  }

  li p {
    display: -webkit-box;
    overflow: hidden;
    font-size: 0.75rem;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  li :global(mark) {
    background: none;
    color: var(--soft);
    font-weight: 550;
  }

  .more {
    min-height: 1.5rem;
    color: var(--accent);
    text-decoration: none;
  }

  @container (min-width: 60rem) {
    aside {
      position: sticky;
      top: var(--bar);
      align-self: start;
      max-height: calc(100dvh - var(--bar));
      padding: 0.75rem 0 2rem;
      overflow-y: auto;
      border: 0;
      scrollbar-width: thin;
    }
  }

  @media print {
    aside {
      display: none;
    }
  }
</style>
