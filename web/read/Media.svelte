<!-- @component An attachment: shown if it is a picture, a sound or a film, and otherwise offered as a download. -->
<script lang="ts">
  import { Download } from "lucide";
  import { untrack } from "svelte";
  import { fileNameOf } from "../../core/okf/paths.ts";
  import type { Attachment } from "../../core/vault/page.ts";
  import { download } from "../ui/download.ts";
  import Icon from "../ui/Icon.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { mediaKindOf, safeUrlOf } from "./media.ts";

  const {
    path,
    attachment,
    alt,
    width,
  }: { path: string; attachment: Attachment; alt: string; width?: number } = $props();
  const vault = useVault();
  const kind = $derived(mediaKindOf(path));
  const blob = $derived(attachment.blob);
  const syncState = $derived(vault.status?.state);
  let src = $state<string>();
  let absent = $state(false);
  let attempts = $state(0);

  const read = () =>
    vault.api.file(
      untrack(() => attachment),
      path,
    );

  $effect(() => {
    void [blob, attempts];
    if (!kind) return;
    const url = read().then(safeUrlOf);
    url.then(
      (ready) => ([src, absent] = [ready, false]),
      () => (absent = true),
    );
    return () => void url.then((old) => URL.revokeObjectURL(old), Boolean);
  });

  $effect(() => {
    if (syncState === "synced") untrack(() => absent && attempts++);
  });
</script>

{#if absent}
  <span class="chip warn">{fileNameOf(path)} has not reached this device yet</span>
{:else if !kind}
  <button class="chip" onclick={() => attempt(async () => download(fileNameOf(path), await read()))}>
    <Icon of={Download} size={14} />{fileNameOf(path)}
  </button>
{:else if src && kind === "image"}
  <img {src} {alt} {width} />
{:else if src}
  <svelte:element this={kind} {src} {width} controls aria-label={alt} />
{/if}
