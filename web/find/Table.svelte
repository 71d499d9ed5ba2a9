<!-- @component Any folder, type, tag or search as a table. The URL holds the filters and the order. -->
<script lang="ts">
  import { ArrowDown, ArrowUp, SearchX } from "lucide";
  import type { Summary } from "../../core/search/summary.ts";
  import { router, setQuery } from "../shell/router.svelte.ts";
  import { pageUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import Empty from "../ui/Empty.svelte";
  import Icon from "../ui/Icon.svelte";
  import VirtualList from "../ui/VirtualList.svelte";
  import { counted } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { columnsFor } from "./columns.ts";
  import TableFilters from "./TableFilters.svelte";

  const vault = useVault();
  const { query } = router;
  const ROW_HEIGHT = 38;
  let range = $state.raw({ from: 0, count: 24 });

  const sort = $derived(query("sort") ?? "title");
  const descending = $derived(query("down") !== undefined);
  const filters = $derived({
    ...Object.fromEntries(
      ["query", "folder", "type", "tag", "status", "trust"].map((name) => [name, query(name)]),
    ),
    stale: query("stale") ? true : undefined,
  });
  const table = live(() => vault.api.table.rows({ filters, sort, descending }, range.from, range.count));
  const columns = $derived(columnsFor(table.value?.fields ?? []));

  const tag = $derived(query("tag"));
  const title = $derived(query("folder") ?? query("type") ?? (tag ? `#${tag}` : "All pages"));
  const sortBy = (key: string) =>
    setQuery({ sort: key, down: key === sort && !descending ? "1" : undefined });
</script>

{#snippet header()}
  <div role="row" class="line head" aria-rowindex={1}>
    {#each columns as { key, label, width } (key)}
      <div
        role="columnheader"
        style:width="{width}rem"
        aria-sort={key !== sort ? undefined : descending ? "descending" : "ascending"}
      >
        <button class="row" onclick={() => sortBy(key)}>
          <span class="truncate">{label}</span>
          {#if key === sort}<Icon of={descending ? ArrowDown : ArrowUp} size={13} />{/if}
        </button>
      </div>
    {/each}
  </div>
{/snippet}

{#snippet children(page: Summary, index: number)}
  <div role="row" class="line" aria-rowindex={index + 2} style:height="{ROW_HEIGHT}px">
    {#each columns as { key, width, text, tone } (key)}
      <div role="cell" class="truncate" style:width="{width}rem">
        {#if key === "title"}
          <a class="plain" href={pageUrl(vault.id, page.path)} title={page.path}>{page.title}</a>
        {:else if tone?.(page)}
          <span class="chip {tone(page)}">{text(page)}</span>
        {:else}
          {text(page)}
        {/if}
      </div>
    {/each}
  </div>
{/snippet}

<div class="whole">
  <Screen
    {title}
    summary={table.value
      ? counted(table.value.total, "page") + (vault.indexing ? " indexed so far" : "")
      : "…"}
    wide
  >
    <TableFilters />
    {#if table.error}<p class="notice bad" role="alert">{table.error}</p>{/if}
    {#if table.value?.total === 0}
      <Empty icon={SearchX} title="No page matches" />
    {:else if table.value}
      {const { total, first, rows } = $derived(table.value)}
      <div class="table">
        {#key JSON.stringify(filters)}
          <VirtualList
            bind:range
            count={total}
            rowHeight={ROW_HEIGHT}
            {first}
            {rows}
            {header}
            {children}
            role="table"
            aria-label={title}
            aria-rowcount={total + 1}
          />
        {/key}
      </div>
    {/if}
  </Screen>
</div>

<style>
  .whole > :global(.screen) {
    display: flex;
    flex-direction: column;
    height: calc(100dvh - var(--bar));
    min-height: 26rem;
  }

  .table {
    flex: 1;
    min-height: 0;
    margin-top: 0.875rem;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
    color: var(--soft);
  }

  .line {
    display: flex;
    align-items: center;
    width: max-content;
    min-width: 100%;
    border-bottom: 1px solid var(--line);
  }

  .line:hover,
  .head {
    background: var(--panel);
  }

  .line > div {
    flex: none;
    max-width: 62vw;
    padding: 0 0.75rem;
  }

  .head {
    position: sticky;
    top: 0;
  }

  button {
    width: 100%;
    height: 2.125rem;
    color: var(--muted);
    font-size: var(--small);
    font-weight: 550;
    gap: 0.25rem;
  }

  [aria-sort] button {
    color: var(--text);
  }
</style>
