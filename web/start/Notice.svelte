<!-- @component The frame of the screens that come before a vault is open. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, problem, children }: { title: string; problem?: string; children?: Snippet } = $props();
</script>

<svelte:head><title>{title}</title></svelte:head>

<main class="stack">
  <img src="/icon.svg" alt="" width="44" height="44" />
  <h1>{title}</h1>
  {#if problem}<p class="notice bad" role="alert">{problem}</p>{/if}
  {@render children?.()}
</main>

<style>
  main {
    max-width: 32rem;
    margin: 0 auto;
    padding: min(14dvh, 7rem) 1.25rem 3rem;
    font-size: 0.9375rem;
  }

  h1 {
    font-size: 1.625rem;
  }
</style>
