<!-- @component All that an open vault does besides showing a screen. It starts after the first paint. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { recoverTyping } from "../editor/recover.ts";
  import DropZone from "../files/DropZone.svelte";
  import { importInto } from "../files/transfer.ts";
  import LinkPreview from "../read/LinkPreview.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { provideCommands } from "./commands.svelte.ts";
  import { keepAppOffline } from "./offline.ts";
  import { lastVault } from "./preferences.ts";
  import { vaultCommands } from "./vault-commands.ts";

  const vault = useVault();

  provideCommands(() => vaultCommands(vault));

  onMount(() => {
    lastVault.value = vault.id;
    keepAppOffline();
    void attempt(() => recoverTyping(vault.id, vault.api));
    // Loaded ahead, so that no letter typed straight after the shortcut is lost.
    void import("../find/Palette.svelte");
    return vault.followCatalog();
  });
</script>

<LinkPreview />
{#if vault.canWrite}<DropZone label="Drop to import into this vault" onbring={importInto} />{/if}
