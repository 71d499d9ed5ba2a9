<!-- @component The frame around an open vault. Only what the first page needs is loaded with it. -->
<script lang="ts">
  import { Search } from "lucide";
  import { MediaQuery } from "svelte/reactivity";
  import PageScreen from "../read/PageScreen.svelte";
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import Lazy from "../ui/Lazy.svelte";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { provideCommands } from "./commands.svelte.ts";
  import { sidebarHidden } from "./preferences.ts";
  import { router } from "./router.svelte.ts";
  import TopBar from "./TopBar.svelte";

  const vault = useVault();
  const phone = new MediaQuery("max-width: 760px");
  const route = $derived(router.route);
  const docked = $derived(!phone.current && !sidebarHidden.value);

  const onsearch = () => openDialog(import("../find/Palette.svelte"), {});

  function onsidebar() {
    if (phone.current) void openDialog(import("./Drawer.svelte"), {});
    else sidebarHidden.value = !sidebarHidden.value;
  }

  provideCommands(() => [
    { title: "Search", keys: "Mod-k", icon: Search, run: onsearch },
    { title: "Show or hide the sidebar", keys: "Mod-\\", run: onsidebar },
  ]);

  $effect(() => {
    if (route.kind === "screen") vault.painted = true;
  });
</script>

<button class="button skip" onclick={() => document.querySelector("main")?.focus()}>
  Skip to the content
</button>

{#if docked}
  <div class="sidebar">
    {#if vault.painted}<Lazy load={() => import("./Sidebar.svelte")} props={{}} />{/if}
  </div>
{/if}

<div class={{ docked }}>
  <TopBar phone={phone.current} {onsidebar} {onsearch} />
  <main tabindex="-1">
    {#if route.kind === "page"}
      <PageScreen name={route.name} />
    {:else if route.kind === "screen"}
      <Lazy load={() => import("./NamedScreen.svelte")} props={{ screen: route.screen }} />
    {/if}
  </main>
</div>

{#if vault.painted}<Lazy load={() => import("./Background.svelte")} props={{}} />{/if}

<style>
  .sidebar {
    position: fixed;
    inset: 0 auto 0 0;
    width: 260px;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }

  .docked {
    margin-left: 260px;
  }

  main {
    container-type: inline-size;
  }

  .skip {
    position: fixed;
    top: -4rem;
    left: 0.5rem;
    z-index: 20;
  }

  .skip:focus {
    top: 0.5rem;
  }

  @media print {
    .sidebar {
      display: none;
    }

    .docked {
      margin: 0;
    }
  }
</style>
