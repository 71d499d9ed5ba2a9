<!-- @component A modal, open for as long as it is mounted. Give the control that should take focus `autofocus`. -->
<script lang="ts">
  import { X } from "lucide";
  import type { Snippet } from "svelte";
  import IconButton from "./IconButton.svelte";

  interface Props {
    title: string;
    onclose: () => void;
    wide?: boolean;
    /** No heading and no padding. */
    bare?: boolean;
    children: Snippet;
  }

  const { title, onclose, wide = false, bare = false, children }: Props = $props();
  const opener = document.activeElement;

  function modal(dialog: HTMLDialogElement) {
    dialog.showModal();
    // A dialog that is removed, rather than closed, does not give the focus back by itself.
    return () => {
      queueMicrotask(() => {
        if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
      });
    };
  }
</script>

<dialog
  class={{ wide }}
  aria-label={title}
  {@attach modal}
  oncancel={(event) => {
    if (event.target === event.currentTarget) onclose();
  }}
  onpointerdown={(event) => {
    if (event.target === event.currentTarget) onclose();
  }}
>
  {#if bare}
    {@render children()}
  {:else}
    <div class="content stack">
      <h2>{title}</h2>
      {@render children()}
      <span class="close"><IconButton icon={X} label="Close" onclick={onclose} /></span>
    </div>
  {/if}
</dialog>

<style>
  dialog {
    width: 28rem;
    max-width: calc(100vw - 1rem);
    max-height: 80dvh;
    margin-top: 12dvh;
    padding: 0;
    border: 0;
    border-radius: var(--radius-large);
    background: var(--raised);
    color: var(--text);
    box-shadow: var(--shadow);
    overscroll-behavior: contain;
  }

  dialog::backdrop {
    background: #0b0d1466;
  }

  .wide {
    width: 40rem;
  }

  .content {
    padding: 1.25rem;
  }

  h2 {
    padding-right: 2rem;
    overflow-wrap: anywhere;
  }

  .close {
    position: absolute;
    top: 0.875rem;
    right: 0.75rem;
  }

  @media (max-width: 760px) {
    dialog {
      max-height: calc(100dvh - 1rem);
      margin-top: 0.5rem;
    }
  }
</style>
