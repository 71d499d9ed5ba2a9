<script lang="ts">
  import { headingsOf } from "../../core/okf/headings.ts";
  import { ID_PREFIX } from "../markdown/sanitise.ts";

  const { body, title }: { body: string; title: string } = $props();
  const MOST_HEADINGS = 200;
  /** A heading above this line has been reached. */
  const READING_LINE = 120;

  const all = $derived(headingsOf(body).filter(({ level, text }) => level <= 3 && text));
  const titled = $derived(all[0]?.level === 1 && all[0].text.toLowerCase() === title.toLowerCase());
  const headings = $derived(all.slice(titled ? 1 : 0, MOST_HEADINGS));
  const top = $derived(headings[0]?.level ?? 1);
  let current = $state<string>();

  function onscroll() {
    const reached = (anchor: string) =>
      (document.getElementById(ID_PREFIX + anchor)?.getBoundingClientRect().top ?? Infinity) < READING_LINE;
    const ahead = headings.findIndex(({ anchor }) => !reached(anchor));
    current = (ahead < 0 ? headings.at(-1) : headings[ahead - 1])?.anchor;
  }
</script>

<svelte:window {onscroll} />

{#if headings.length > 1}
  <nav aria-label="Outline" class="small">
    <h2 class="caption">On this page</h2>
    {#each headings as { anchor, text, level } (anchor)}
      <a
        class="truncate"
        href="#{encodeURIComponent(anchor)}"
        aria-current={anchor === current ? "location" : undefined}
        style:padding-left="{0.75 * Math.max(1, level - top + 1)}rem"
      >
        {text}
      </a>
    {/each}
  </nav>
{/if}

<style>
  h2 {
    margin-bottom: 0.5rem;
  }

  a {
    display: block;
    border-left: 1px solid var(--line);
    color: var(--muted);
    line-height: 1.625rem;
    text-decoration: none;
  }

  a:hover {
    color: var(--text);
  }

  a[aria-current] {
    border-color: var(--accent);
    color: var(--accent);
  }
</style>
