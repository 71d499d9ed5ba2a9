<script lang="ts">
  import { device } from "../../worker/client.ts";
  import { askForName } from "../start/own-name.ts";
  import { ask, openDialog } from "../ui/dialogs.svelte.ts";
  import Icon from "../ui/Icon.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { counted } from "../ui/wording.ts";
  import { noteRemoved } from "../vault/eviction.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { forgetPreferences, theme } from "./preferences.ts";
  import Screen from "./Screen.svelte";
  import { transferCommands } from "./vault-commands.ts";

  const vault = useVault();
  const { remoteImages } = vault.preferences;
  const count = live(() => vault.api.pages.count());
  const recoveryKey = live(() => vault.api.people.recoveryKey());
  const THEMES = { system: "Match the system", light: "Light", dark: "Dark" } as const;

  function remove() {
    const safe = vault.status?.state === "synced";
    return ask({
      title: "Remove this vault from this device?",
      message: safe
        ? "The hub has everything. You will need another invite to come back."
        : "Whatever only this device holds is lost for good. Export a zip first to keep it.",
      action: safe ? "Remove" : "Remove and lose it",
      danger: true,
      async run() {
        forgetPreferences(vault.id);
        noteRemoved(vault.id);
        await device.remove(vault.id);
        location.assign("/");
      },
    });
  }
</script>

<Screen title="Settings">
  <section class="stack">
    <h2>Appearance</h2>
    <div class="row wrap" role="radiogroup" aria-label="Theme">
      {#each Object.entries(THEMES) as [value, label] (value)}
        <label class="button">
          <input type="radio" name="theme" {value} bind:group={theme.value} />{label}
        </label>
      {/each}
    </div>
  </section>
  <section class="stack">
    <h2>Images on other hosts</h2>
    <p class="muted">Loading one tells its host that you are reading the page, so each waits for a click.</p>
    <label class="row">
      <input type="checkbox" bind:checked={remoteImages.value} /> Always load them in this vault
    </label>
  </section>
  {#if vault.me}
    {const me = $derived(vault.me)}
    <section class="stack">
      <h2>You</h2>
      <p class="muted">
        Your changes are signed as {me.name}, who is {me.role === "admin" ? "an" : "a"}
        {me.role} here.
      </p>
      <div><button class="button" onclick={() => askForName(vault)}>Change your name</button></div>
    </section>
  {/if}
  <section class="stack">
    <h2>This vault</h2>
    {#if count.value}
      <p class="muted">
        {counted(count.value.pages, "page")} and {counted(count.value.attachments, "attachment")},
        {vault.about?.hub ? `synced with ${vault.about.hub}` : "only in this browser"}.
      </p>
    {/if}
    <div class="row wrap">
      {#each transferCommands(vault) as { title, icon, run } (title)}
        <button class="button" onclick={() => attempt(run)}>
          {#if icon}<Icon of={icon} />{/if}{title}
        </button>
      {/each}
      {#if recoveryKey.value}
        {const props = $derived({ recoveryKey: recoveryKey.value })}
        <button class="button" onclick={() => openDialog(import("../start/RecoveryKey.svelte"), props)}>
          Show the recovery key
        </button>
      {/if}
    </div>
  </section>
  <section><button class="button danger" onclick={remove}>Remove from this device</button></section>
</Screen>

<style>
  section {
    padding: 1.5rem 0;
    border-top: 1px solid var(--line);
    gap: 0.625rem;
  }

  input {
    margin: 0;
  }
</style>
