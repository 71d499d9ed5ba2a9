<!-- @component The frame around an open vault, and all that goes on in it besides showing a screen. -->
<script lang="ts">
  import { PanelLeft, Search } from "lucide";
  import { onMount, untrack } from "svelte";
  import { recoverTyping } from "../editor/recover.ts";
  import DropZone from "../files/DropZone.svelte";
  import { importInto } from "../files/actions.ts";
  import Palette from "../find/Palette.svelte";
  import { releaseSearch } from "../find/type-ahead.ts";
  import LinkPreview from "../read/LinkPreview.svelte";
  import PageScreen from "../read/PageScreen.svelte";
  import { greetGuest } from "../start/own-name.ts";
  import { openDialog, showDialog } from "../ui/dialogs.svelte.ts";
  import Lazy from "../ui/Lazy.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { provideCommands } from "./commands.svelte.ts";
  import { keepAppOffline } from "./offline.ts";
  import { lastVault, phone, sidebarHidden } from "./preferences.ts";
  import { router } from "./router.svelte.ts";
  import { SCREENS } from "./screens.ts";
  import Sidebar from "./Sidebar.svelte";
  import TopBar from "./TopBar.svelte";
  import { vaultCommands } from "./vault-commands.ts";

  const vault = useVault();
  const route = $derived(router.route);
  const load = $derived(route.kind === "screen" ? SCREENS[route.screen] : undefined);
  const onsearch = () => showDialog(Palette, {});

  function onsidebar() {
    if (phone.current) void openDialog(import("./Drawer.svelte"), { onsearch });
    else sidebarHidden.value = !sidebarHidden.value;
  }

  provideCommands(() => [
    { title: "Search", keys: "Mod-k", icon: Search, run: onsearch },
    ...vaultCommands(vault),
    { title: "Show or hide the sidebar", keys: "Mod-\\", icon: PanelLeft, run: onsidebar },
  ]);

  onMount(() => {
    const typed = releaseSearch();
    if (typed !== undefined) showDialog(Palette, { typed });
    keepAppOffline();
  });

  // Until the vault has answered, it may turn out not to be here, or not to be whole.
  const ready = $derived(vault.about !== undefined);
  $effect(() => {
    if (!ready) return;
    if (untrack(() => lastVault.value) !== vault.id) untrack(() => greetGuest(vault));
    lastVault.value = vault.id;
    void attempt(() => recoverTyping(vault.id, vault.api));
    return vault.followCatalog();
  });
</script>

<button class="button skip" onclick={() => document.querySelector("main")?.focus()}>
  Skip to the content
</button>

<div class="frame">
  <div class="sidebar">
    {#if ready && !phone.current && !sidebarHidden.value}<Sidebar {onsearch} />{/if}
  </div>
  <TopBar {onsidebar} {onsearch} />
  <main tabindex="-1">
    {#if route.kind === "page"}
      <PageScreen name={route.name} />
    {:else if load}
      {#key load}<Lazy {load} props={{}} />{/key}
    {/if}
  </main>
</div>

<LinkPreview />
{#if vault.canWrite}<DropZone label="Drop to import into this vault" onbring={importInto} />{/if}

<style>
  .skip {
    position: fixed;
    top: -4rem;
    left: 0.5rem;
    z-index: 20;
  }

  .skip:focus {
    top: 0.5rem;
  }
</style>
