<!-- @component A URL that names no page: a folder's contents, or an offer to write the page. -->
<script lang="ts">
  import { FilePlus, FileText, Folder, Paperclip, Plus, Table, Upload } from "lucide";
  import { fileNameOf, folderOf } from "../../core/okf/paths.ts";
  import { importInto, newPage } from "../files/actions.ts";
  import { pickFiles } from "../files/brought.ts";
  import { createPage } from "../files/intents.ts";
  import { navigate, router } from "../shell/router.svelte.ts";
  import { pageUrl, screenUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import Empty from "../ui/Empty.svelte";
  import Icon from "../ui/Icon.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { counted } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";

  const { name }: { name: string } = $props();
  const vault = useVault();
  const MOST_LISTED = 100;
  const ICONS = { folder: Folder, page: FileText, attachment: Paperclip };

  /** True if the address was a wikilink's guess, which gives way to where the link really leads. */
  async function redirected(): Promise<boolean> {
    const [{ visit }, target, from] = [router, router.query("wikilink"), router.query("from")];
    if (!target || !from) return false;
    await vault.api.catalog.update();
    const [to] = await vault.api.links.follow(from, [{ form: "wiki", target }]);
    if (to && router.visit === visit)
      navigate(pageUrl(vault.id, to.path) + visit.url.hash, { replace: true });
    return to !== undefined;
  }

  const found = live(async () => {
    const [asked, folder] = [name, fileNameOf(name) === "index" ? folderOf(name) : name.replace(/\/$/, "")];
    if (await redirected()) return undefined;
    return { asked, folder, ...(await vault.api.tree.entries(folder, MOST_LISTED)) };
  });
  const summaries = live(async () => {
    const ids = found.value?.entries.flatMap(({ id }) => id ?? []) ?? [];
    return new Map((await vault.api.catalog.summariesOf(ids)).map((summary) => [summary.path, summary]));
  });
</script>

{#if found.value}
  {const { asked, folder, total, entries } = $derived(found.value)}
  {#if total > 0}
    <Screen title={fileNameOf(folder) || (vault.about?.name ?? "")} summary={counted(total, "item")}>
      {#snippet actions()}
        <a class="button" href={screenUrl(vault.id, "table", folder ? { folder } : {})}>
          <Icon of={Table} /> Table
        </a>
        {#if vault.canWrite}
          <button class="button" onclick={() => newPage(folder)}><Icon of={Plus} /> New page here</button>
        {/if}
      {/snippet}
      <ul class="list">
        {#each entries as { kind, path, name } (kind + path)}
          {const summary = $derived(kind === "page" ? summaries.value?.get(path) : undefined)}
          <li>
            <Icon of={ICONS[kind]} />
            <a class="plain truncate" href={pageUrl(vault.id, kind === "folder" ? `${path}/` : path)}>
              {summary?.title ?? name}
            </a>
            {#if summary?.description}<p class="muted small truncate">{summary.description}</p>{/if}
          </li>
        {/each}
      </ul>
      {#if total > entries.length}
        <a class="button" href={screenUrl(vault.id, "table", { folder })}>See them all in a table</a>
      {/if}
    </Screen>
  {:else if folder === ""}
    <Screen title={vault.about?.name ?? ""}>
      <Empty icon={FilePlus} title="This vault is empty">
        {#if vault.canWrite}
          <p>Write the first page, or drop a folder or a zip of Markdown on this window.</p>
          <div class="row">
            <button class="button primary" onclick={() => newPage("")}>Write a page</button>
            <button class="button" onclick={() => pickFiles(importInto)}>
              <Icon of={Upload} /> Import files
            </button>
          </div>
        {/if}
      </Empty>
    </Screen>
  {:else}
    {const path = $derived(asked.endsWith("/") ? `${asked}index.md` : `${asked}.md`)}
    <Screen title={fileNameOf(folder)}>
      <Empty icon={FilePlus} title="This page does not exist yet">
        <p>Nothing is at {path}.</p>
        {#if vault.canWrite}
          <button
            class="button primary"
            onclick={() => attempt(() => createPage(vault, { path, title: fileNameOf(folder) }))}
          >
            Create this page
          </button>
        {/if}
      </Empty>
    </Screen>
  {/if}
{/if}

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    color: var(--muted);
    column-gap: 0.625rem;
  }

  li p {
    grid-column: 2;
  }
</style>
