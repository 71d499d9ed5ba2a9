<script lang="ts">
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";

  let { value = $bindable() }: { value: string } = $props();
  const vault = useVault();
  const list = $props.id();
  const folders = live(() => vault.api.tree.folderNames(value, 50));
</script>

<label class="field">
  Folder
  <input class="input" {list} autocomplete="off" placeholder="The top of the vault" bind:value />
</label>
<datalist id={list}>
  {#each folders.value ?? [] as folder (folder)}<option value={folder}></option>{/each}
</datalist>
