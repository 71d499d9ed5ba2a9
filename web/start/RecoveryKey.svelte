<script lang="ts">
  import Dialog from "../ui/Dialog.svelte";
  import { download } from "../ui/download.ts";

  const { recoveryKey, ondone, onclose }: { recoveryKey: string; ondone?: () => void; onclose: () => void } =
    $props();

  function close() {
    ondone?.();
    onclose();
  }
</script>

<Dialog title="Keep this recovery key" onclose={close}>
  <p class="muted">
    If every device that holds this vault is lost, only this key can read the hub's copy. Keep it away from
    the hub, as in a password manager.
  </p>
  <p class="notice"><code>{recoveryKey}</code></p>
  <div class="row">
    <button
      class="button"
      onclick={() => download("okfhub recovery key.txt", new Blob([`${recoveryKey}\n`]))}
    >
      Download
    </button>
    <button class="button primary" onclick={close}>I have kept it</button>
  </div>
</Dialog>

<style>
  code {
    user-select: all;
  }
</style>
