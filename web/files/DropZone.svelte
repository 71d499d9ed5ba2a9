<!-- @component Takes files that are dropped anywhere on the window, unless what is under them takes them first. -->
<script lang="ts">
  import { attempt } from "../ui/toasts.svelte.ts";
  import { type Brought, dropped } from "./brought.ts";

  const { label, onbring }: { label: string; onbring: (brought: Brought) => unknown } = $props();
  let over = $state(false);
  let fromHere = false;

  function filesOf(event: DragEvent): DataTransfer | undefined {
    const editing = event
      .composedPath()
      .some((node) => node instanceof HTMLElement && node.isContentEditable);
    if (editing || fromHere || event.defaultPrevented || !event.dataTransfer?.types.includes("Files"))
      return undefined;
    event.preventDefault();
    return event.dataTransfer;
  }

  function ondrop(event: DragEvent) {
    over = false;
    const files = filesOf(event);
    if (files) void attempt(async () => onbring(await dropped(files)));
  }
</script>

<svelte:window
  ondragstart={() => (fromHere = true)}
  ondragend={() => (fromHere = false)}
  ondragover={(event: DragEvent) => (over = filesOf(event) !== undefined)}
  ondragleave={({ relatedTarget }) => (over &&= relatedTarget !== null)}
  {ondrop}
/>

{#if over}<div><p class="notice accent">{label}</p></div>{/if}

<style>
  div {
    position: fixed;
    inset: 0.5rem;
    z-index: 40;
    display: grid;
    padding: 2rem;
    border: 2px dashed var(--accent);
    border-radius: var(--radius-large);
    pointer-events: none;
    place-items: end center;
  }
</style>
