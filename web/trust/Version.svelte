<!-- @component One line of a page's history, which opens to show what changed. -->
<script lang="ts">
  import { Flag } from "lucide";
  import { untrack } from "svelte";
  import { messageOf } from "../../core/errors.ts";
  import { comparedText } from "../../core/view/page-diff.ts";
  import type { Page } from "../../core/vault/page.ts";
  import Icon from "../ui/Icon.svelte";
  import { attempt, toast } from "../ui/toasts.svelte.ts";
  import { ago } from "../ui/wording.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";
  import Diff from "./Diff.svelte";
  import Disclosure from "./Disclosure.svelte";
  import { deedsOf, type PageVersion } from "../../core/view/sittings.ts";

  interface Props {
    version: PageVersion;
    /** As it stands. */
    page: Page | undefined;
    /** The names of those that hold this version. */
    checkpoints: readonly string[];
    latest: boolean;
  }

  const { version, page, checkpoints, latest }: Props = $props();
  const vault = useVault();
  let open = $state(untrack(() => latest));

  const [{ by, page: id, note, verdict }] = $derived(version.events);
  const [op, previous] = $derived([by.op, version.previous]);

  async function read() {
    const { pages } = vault.api;
    const [before, after] = await Promise.all([previous && pages.asOf(id, previous), pages.asOf(id, op)]);
    const leftOut = after?.conflicts.find(({ tip }) =>
      version.events.some(({ revision }) => revision === tip),
    );
    const shown = after && { ...after, ...leftOut };
    return { before: comparedText(before), after: comparedText(shown), leftOut, exists: after !== undefined };
  }

  async function restore() {
    await vault.api.edit.restore(id, op);
    toast("Restored. The version that it replaced stays in the history.");
  }
</script>

<Disclosure bind:open aside={ago(by.at)}>
  {#snippet summary()}
    <strong>{vault.nameOf(by.writer)}</strong>
    {deedsOf(version)}
    {#if note}<span class="muted">· {note}</span>{/if}
    {#if verdict}<span class="chip warn">{verdict === "review" ? "Proposed" : "Did not count"}</span>{/if}
    {#each checkpoints as name, index (index)}<span class="chip accent">
        <Icon of={Flag} size={12} />{name}
      </span>{/each}
  {/snippet}
  {#await read() then { before, after, leftOut, exists }}
    {#if leftOut}<p class="notice warn">This edit overlapped another, and was left out of the page.</p>{/if}
    <Diff {before} {after} />
    {#if vault.canWrite && exists && !leftOut && (page?.deleted ?? after !== comparedText(page))}
      <div><button class="button" onclick={() => attempt(restore)}>Restore this version</button></div>
    {/if}
  {:catch error}
    <p class="notice bad" role="alert">{messageOf(error)}</p>
  {/await}
</Disclosure>
