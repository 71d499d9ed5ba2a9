<script lang="ts">
  import Lazy from "../ui/Lazy.svelte";
  import type { ScreenName } from "./routes.ts";
  import { SCREENS } from "./screens.ts";

  const { screen }: { screen: ScreenName } = $props();
  const load = $derived(SCREENS[screen]);
</script>

{#key load}
  <Lazy {load} props={{}} />
{/key}
