<script lang="ts">
  import Form from "../ui/Form.svelte";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { createPage } from "./intents.ts";
  import FolderField from "./FolderField.svelte";

  let { folder, onclose }: { folder: string; onclose: () => void } = $props();
  const vault = useVault();
  const list = $props.id();
  const types = live(() => vault.api.catalog.types());
  let title = $state("");
  let type = $state("");

  const run = () => createPage(vault, { folder, title: title.trim(), type: type.trim() || undefined });
</script>

<Form title="New page" action="Create" {run} {onclose}>
  <label class="field">Title <input class="input" required autocomplete="off" bind:value={title} /></label>
  <FolderField bind:value={folder} />
  <label class="field">
    Type <input class="input" {list} autocomplete="off" placeholder="Note" bind:value={type} />
  </label>
  <datalist id={list}>
    {#each types.value?.slice(0, 50) ?? [] as { name } (name)}<option value={name}></option>{/each}
  </datalist>
</Form>
