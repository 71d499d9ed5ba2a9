<script lang="ts">
  import { ArrowLeft, PanelLeft, Search } from "lucide";
  import IconButton from "../ui/IconButton.svelte";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { phone } from "./preferences.ts";
  import { router } from "./router.svelte.ts";
  import { pageUrl } from "./routes.ts";
  import SyncIndicator from "./SyncIndicator.svelte";
  import { toolbars } from "./toolbar.svelte.ts";

  interface Props {
    onsidebar: () => void;
    onsearch: () => void;
  }

  const { onsidebar, onsearch }: Props = $props();
  const vault = useVault();
  const parts = $derived(router.route.kind === "page" ? router.route.name.split("/").filter(Boolean) : []);
</script>

<header class="bar row">
  <IconButton icon={PanelLeft} label="Sidebar" onclick={onsidebar} />
  {#if phone.current}
    <IconButton icon={ArrowLeft} label="Back" disabled={!router.canGoBack} onclick={() => history.back()} />
    <IconButton icon={Search} label="Search" onclick={onsearch} />
    <span class="grow"></span>
  {:else}
    <nav class="row grow" aria-label="Path">
      {#if vault.about}<a class="truncate" href={pageUrl(vault.id)}>{vault.about.name}</a>{/if}
      {#each parts as part, index (index)}
        <span class="slash" aria-hidden="true">/</span>
        {#if index < parts.length - 1}
          <a class="truncate" href={pageUrl(vault.id, `${parts.slice(0, index + 1).join("/")}/`)}>{part}</a>
        {:else}
          <span class="truncate">{part}</span>
        {/if}
      {/each}
    </nav>
  {/if}
  <SyncIndicator />
  {#each toolbars as buttons (buttons)}{@render buttons()}{/each}
</header>

<style>
  header {
    position: sticky;
    top: 0;
    z-index: 10;
    padding: 0 0.625rem;
    background: var(--page);
    gap: 0.25rem;
  }

  nav {
    padding-left: 0.25rem;
    color: var(--soft);
  }

  a {
    color: var(--muted);
    text-decoration: none;
  }

  a:hover {
    color: var(--text);
  }

  .slash {
    color: var(--line-strong);
  }

  @media (max-width: 760px) {
    header {
      padding: 0 0.375rem;
      box-shadow: 0 1px var(--line);
      gap: 0;
    }
  }

  @media print {
    header {
      display: none;
    }
  }
</style>
