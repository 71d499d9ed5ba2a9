<script lang="ts">
  import { History } from "lucide";
  import { isPageId } from "../../core/ids.ts";
  import { titleOf } from "../../core/okf/facts.ts";
  import { isCovered } from "../../core/view/checkpoints.ts";
  import type { PageEvent } from "../../core/view/history.ts";
  import { router } from "../shell/router.svelte.ts";
  import { pageUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import Empty from "../ui/Empty.svelte";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Version from "./Version.svelte";
  import { versionsOf } from "../../core/view/sittings.ts";

  const vault = useVault();
  let limit = $state(500);

  const found = live(async () => {
    const id = router.query("page") ?? "";
    if (!isPageId(id)) return {};
    const { pages } = vault.api;
    const [page, events, checkpoints] = await Promise.all([
      pages.get(id),
      pages.history(id, { limit }),
      pages.checkpoints(),
    ]);
    const between = (later: PageEvent | undefined, earlier: PageEvent) =>
      checkpoints.filter(
        (each) => isCovered(each, earlier.by.op) && !(later && isCovered(each, later.by.op)),
      );
    const all = versionsOf(events, (later, earlier) => between(later, earlier).length > 0);
    const versions = all.map((version, index) => ({
      ...version,
      checkpoints: between(all[index - 1]?.events.at(-1), version.events[0]).map(({ name }) => name),
    }));
    const more = events.length === limit;
    // The oldest of a part may be cut short, and has nothing to be compared with.
    return { page, more, versions: more && versions.length > 1 ? versions.slice(0, -1) : versions };
  });
  const { page, versions = [], more } = $derived(found.value ?? {});
</script>

<Screen title="History" summary={page && titleOf(page)}>
  {#snippet actions()}
    {#if page && !page.deleted}<a class="button" href={pageUrl(vault.id, page.path)}>Open the page</a>{/if}
  {/snippet}
  {#if found.error}<p class="notice bad" role="alert">{found.error}</p>{/if}
  {#if versions.length > 0}
    <ol class="list" aria-label="Versions">
      {#each versions as { checkpoints, ...version }, index (version.events.at(-1)?.by.op)}
        <li><Version {version} {page} {checkpoints} latest={index === 0} /></li>
      {/each}
    </ol>
    {#if more}<div><button class="button" onclick={() => (limit *= 4)}>Show older versions</button></div>{/if}
  {:else if found.value}
    <Empty icon={History} title="No such page">Open a page, and choose History from its menu.</Empty>
  {/if}
</Screen>
