<script lang="ts">
  import { Check, ChevronsDownUp, ChevronsUpDown, Library, Lock, Plus, Search, SquarePen } from "lucide";
  import { device } from "../../worker/client.ts";
  import Tree from "../files/Tree.svelte";
  import Icon from "../ui/Icon.svelte";
  import IconButton from "../ui/IconButton.svelte";
  import { openMenu } from "../ui/menu.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { keyLabel } from "./keys.ts";
  import { type Place, PLACES } from "./places.ts";
  import { navigate, router } from "./router.svelte.ts";
  import { pageUrl, screenUrl } from "./routes.ts";
  import { newPageHere, transferCommands } from "./vault-commands.ts";

  const { onsearch }: { onsearch: () => void } = $props();
  const vault = useVault();
  const { openFolders } = vault.preferences;
  const vaults = live(() => device.list());
  const waiting = live(async () => (await vault.api.pages.flags()).length);
  const current = ({ screen }: Place) =>
    router.route.kind === "screen" && router.route.screen === screen ? "page" : undefined;

  const switcher = (event: MouseEvent) =>
    openMenu(event, [
      ...(vaults.value ?? []).map(({ id, name, encrypted }) => ({
        title: name,
        icon: id === vault.id ? Check : encrypted ? Lock : Library,
        run: () => navigate(pageUrl(id)),
      })),
      { title: "Add a vault", icon: Plus, run: () => navigate("/") },
      ...transferCommands(vault).map((command, at) => ({ ...command, divided: at === 0 })),
    ]);
</script>

<nav aria-label="Vault">
  <div class="head row">
    <button class="item row name" aria-haspopup="menu" title="Vaults, import and export" onclick={switcher}>
      <span class="truncate">{vault.about?.name}</span><Icon of={ChevronsUpDown} size={14} />
    </button>
    {#if vault.canWrite}<IconButton icon={SquarePen} label="New page" onclick={newPageHere} />{/if}
  </div>
  <div class="places">
    <button class="item row" onclick={onsearch}>
      <Icon of={Search} /><span class="grow">Search</span><kbd aria-hidden="true">{keyLabel("Mod-k")}</kbd>
    </button>
    {#each PLACES.daily as place (place)}
      <a class="item row" href={screenUrl(vault.id, place.screen)} aria-current={current(place)}>
        <Icon of={place.icon} /><span class="grow">{place.title}</span>
        {#if place.screen === "inbox" && waiting.value}<span class="chip accent">{waiting.value}</span>{/if}
      </a>
    {/each}
  </div>
  <div class="section caption row">
    <h2 class="caption grow">Pages</h2>
    {#if vault.indexing}<span>
        Indexing {Math.floor((100 * vault.indexing.done) / vault.indexing.total)}%
      </span>{/if}
    {#if openFolders.value.length > 0}
      <button
        aria-label="Close all folders"
        title="Close all folders"
        onclick={() => (openFolders.value = [])}
      >
        <Icon of={ChevronsDownUp} size={14} />
      </button>
    {/if}
  </div>
  <Tree />
  <div class="foot row">
    {#each PLACES.occasional as place (place)}
      <a
        class="button icon"
        href={screenUrl(vault.id, place.screen)}
        aria-label={place.title}
        title={place.title}
        aria-current={current(place)}
      >
        <Icon of={place.icon} />
      </a>
    {/each}
  </div>
</nav>

<style>
  nav {
    display: grid;
    grid-template: auto auto auto minmax(6rem, 1fr) auto / minmax(0, 1fr);
    height: 100%;
    overflow-y: auto;
  }

  .head {
    justify-content: space-between;
    height: var(--bar);
  }

  .head,
  .places {
    padding: 0 0.5rem;
  }

  .item {
    width: 100%;
    height: calc(var(--control) - 2px);
    padding: 0 0.5rem;
    border-radius: var(--radius);
    color: var(--soft);
    text-decoration: none;
  }

  .item:hover,
  nav [aria-current] {
    background: var(--hover);
    color: var(--text);
  }

  nav :is(.item, .icon) > :global(svg) {
    color: var(--muted);
  }

  .name {
    width: auto;
    color: var(--text);
    font-weight: 600;
    gap: 0.3rem;
  }

  .section {
    height: 1.5rem;
    margin: 1rem 0.75rem 0.125rem 1rem;
    font-weight: 400;
  }

  .section > button {
    display: flex;
    padding: 5px;
    border-radius: var(--radius);
  }

  .section > button:hover {
    background: var(--hover);
  }

  .foot {
    justify-content: space-between;
    padding: 0.375rem 0.5rem;
    border-top: 1px solid var(--line);
  }

  @media (hover: none) {
    kbd {
      display: none;
    }
  }
</style>
