<script lang="ts">
  import Form from "../ui/Form.svelte";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { type Brought, describe } from "./brought.ts";
  import FolderField from "./FolderField.svelte";
  import { announceImport } from "./transfer.ts";

  const { brought, onclose }: { brought: Brought; onclose: () => void } = $props();
  const vault = useVault();
  let folder = $state("");
  let progress = $state<number>();

  async function run() {
    const onProgress = (done: number, total: number) => void (progress = done / total);
    announceImport(await vault.api.transfer.importUpload(brought.upload, folder.trim(), onProgress));
  }
</script>

<Form title="Import {describe(brought)}" action="Import" {progress} {run} {onclose}>
  <FolderField bind:value={folder} />
  <p class="muted small">
    No page is replaced: where a name is taken, both are kept for you to settle in the inbox.
  </p>
</Form>
