<script lang="ts">
  import { LayoutTemplate } from "lucide";
  import Dialog from "../ui/Dialog.svelte";
  import Empty from "../ui/Empty.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";

  const { choose, onclose }: { choose: (path: string) => unknown; onclose: () => void } = $props();
  const vault = useVault();
  const templates = live(() => vault.api.templates.listTemplates());

  function pick(path: string) {
    const run = choose;
    onclose();
    void attempt(() => run(path));
  }
</script>

{#if templates.value ?? templates.error}
  <Dialog title="Templates" {onclose}>
    {#if templates.value?.length}
      <div>
        {#each templates.value as { path, name } (path)}
          <button class="button quiet" onclick={() => pick(path)}>
            <span class="grow truncate">{name}</span>
          </button>
        {/each}
      </div>
    {:else}
      <Empty icon={LayoutTemplate} title="No templates yet">
        {templates.error ??
          "Any page in a folder named templates is one. {{title}}, {{date}} and {{time}} are filled in."}
      </Empty>
    {/if}
  </Dialog>
{/if}

<style>
  button {
    width: 100%;
  }
</style>
