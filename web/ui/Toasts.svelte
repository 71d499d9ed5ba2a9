<script lang="ts">
  import { X } from "lucide";
  import IconButton from "./IconButton.svelte";
  import { attempt, toasts } from "./toasts.svelte.ts";
</script>

<div class="toasts" aria-live="polite">
  {#each toasts.shown as toast (toast)}
    <div class={["toast row", { problem: toast.problem }]} role={toast.problem ? "alert" : undefined}>
      <span class="grow">{toast.text}</span>
      {#if toast.action}
        {const { title, run } = $derived(toast.action)}
        <button class="button" onclick={() => attempt(run).then(() => toasts.dismiss(toast))}>{title}</button>
      {/if}
      <IconButton icon={X} label="Dismiss" onclick={() => toasts.dismiss(toast)} />
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    right: 1rem;
    bottom: 1rem;
    z-index: 30;
    display: grid;
    gap: 0.5rem;
    width: min(24rem, 100vw - 2rem);
  }

  .toast {
    padding: 0.5rem 0.5rem 0.5rem 1rem;
    border-radius: 10px;
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }

  .problem {
    color: var(--bad);
  }
</style>
