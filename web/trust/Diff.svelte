<!-- @component How two texts differ: in one column, or side by side if the `sides` are named. -->
<script lang="ts">
  import type { Span } from "../../core/text/words.ts";
  import { attempt } from "../ui/toasts.svelte.ts";
  import type { Side } from "./cases.ts";
  import { excerptsOf } from "./excerpts.ts";

  interface Props {
    before: string;
    after: string;
    sides?: readonly Omit<Side, "text">[];
  }

  const { before, after, sides }: Props = $props();
  let budget = $state(8000);
  const { excerpts, cut } = $derived(excerptsOf(before, after, budget));
</script>

{#snippet column(without?: Span["kind"])}
  {#each excerpts as spans (spans)}
    <p class="text">
      {#each spans.filter(({ kind }) => kind !== without) as span (span)}
        <svelte:element
          this={span.kind === "same" ? "span" : without ? "mark" : span.kind === "added" ? "ins" : "del"}
        >
          {span.text}
        </svelte:element>
      {/each}
    </p>
  {:else}
    <p class="text muted">The text is the same.</p>
  {/each}
{/snippet}

{#if sides}
  <div class="sides">
    {#each sides as { title, choice }, index (index)}
      <div class="pane" role="group" aria-label={title}>
        <div class="head row">
          <span class="grow caption">{title}</span>
          {#if choice}<button class="button" onclick={() => attempt(choice.run)}>{choice.title}</button>{/if}
        </div>
        {@render column(index === 0 ? "added" : "removed")}
      </div>
    {/each}
  </div>
{:else}
  <div class="pane">{@render column()}</div>
{/if}
{#if cut}<div>
    <button class="button quiet" onclick={() => (budget *= 5)}>Show more of the change</button>
  </div>{/if}

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr));
    gap: 0.75rem;
  }

  .pane {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .head {
    min-height: calc(var(--control) + 0.75rem);
    padding: 0.375rem 0.375rem 0.375rem 0.75rem;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }

  .text {
    padding: 0.625rem 0.75rem;
    line-height: 1.6;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .text + .text {
    border-top: 1px dashed var(--line-strong);
  }

  .text :global(ins) {
    background: var(--good-wash);
    color: var(--good);
    text-decoration: underline color-mix(in srgb, currentColor 30%, transparent);
    text-underline-offset: 0.2em;
  }

  .text :global(del + ins) {
    margin-left: 0.2em;
  }

  .text :global(del) {
    background: var(--bad-wash);
    color: var(--bad);
  }
</style>
