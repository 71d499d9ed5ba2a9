<!-- @component Shows the open dialog or menu, with the context of wherever this is placed. -->
<script lang="ts">
  import { dialog } from "../ui/dialogs.svelte.ts";

  $effect(() => () => dialog.close(dialog.shown));
</script>

{#each dialog.shown ? [dialog.shown] : [] as shown (shown)}
  <shown.component {...shown.props} onclose={() => dialog.close(shown)} />
{/each}
