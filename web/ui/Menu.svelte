<script lang="ts">
  import { keyLabel } from "../shell/keys.ts";
  import Icon from "./Icon.svelte";
  import type { MenuItem } from "./menu.ts";
  import { placeNear } from "./place.ts";
  import { attempt } from "./toasts.svelte.ts";

  interface Props {
    anchor: DOMRect;
    items: readonly MenuItem[];
    onclose: () => void;
  }

  const { anchor, items, onclose }: Props = $props();
  const buttons: HTMLButtonElement[] = $state([]);
  let menu: HTMLDialogElement;

  function close() {
    menu.close();
    onclose();
  }

  function onkeydown(event: KeyboardEvent) {
    const at = buttons.findIndex((button) => button === event.target);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    buttons.at(to % buttons.length)?.focus();
  }
</script>

<dialog
  bind:this={menu}
  aria-label="Menu"
  oncancel={close}
  onclick={({ target }) => target === menu && close()}
  {@attach (element: HTMLDialogElement) => {
    element.showModal();
    placeNear(element, anchor);
  }}
>
  <div role="menu" tabindex="-1" {onkeydown}>
    {#each items as item, index (item)}
      {#if item.divided}<hr />{/if}
      <button
        bind:this={buttons[index]}
        role="menuitem"
        class={["row", { danger: item.danger }]}
        onclick={() => {
          const { run } = item;
          close();
          void attempt(run);
        }}
      >
        {#if item.icon}<Icon of={item.icon} />{/if}
        <span class="grow truncate">{item.title}</span>
        {#if item.keys}<kbd aria-hidden="true">{keyLabel(item.keys)}</kbd>{/if}
      </button>
    {/each}
  </div>
</dialog>

<style>
  dialog {
    min-width: 14rem;
    max-width: min(22rem, 100vw - 1rem);
    margin: 0;
    padding: 0;
    border: 0;
    border-radius: 10px;
    background: var(--raised);
    color: var(--text);
    box-shadow: var(--shadow);
  }

  dialog::backdrop {
    background: none;
  }

  div {
    padding: 0.3rem;
  }

  button {
    width: 100%;
    height: var(--control);
    padding: 0 0.6rem;
    border-radius: var(--radius);
    gap: 0.6rem;
  }

  button:hover {
    background: var(--hover);
  }

  button:not(.danger) > :global(svg) {
    color: var(--muted);
  }

  .danger {
    color: var(--bad);
  }

  hr {
    margin: 0.3rem -0.3rem;
    border: 0;
    border-top: 1px solid var(--line);
  }
</style>
