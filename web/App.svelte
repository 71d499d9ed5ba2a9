<script lang="ts">
  import { runShortcut } from "./shell/commands.svelte.ts";
  import { sidebarHidden, theme } from "./shell/preferences.ts";
  import { followHistory, followLink, rememberScroll, router } from "./shell/router.svelte.ts";
  import { applyAppearance } from "./shell/saved.ts";
  import VaultScreen from "./shell/VaultScreen.svelte";
  import Lazy from "./ui/Lazy.svelte";
  import Toasts from "./ui/Toasts.svelte";

  const invited = $derived(/[#&](invite|key)=/.test(router.visit.url.hash));
  const vault = $derived(router.route.kind === "start" ? undefined : router.route.vault);

  $effect.pre(() => applyAppearance(theme.value, sidebarHidden.value));
</script>

<svelte:window
  onpopstate={followHistory}
  onpagehide={rememberScroll}
  onscrollend={rememberScroll}
  onkeydown={runShortcut}
  onclick={followLink}
/>

{#if invited}
  {#key router.visit}
    <Lazy load={() => import("./start/Joining.svelte")} props={{ link: router.visit.url.href }} />
  {/key}
{:else if vault}
  {#key vault}<VaultScreen id={vault} />{/key}
{:else}
  <Lazy load={() => import("./start/Start.svelte")} props={{}} />
{/if}
<Toasts />
