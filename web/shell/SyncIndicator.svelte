<script lang="ts">
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { syncWords } from "./sync-words.ts";

  const vault = useVault();
  const words = $derived(vault.status && syncWords(vault.status));
</script>

<div role="status">
  {#if words}
    <button
      class={["button quiet small", words.tone]}
      title={words.detail}
      onclick={() => openDialog(import("./SyncDetails.svelte"), {})}
    >
      <span class="truncate">{words.label}</span>
    </button>
  {/if}
</div>

<style>
  div {
    display: flex;
    max-width: min(22rem, 34vw);
  }

  button {
    max-width: 100%;
    padding: 0 0.5rem;
    font-weight: 400;
  }

  button::before {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--tone, var(--line-strong));
    content: "";
  }

  button.bad {
    color: var(--bad);
  }
</style>
