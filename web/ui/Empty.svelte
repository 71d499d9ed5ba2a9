<!-- @component What a screen shows when it has nothing to list. -->
<script lang="ts">
  import type { IconNode } from "lucide";
  import type { Snippet } from "svelte";
  import Icon from "./Icon.svelte";

  const { icon, title, children }: { icon: IconNode; title: string; children?: Snippet } = $props();
</script>

<div class="empty">
  <span class="badge"><Icon of={icon} size={22} /></span>
  <h2>{title}</h2>
  {@render children?.()}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: 0.6rem;
    max-width: 26rem;
    margin: 4rem auto;
    color: var(--muted);
    text-align: center;
    overflow-wrap: anywhere;
  }

  .badge {
    display: flex;
    padding: 0.8rem;
    border-radius: 50%;
    background: var(--sunken);
  }

  h2 {
    color: var(--text);
  }
</style>
