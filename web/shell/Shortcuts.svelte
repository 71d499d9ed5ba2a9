<script lang="ts">
  import { formats } from "../editor/format.ts";
  import Dialog from "../ui/Dialog.svelte";
  import { commands } from "./commands.svelte.ts";
  import { keyLabel } from "./keys.ts";

  const { onclose }: { onclose: () => void } = $props();

  const groups = {
    Here: commands().flatMap(({ title, keys }) => (keys ? [[title, keys] as const] : [])),
    "In the folder tree": [
      ["Move, open and close folders", "↑ ↓ → ←"],
      ["Open", "Enter"],
      ["Rename or move", "F2"],
      ["Delete", "Delete"],
      ["All actions", "Shift-F10"],
    ],
    "In the editor": [
      ...Object.values(formats).map(({ label, key }) => [label, key] as const),
      ["Link to a page", "[["],
      ["Stop editing", "Esc"],
    ],
  } as const;
</script>

<Dialog title="Keyboard shortcuts" {onclose}>
  {#each Object.entries(groups) as [name, shortcuts] (name)}
    <h3 class="caption">{name}</h3>
    <dl>
      {#each shortcuts as [title, keys] (title)}
        <dt>{title}</dt>
        <dd><kbd>{keyLabel(keys)}</kbd></dd>
      {/each}
    </dl>
  {/each}
</Dialog>

<style>
  h3 {
    margin-bottom: -0.5rem;
  }

  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0.375rem;
  }

  dd {
    text-align: end;
  }
</style>
