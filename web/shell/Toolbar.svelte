<!-- @component Puts a screen's buttons at the end of the top bar, for as long as it is mounted. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { toolbars } from "./toolbar.svelte.ts";

  const { children }: { children: Snippet } = $props();

  $effect(() => {
    const buttons = children;
    toolbars.add(buttons);
    return () => toolbars.delete(buttons);
  });
</script>
