<!-- @component A line of a list that opens to show more. What it shows is mounted only while it is open. -->
<script lang="ts">
  import { ChevronDown, ChevronRight } from "lucide";
  import type { Snippet } from "svelte";
  import Icon from "../ui/Icon.svelte";

  interface Props {
    open?: boolean;
    summary: Snippet;
    /** At the end of the line. */
    aside: string;
    children: Snippet;
  }

  let { open = $bindable(false), summary, aside, children }: Props = $props();
</script>

<button class="row" aria-expanded={open} onclick={() => (open = !open)}>
  <Icon of={open ? ChevronDown : ChevronRight} />
  <span class="grow">{@render summary()}</span>
  <span class="aside muted small">{aside}</span>
</button>
{#if open}<div class="stack">{@render children()}</div>{/if}

<style>
  button {
    width: 100%;
    min-height: var(--control);
    overflow-wrap: anywhere;
  }

  button :global(strong) {
    font-weight: 600;
  }

  .aside {
    flex: none;
    max-width: 45%;
    text-align: end;
  }

  .stack {
    margin: 0.375rem 0 0.375rem 1.5rem;
  }

  @media (max-width: 760px) {
    .stack {
      margin-left: 0;
    }
  }
</style>
