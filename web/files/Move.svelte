<script lang="ts">
  import { fileNameOf, folderOf, joinPath, withoutMarkdownExtension } from "../../core/okf/paths.ts";
  import Form from "../ui/Form.svelte";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { type Movable, move } from "./intents.ts";
  import FolderField from "./FolderField.svelte";

  const { entry, onclose }: { entry: Movable; onclose: () => void } = $props();
  const vault = useVault();
  let name = $derived(withoutMarkdownExtension(fileNameOf(entry.path)));
  let folder = $derived(folderOf(entry.path));

  const run = () => move(vault, entry, joinPath(folder.trim().replace(/\/$/, ""), name.trim()));
</script>

<Form title="Rename or move" action="Rename" {run} {onclose}>
  <label class="field">
    Name
    <input
      class="input"
      required
      autocomplete="off"
      bind:value={name}
      onfocus={(event) => event.currentTarget.select()}
    />
  </label>
  <FolderField bind:value={folder} />
  <p class="muted small">Links to it are updated in the same change.</p>
</Form>
