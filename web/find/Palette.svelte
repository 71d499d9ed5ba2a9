<script lang="ts">
  import { Search } from "lucide";
  import { commands } from "../shell/commands.svelte.ts";
  import { keyLabel } from "../shell/keys.ts";
  import Dialog from "../ui/Dialog.svelte";
  import Icon from "../ui/Icon.svelte";
  import Marked from "../ui/Marked.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { type Choice, choicesFor } from "./choices.ts";

  let { typed = "", onclose }: { typed?: string; onclose: () => void } = $props();
  const vault = useVault();
  const id = $props.id();
  const offered = $derived(commands().filter(({ keys }) => keys !== "Mod-k"));
  let place = $state(0);
  /** Enter was pressed before the answer to the last letter came. */
  let entered = $state(false);

  const answer = live(async () => ({ to: typed, choices: await choicesFor(vault, offered, typed) }));
  const choices = $derived(answer.value?.choices ?? []);
  const active = $derived(Math.min(place, choices.length - 1));
  const settled = $derived(answer.value?.to === typed);

  function choose({ run }: Choice) {
    onclose();
    void attempt(run);
  }

  $effect(() => {
    const choice = entered && settled && choices[active];
    if (choice) choose(choice);
  });

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (!step) return void (entered = true);
    place = (active + step + choices.length) % (choices.length || 1);
    document.getElementById(`${id}-${place}`)?.scrollIntoView({ block: "nearest" });
  }
</script>

<Dialog title="Search" wide bare {onclose}>
  <div class="query row">
    <Icon of={Search} size={18} />
    <input
      class="grow"
      role="combobox"
      aria-label="Search"
      aria-expanded={choices.length > 0}
      aria-controls={id}
      aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
      placeholder="Search pages and commands"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      bind:value={typed}
      oninput={() => ([place, entered] = [0, false])}
      {onkeydown}
    />
    <button onclick={onclose} aria-label="Close"><kbd>Esc</kbd></button>
  </div>
  <div {id} role="listbox" aria-label="Results" aria-busy={!settled} hidden={choices.length === 0}>
    {#each choices as choice, index (index)}
      {#if choice.group !== choices[index - 1]?.group}<div class="caption" aria-hidden="true">
          {choice.group}
        </div>{/if}
      <button
        id="{id}-{index}"
        role="option"
        tabindex="-1"
        aria-selected={index === active}
        onpointermove={() => (place = index)}
        onclick={() => choose(choice)}
      >
        <span class="icon">
          {#if choice.icon}<Icon of={choice.icon} />{/if}
        </span>
        <span class="truncate">{choice.title}</span>
        {#if choice.keys}<kbd>{keyLabel(choice.keys)}</kbd>{:else}<span class="muted small truncate">
            {choice.aside}
          </span>{/if}
        {#if choice.snippet}<span class="snippet muted small truncate">
            <Marked {...choice.snippet} />
          </span>{/if}
      </button>
    {/each}
  </div>
  {#if answer.error}
    <p class="notice bad" role="alert">{answer.error}</p>
  {:else if settled && choices.length === 0}
    <p class="none muted">Nothing matches.</p>
  {/if}
  <p class="hint muted truncate">
    {#if vault.indexing}
      Still indexing, so some pages are missing from these results.
    {:else}
      Narrow with <b>tag:</b> <b>type:</b> <b>folder:</b> <b>is:stale</b> <b>"a phrase"</b> <b>-word</b>, or
      type <b>&gt;</b> for commands
    {/if}
  </p>
</Dialog>

<style>
  .query {
    padding: 0 1rem;
    border-bottom: 1px solid var(--line);
    color: var(--muted);
    gap: 0.7rem;
  }

  input {
    height: 3.25rem;
    border: 0;
    outline: none;
    background: none;
    color: var(--text);
    font-size: 1rem;
  }

  [role="listbox"] {
    max-height: min(27rem, 80dvh - 6rem);
    padding: 0 0.4rem 0.4rem;
    overflow-y: auto;
    scroll-padding-block: 2rem 0.4rem;
    scrollbar-width: thin;
  }

  .caption {
    padding: 0.7rem 0.65rem 0.25rem;
  }

  [role="option"] {
    display: grid;
    grid-template-columns: 1rem minmax(0, 1fr) fit-content(30%);
    align-items: center;
    width: 100%;
    padding: 0.45rem 0.65rem;
    border-radius: var(--radius);
    column-gap: 0.7rem;
  }

  [aria-selected="true"] {
    background: var(--accent-wash);
  }

  .icon {
    display: flex;
    color: var(--muted);
  }

  .snippet {
    grid-column: 2 / -1;
  }

  .none {
    padding: 2rem;
    text-align: center;
  }

  .hint {
    padding: 0.5rem 1rem;
    border-top: 1px solid var(--line);
    font-size: 0.75rem;
  }

  b {
    margin-left: 0.2rem;
    color: var(--soft);
    font-weight: 550;
  }
</style>
