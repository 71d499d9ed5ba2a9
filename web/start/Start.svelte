<script lang="ts">
  import { FileArchive, FolderOpen, type IconNode, Link, Lock, Plus } from "lucide";
  import { device } from "../../worker/client.ts";
  import DropZone from "../files/DropZone.svelte";
  import { type Brought, pickFolder, pickZip } from "../files/brought.ts";
  import DialogHost from "../shell/DialogHost.svelte";
  import { keepAppOffline } from "../shell/offline.ts";
  import { router } from "../shell/router.svelte.ts";
  import { pageUrl } from "../shell/routes.ts";
  import { openDialog } from "../ui/dialogs.svelte.ts";
  import Icon from "../ui/Icon.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import Notice from "./Notice.svelte";

  const vaults = device.list();
  const hostingLink = $derived(
    router.visit.url.hash.startsWith("#host=") ? router.visit.url.href : undefined,
  );
  const create = (brought?: Brought) => openDialog(import("./NewVault.svelte"), { brought });
  const join = () => openDialog(import("./PasteInvite.svelte"), {});

  keepAppOffline();
</script>

{#snippet choice(icon: IconNode, title: string, detail: string, run: () => unknown)}
  <button class="row" onclick={() => attempt(run)}>
    <span class="glyph"><Icon of={icon} size={18} /></span>
    <span class="grow"><b>{title}</b> <span class="muted small">{detail}</span></span>
  </button>
{/snippet}

<Notice title="okfhub">
  <p class="muted">
    A wiki that people and AI agents write together. It lives on your device, and works offline.
  </p>
  {#if hostingLink}
    <p class="notice accent">
      This link lets you put one vault on this hub. Copy it, open that vault, and choose “Put on a hub”.
    </p>
  {/if}
  {#await vaults then held}
    {#if held.length > 0}
      <h2 class="caption">Your vaults</h2>
      <nav class="group" aria-label="Your vaults">
        {#each held as { id, name, hub, encrypted } (id)}
          <a class="row" href={pageUrl(id)}>
            <span class="glyph accent" aria-hidden="true">{Array.from(name)[0]}</span>
            <span class="grow">
              <b class="truncate">{name || "Not copied yet"}</b>
              <span class="muted small">{hub ? new URL(hub).host : "Only in this browser"}</span>
            </span>
            {#if encrypted}<span class="chip"><Icon of={Lock} size={12} /> Encrypted</span>{/if}
          </a>
        {/each}
      </nav>
    {/if}
    <h2 class="caption">{held.length > 0 ? "Add a vault" : "Get started"}</h2>
    <div class="group">
      {@render choice(Plus, "Make a vault", "Start empty. No account is needed.", create)}
      {@render choice(FolderOpen, "Open a folder", "Obsidian notes, an OKF bundle, any Markdown.", () =>
        pickFolder(create),
      )}
      {@render choice(FileArchive, "Open a zip", "Or drop a folder or a zip on this window.", () =>
        pickZip(create),
      )}
      {@render choice(Link, "Join with an invite", "Paste a link, or scan its QR code.", join)}
    </div>
  {/await}
</Notice>
<DropZone label="Drop to make a vault of these files" onbring={create} />
<DialogHost />

<style>
  h2 {
    margin: 1rem 0 -0.375rem;
  }

  .group {
    display: grid;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
  }

  .row {
    padding: 0.75rem 0.875rem;
    color: inherit;
    text-decoration: none;
    outline-offset: -3px;
    gap: 0.875rem;
  }

  .row + .row {
    border-top: 1px solid var(--line);
  }

  .row:hover {
    background: var(--panel);
  }

  .glyph {
    display: grid;
    flex: none;
    width: 2.25rem;
    height: 2.25rem;
    border-radius: 8px;
    background: var(--wash, var(--sunken));
    color: var(--tone, var(--soft));
    font-weight: 600;
    text-transform: uppercase;
    place-items: center;
  }

  b {
    display: block;
    font-weight: 550;
    line-height: 1.3;
  }
</style>
