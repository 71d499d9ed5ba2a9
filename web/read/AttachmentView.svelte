<script lang="ts">
  import { fileNameOf } from "../../core/okf/paths.ts";
  import type { Attachment } from "../../core/vault/page.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Media from "./Media.svelte";
  import { mediaKindOf } from "./media.ts";

  const { path, attachment }: { path: string; attachment: Attachment } = $props();
  const vault = useVault();
  const LONGEST_TEXT = 100_000;

  const text = live(async () => {
    if (mediaKindOf(path) || attachment.size > LONGEST_TEXT) return undefined;
    const read = await (await vault.api.file(attachment, path)).text();
    return /[\0\uFFFD]/.test(read) ? undefined : read;
  });
</script>

<div class="prose">
  <p><Media {path} {attachment} alt={fileNameOf(path)} /></p>
  {#if text.value}<pre><code>{text.value}</code></pre>{/if}
</div>

<style>
  pre {
    white-space: pre-wrap;
  }
</style>
