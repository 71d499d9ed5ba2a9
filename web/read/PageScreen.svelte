<!-- @component Whatever a URL in a vault names: a page, an attachment, a folder, or nothing yet. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { arrive } from "../shell/scroll.ts";
  import { navigate, router } from "../shell/router.svelte.ts";
  import { pageUrl } from "../shell/routes.ts";
  import Lazy from "../ui/Lazy.svelte";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import type { Page } from "../../core/vault/page.ts";
  import { isFolderName, lookUp } from "./look-up.ts";
  import PageView from "./PageView.svelte";

  const { name }: { name: string } = $props();
  const vault = useVault();

  const found = live(async (): Promise<{ name: string; page?: Page }> => {
    const [asked, last] = [name, untrack(() => found.value)];
    return {
      name: asked,
      page: await lookUp(vault.api, asked, last?.name === asked ? last.page?.id : undefined),
    };
  });
  const current = $derived(found.value?.name === name);
  /** The last page stays while the next one loads, but not in the place of one that failed to. */
  const shown = $derived(current || !found.error ? found.value : undefined);
  const page = $derived(shown?.page);

  $effect(() => (current ? arrive(router.visit) : undefined));

  $effect(() => {
    if (!current || !page || isFolderName(name)) return;
    const url = pageUrl(vault.id, page.path);
    if (url !== pageUrl(vault.id, `${name}.md`) || router.query("wikilink"))
      navigate(url + location.hash, { replace: true, stay: true });
  });
</script>

{#if found.error}<p class="notice bad" role="alert">{found.error}</p>{/if}
{#if page}
  {#each [page] as each (each.id)}<PageView page={each} />{/each}
{:else if shown}
  <Lazy load={() => import("./NoPage.svelte")} props={{ name: shown.name }} />
{/if}

<style>
  p {
    margin: 1rem var(--gutter);
  }
</style>
