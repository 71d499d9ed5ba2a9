<!-- @component The sidebar on a phone. It closes when it has led somewhere. -->
<script lang="ts">
  import Dialog from "../ui/Dialog.svelte";
  import { router } from "./router.svelte.ts";
  import Sidebar from "./Sidebar.svelte";

  const { onsearch, onclose }: { onsearch: () => void; onclose: () => void } = $props();
  const opened = router.visit;

  $effect(() => {
    if (router.visit !== opened) onclose();
  });
</script>

<div>
  <Dialog title="Sidebar" bare {onclose}><Sidebar {onsearch} /></Dialog>
</div>

<style>
  div > :global(dialog[open]) {
    width: min(20rem, 85vw);
    height: 100dvh;
    max-height: none;
    margin: 0;
    border-radius: 0;
    background: var(--panel);
  }
</style>
