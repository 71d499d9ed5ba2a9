<!-- @component What stands under a page's title: its standing, its tags, who changed it, and its other fields. -->
<script lang="ts">
  import { BadgeCheck, Bot, ChevronRight, Clock, ShieldQuestionMark } from "lucide";
  import { untrack } from "svelte";
  import * as facts from "../../core/okf/facts.ts";
  import { frontmatterFault } from "../../core/okf/file.ts";
  import { fieldValues } from "../../core/okf/values.ts";
  import type { Page } from "../../core/vault/page.ts";
  import { screenUrl } from "../shell/routes.ts";
  import Icon from "../ui/Icon.svelte";
  import { attempt } from "../ui/toasts.svelte.ts";
  import { ago, counted } from "../ui/wording.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Contract from "./Contract.svelte";
  import Value from "./Value.svelte";

  const { page, title, editing }: { page: Page; title: string; editing: boolean } = $props();
  const vault = useVault();
  const RECENT_PAGES = 12;
  const TRUST = {
    unverified: { icon: ShieldQuestionMark, tone: "", label: "Unverified" },
    "machine-confirmed": { icon: Bot, tone: "accent", label: "Machine-confirmed" },
    "human-reviewed": { icon: BadgeCheck, tone: "good", label: "Human-reviewed" },
  };

  const type = $derived(facts.typeOf(page));
  const status = $derived(facts.statusOf(page));
  const trust = $derived(facts.trustOf(page));
  const successor = $derived(facts.successorOf(page));
  const fault = $derived(page.attachment ? undefined : frontmatterFault(page));
  const signers = $derived([...new Set(page.signed.map(({ writer }) => vault.nameOf(writer)))]);
  const signedByMe = $derived(page.signed.some(({ writer }) => vault.me?.keys.includes(writer)));
  const values = $derived(fieldValues(page, "typed"));
  const others = $derived([...values].filter(([key]) => !["type", "title", "tags", "status"].includes(key)));
  const table = (query: Record<string, string>) => screenUrl(vault.id, "table", query);
  let expanded = $state(false);

  const path = $derived(page.path);
  $effect(() => {
    const { recentPages } = vault.preferences;
    const earlier = untrack(() => recentPages.value.filter(({ id }) => id !== page.id));
    recentPages.value = [{ id: untrack(() => page.id), path, title }, ...earlier].slice(0, RECENT_PAGES);
  });
</script>

<div class="stack">
  {#if type ?? facts.tagsOf(page).length > 0}
    <div class="chips row wrap">
      {#if type}
        <a class="chip accent" href={table({ type })}>{type}</a>
        <a class={["chip", TRUST[trust].tone]} href={table({ trust })}>
          <Icon of={TRUST[trust].icon} size={13} />{TRUST[trust].label}
        </a>
      {/if}
      {#if status !== "stable" || values.has("status")}
        <a class={["chip status", { warn: status !== "stable" }]} href={table({ status })}>{status}</a>
      {/if}
      {#if facts.isStale(page, Date.now())}
        <a class="chip warn" href={table({ stale: "1" })}><Icon of={Clock} size={13} />Stale</a>
      {/if}
      {#each facts.tagsOf(page) as tag (tag)}<a class="chip tag" href={table({ tag })}>#{tag}</a>{/each}
    </div>
  {/if}
  <div class="byline row wrap muted small">
    <a href={screenUrl(vault.id, "history", { page: page.id })}>
      Changed {ago(page.changed.at)} by {vault.nameOf(page.changed.writer)}
    </a>
    {#if signers.length > 0}<span>Signed by {signers.join(", ")}</span>{/if}
    {#if type && vault.canWrite && !signedByMe && !editing && !page.deleted}
      <button
        class="verify"
        onclick={() => attempt(() => vault.api.intents.verifyPage({ id: page.id, tips: page.tips }))}
      >
        Verify
      </button>
    {/if}
    {#if others.length > 0 && !editing}
      <button class="row" aria-expanded={expanded} onclick={() => (expanded = !expanded)}>
        {counted(others.length, "field")}<Icon of={ChevronRight} size={13} />
      </button>
    {/if}
  </div>
  {#if expanded && !editing}<div class="card">
      <Value value={Object.fromEntries(others)} from={path} />
    </div>{/if}
  {#if page.deleted}
    <p class="notice bad row">
      <span class="grow">{vault.nameOf(page.deleted.writer)} deleted this page {ago(page.deleted.at)}.</span>
      {#if vault.canWrite}
        <button class="button" onclick={() => attempt(() => vault.api.edit.undelete(page.id))}>
          Restore
        </button>
      {/if}
    </p>
  {/if}
  {#if page.conflicts.length > 0 || page.path !== page.claim}
    <p class="notice warn">
      {page.conflicts.length > 0
        ? "A change that overlaps this text is left out of it."
        : `Another page has the name ${page.claim}.`}
      <a href={screenUrl(vault.id, "inbox")}>Settle it in the inbox</a>
    </p>
  {/if}
  {#if page.pending}<p class="notice accent">
      Your changes here wait for review. Only you see them so far.
    </p>{/if}
  {#if fault}<p class="notice warn">{fault.message}</p>{/if}
  {#if successor}
    <p class="notice warn">Superseded by <Value value={successor} key="superseded_by" from={path} /></p>
  {/if}
  {#if type?.toLowerCase() === "attested computation" && !editing}<Contract {values} from={path} />{/if}
</div>

<style>
  .stack {
    gap: 0.5rem;
  }

  .chips {
    gap: 0.375rem;
  }

  .status {
    text-transform: capitalize;
  }

  .tag {
    padding: 0 0.3rem;
    background-color: transparent;
    color: var(--muted);
  }

  .byline {
    gap: 0 1rem;
  }

  .byline > * {
    color: inherit;
    line-height: 1.5rem;
    text-decoration: none;
    gap: 0.15rem;
  }

  .byline > :is(a, button):hover {
    color: var(--text);
  }

  .byline > .verify {
    color: var(--accent);
    font-weight: 500;
  }

  [aria-expanded="true"] > :global(svg) {
    rotate: 90deg;
  }
</style>
