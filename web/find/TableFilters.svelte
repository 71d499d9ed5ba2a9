<script lang="ts">
  import { X } from "lucide";
  import { router, setQuery } from "../shell/router.svelte.ts";
  import Icon from "../ui/Icon.svelte";

  const TOGGLES = [
    { label: "Stale", name: "stale", value: "1" },
    { label: "Unverified", name: "trust", value: "unverified" },
    { label: "Drafts", name: "status", value: "draft" },
  ];

  const others = $derived(
    ["folder", "type", "tag", "status", "trust"].flatMap((name) => {
      const value = router.query(name);
      return value && !TOGGLES.some((toggle) => toggle.name === name && toggle.value === value)
        ? { name, value }
        : [];
    }),
  );
</script>

<div class="row wrap">
  <input
    class="input"
    type="search"
    aria-label="Filter the pages"
    placeholder="Filter by words, tag:, type:, folder:"
    value={router.query("query") ?? ""}
    oninput={({ currentTarget }) => setQuery({ query: currentTarget.value })}
  />
  {#each TOGGLES as { label, name, value } (name)}
    {const on = $derived(router.query(name) === value)}
    <button class="chip" aria-pressed={on} onclick={() => setQuery({ [name]: on ? undefined : value })}>
      {label}
    </button>
  {/each}
  {#each others as { name, value } (name)}
    <button class="chip accent" title="Remove this filter" onclick={() => setQuery({ [name]: undefined })}>
      {name}: {value}<Icon of={X} size={13} />
    </button>
  {/each}
</div>

<style>
  input {
    flex: 0 1 22rem;
  }

  .chip {
    min-height: var(--control);
    padding: 0 0.75rem;
    border-radius: var(--radius);
  }
</style>
