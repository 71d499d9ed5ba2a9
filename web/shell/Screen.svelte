<!-- @component The frame of every screen but a page: its heading, its actions and its column. -->
<script lang="ts">
  import { onMount, type Snippet } from "svelte";
  import { arrive } from "./scroll.ts";
  import { router } from "./router.svelte.ts";

  interface Props {
    title: string;
    /** One line under the heading. */
    summary?: string;
    /** Takes the whole width, not the reading column. */
    wide?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  const { title, summary, wide = false, actions, children }: Props = $props();

  onMount(() => arrive(router.visit));
</script>

<svelte:head><title>{title}</title></svelte:head>

<div class={["screen", { wide }]}>
  <header class="row wrap">
    <div class="heading">
      <h1>{title}</h1>
      {#if summary}<p class="muted">{summary}</p>{/if}
    </div>
    {#if actions}<div class="row wrap">{@render actions()}</div>{/if}
  </header>
  {@render children()}
</div>

<style>
  .screen {
    max-width: calc(var(--column) + 2 * var(--gutter));
    margin: 0 auto;
    padding: 1.5rem var(--gutter) 4rem;
  }

  .wide {
    max-width: none;
    padding-bottom: 1rem;
  }

  header {
    margin-bottom: 1.25rem;
  }

  .heading {
    flex: 1 1 14rem;
    min-width: 0;
  }

  h1 {
    font-size: 1.625rem;
  }

  p {
    margin-top: 0.3rem;
  }
</style>
