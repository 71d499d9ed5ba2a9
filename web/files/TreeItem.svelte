<script lang="ts">
  import { ChevronRight, Paperclip } from "lucide";
  import type { TreeRow } from "../../core/browse/tree.ts";
  import { pageUrl } from "../shell/routes.ts";
  import Icon from "../ui/Icon.svelte";
  import { useVault } from "../vault/open-vault.svelte.ts";

  interface Props {
    id: string;
    row: TreeRow;
    index: number;
    height: number;
    open: boolean;
    /** The keyboard is on it. */
    active: boolean;
    /** Its page is the one shown. */
    selected: boolean;
    /** Something is about to be dropped into it. */
    target: boolean;
    onchoose: () => void;
  }

  const { id, row, index, height, open, active, selected, target, onchoose }: Props = $props();
  const vault = useVault();
  const folder = $derived(row.kind === "folder");

  function onclick(event: MouseEvent & { currentTarget: HTMLElement }) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.currentTarget.closest<HTMLElement>("[role=tree]")?.focus();
    onchoose();
  }
</script>

<a
  {id}
  role="treeitem"
  tabindex="-1"
  href={pageUrl(vault.id, folder ? `${row.path}/` : row.path)}
  title={row.name}
  aria-level={row.level}
  aria-posinset={row.place}
  aria-setsize={row.siblings}
  aria-expanded={folder ? open : undefined}
  aria-selected={selected}
  data-row={index}
  class={{ active, target }}
  style:height="{height}px"
  style:padding-left="{(row.level - 1) * 0.875 + 0.375}rem"
  {onclick}
>
  <span class="mark">
    {#if row.kind !== "page"}<Icon of={folder ? ChevronRight : Paperclip} size={14} />{/if}
  </span>
  <span class="truncate">{row.name}</span>
</a>

<style>
  a {
    display: flex;
    align-items: center;
    margin: 0 0.5rem;
    padding-right: 0.5rem;
    border-radius: var(--radius);
    color: var(--soft);
    text-decoration: none;
  }

  a:hover {
    background: var(--hover);
  }

  a[aria-selected="true"],
  a.target {
    background: var(--accent-wash);
    color: var(--accent);
  }

  :global(:focus-visible) .active {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  .mark {
    display: flex;
    flex: 0 0 1.25rem;
    color: var(--muted);
  }

  [aria-expanded="true"] :global(svg) {
    rotate: 90deg;
  }
</style>
