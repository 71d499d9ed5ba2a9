<script lang="ts">
  import type { IconNode } from "lucide";

  const { of, size = 16 }: { of: IconNode; size?: number } = $props();
</script>

<svg width={size} height={size} viewBox="0 0 24 24" aria-hidden="true">
  {#each of as [shape, attributes] (attributes)}
    <svelte:element this={shape} {...attributes} />
  {/each}
</svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.8;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
</style>
