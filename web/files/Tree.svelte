<!-- @component The folder tree. The worker holds it, and hands over only the rows in view. -->
<script lang="ts">
  import { FolderOpen } from "lucide";
  import { untrack } from "svelte";
  import type { TreeRow } from "../../core/browse/tree.ts";
  import { fileNameOf, folderOf, joinPath } from "../../core/okf/paths.ts";
  import { phone } from "../shell/preferences.ts";
  import { navigate, router } from "../shell/router.svelte.ts";
  import { pageUrl } from "../shell/routes.ts";
  import { openMenu } from "../ui/menu.ts";
  import { attempt } from "../ui/toasts.svelte.ts";
  import VirtualList from "../ui/VirtualList.svelte";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { entryActions } from "./actions.ts";
  import { move } from "./intents.ts";
  import { foldersAbove, stepFor } from "./tree-keys.ts";
  import TreeItem from "./TreeItem.svelte";

  const vault = useVault();
  const { openFolders } = vault.preferences;
  const id = $props.id();
  const rowHeight = $derived(phone.current ? 38 : 28);
  const shownName = $derived(router.route.kind === "page" ? router.route.name : undefined);

  let list = $state<{ reveal: (index: number, where?: "middle") => void }>();
  let range = $state.raw({ from: 0, count: 64 });
  let active = $state(0);
  let dragged = $state.raw<TreeRow>();
  let dropFolder = $state<string>();

  const tree = live(() => vault.api.tree.rows({ open: openFolders.value, ...range }));
  const { total, first, rows } = $derived(tree.value ?? { total: 0, first: 0, rows: [] });
  const activeRow = $derived(rows[active - first]);
  const isOpen = ({ kind, path }: TreeRow) => kind === "folder" && openFolders.value.includes(path);

  function setOpen(paths: readonly string[], open: boolean) {
    const others = openFolders.value.filter((path) => !paths.includes(path));
    openFolders.value = open ? [...others, ...paths] : others;
  }

  async function goTo(paths: readonly string[], where?: "middle") {
    const index = await vault.api.tree.rowOf(openFolders.value, paths);
    if (index === undefined) return;
    active = index;
    wanted = { index, where };
  }

  /** A row can be scrolled to only once the list is that long. */
  let wanted = $state.raw<{ index: number; where?: "middle" }>();
  $effect(() => {
    if (!wanted || wanted.index >= total) return;
    list?.reveal(wanted.index, wanted.where);
    wanted = undefined;
  });

  $effect(() => {
    const name = shownName;
    if (!name) return;
    untrack(() => {
      setOpen(foldersAbove(name), true);
      void attempt(() => goTo([`${name}.md`, name.replace(/\/$/, "")], "middle"));
    });
  });

  function choose(row: TreeRow) {
    if (row.kind === "folder") setOpen([row.path], !isOpen(row));
    else navigate(pageUrl(vault.id, row.path));
  }

  function actionsFor(row: TreeRow) {
    const browse = {
      title: "Show the folder",
      icon: FolderOpen,
      run: () => navigate(pageUrl(vault.id, `${row.path}/`)),
    };
    return [...(row.kind === "folder" ? [browse] : []), ...entryActions(vault, row)];
  }

  function onkeydown(event: KeyboardEvent) {
    const row = activeRow;
    const step = stepFor(event.key, Math.min(active, total), total, row && { ...row, open: isOpen(row) });
    const action = row && entryActions(vault, row).find(({ keys, title }) => (keys ?? title) === event.key);
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    if (typeof step === "object" && "to" in step) list?.reveal((active = step.to));
    else if (!row) return;
    else if (step === "parent") void attempt(() => goTo([folderOf(row.path)]));
    else if (step) setOpen([row.path], step.open);
    else if (event.key === "Enter" || event.key === " ") choose(row);
    else if (action) void attempt(action.run);
    else return;
    event.preventDefault();
  }

  function rowAt({ target }: Event): TreeRow | undefined {
    const index =
      target instanceof Element ? target.closest<HTMLElement>("[data-row]")?.dataset.row : undefined;
    return index === undefined ? undefined : rows[Number(index) - first];
  }

  function oncontextmenu(event: MouseEvent) {
    const row = rowAt(event) ?? activeRow;
    if (row && actionsFor(row).length > 0) void openMenu(event, actionsFor(row));
  }

  function ondragover(event: DragEvent) {
    if (!dragged) return;
    const row = rowAt(event);
    const folder = row?.kind === "folder" ? row.path : folderOf(row?.path ?? "");
    const possible = folder !== folderOf(dragged.path) && !`${folder}/`.startsWith(`${dragged.path}/`);
    dropFolder = possible ? folder : undefined;
    if (possible) event.preventDefault();
  }

  function ondrop(event: DragEvent) {
    const [entry, folder] = [dragged, dropFolder];
    dragged = dropFolder = undefined;
    if (!entry || folder === undefined) return;
    event.preventDefault();
    void attempt(() => move(vault, entry, joinPath(folder, fileNameOf(entry.path))));
  }
</script>

<div class={["tree", { target: dropFolder === "" }]}>
  {#if tree.error}<p class="notice bad small">{tree.error}</p>{/if}
  {#if total > 0}
    <VirtualList
      bind:this={list}
      bind:range
      count={total}
      {rowHeight}
      {first}
      {rows}
      role="tree"
      aria-label="Pages"
      aria-activedescendant={activeRow && `${id}-${active}`}
      tabindex={0}
      {onkeydown}
      {oncontextmenu}
      ondragstart={(event: DragEvent) => (dragged = vault.canWrite ? rowAt(event) : undefined)}
      ondragend={() => (dragged = dropFolder = undefined)}
      {ondragover}
      {ondrop}
    >
      {#snippet children(row: TreeRow, index: number)}
        <TreeItem
          id="{id}-{index}"
          {row}
          {index}
          height={rowHeight}
          open={isOpen(row)}
          active={index === active}
          selected={row.kind !== "folder" && row.path.replace(/\.md$/, "") === shownName}
          target={row.kind === "folder" && row.path === dropFolder}
          onchoose={() => {
            active = index;
            choose(row);
          }}
        />
      {/snippet}
    </VirtualList>
  {/if}
</div>

<style>
  .tree > :global(:focus-visible) {
    outline: none;
  }

  .target {
    background: var(--accent-wash);
  }
</style>
