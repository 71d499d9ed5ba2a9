<script lang="ts">
  import { Bot, Clock, User } from "lucide";
  import { router, setQuery } from "../shell/router.svelte.ts";
  import { pageUrl, screenUrl } from "../shell/routes.ts";
  import Screen from "../shell/Screen.svelte";
  import Empty from "../ui/Empty.svelte";
  import Icon from "../ui/Icon.svelte";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import { byDay } from "./changes.ts";

  const vault = useVault();
  const STEP = 60;
  const members = $derived(vault.about?.governance.members ?? []);
  const chosen = $derived(members.find(({ id }) => id === router.query("by")));
  let limit = $state(STEP);

  const recent = live(() => vault.api.overview.recent(chosen?.keys, limit));
  const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
</script>

<Screen title="Recent changes">
  {#if members.length > 1}
    <div class="row wrap" role="group" aria-label="Writer">
      <button class="chip" aria-pressed={!chosen} onclick={() => setQuery({ by: undefined })}>
        Everyone
      </button>
      {#each members as { id, name, kind } (id)}
        <button class="chip" aria-pressed={id === chosen?.id} onclick={() => setQuery({ by: id })}>
          <Icon of={kind === "person" ? User : Bot} size={13} />{name}
        </button>
      {/each}
    </div>
  {/if}
  {#if recent.error}<p class="notice bad" role="alert">{recent.error}</p>{/if}
  {#if recent.value}
    {#each byDay(recent.value.events) as { day, changes } (day)}
      <h2 class="caption">{day}</h2>
      <ul class="list">
        {#each changes as { event: { page, by, note }, deed } (by.op)}
          {const { path, title } = $derived(recent.value.names.get(page) ?? { path: "", title: "" })}
          {const history = $derived(screenUrl(vault.id, "history", { page }))}
          <li class="row">
            <p class="grow">
              <span class="muted">{vault.nameOf(by.writer)} {deed}</span>
              <a class="plain" href={path ? pageUrl(vault.id, path) : history}>{title}</a>
              {#if note}<span class="muted">· {note}</span>{/if}
            </p>
            <a class="muted small" href={history} title="See what changed">{clock.format(by.at)}</a>
          </li>
        {/each}
      </ul>
    {:else}
      <Empty icon={Clock} title="No changes yet" />
    {/each}
    {#if recent.value.more}<button class="button" onclick={() => (limit += STEP)}>Show more</button>{/if}
  {/if}
</Screen>

<style>
  h2 {
    margin-top: 1.5rem;
  }

  li {
    align-items: baseline;
    overflow-wrap: anywhere;
    gap: 1rem;
  }
</style>
