<script lang="ts">
  import type { MemberListing } from "../../core/people/members.ts";
  import Form from "../ui/Form.svelte";
  import { toast } from "../ui/toasts.svelte.ts";
  import { counted } from "../ui/wording.ts";
  import { live } from "../vault/live.svelte.ts";
  import { useVault } from "../vault/open-vault.svelte.ts";

  const HOUR = 3_600_000;
  const SPANS = {
    "The last hour": 1,
    "The last day": 24,
    "The last week": 168,
    "The last 30 days": 720,
    "All time": Infinity,
  };

  const { member, onclose }: { member: MemberListing; onclose: () => void } = $props();
  const vault = useVault();
  let hours = $state(1);

  const writers = $derived(member.devices.map(({ writer }) => writer));
  const since = $derived(Math.max(0, Date.now() - hours * HOUR));
  const touched = live(
    async () => new Set((await vault.api.pages.recent({ writers, since })).map(({ page }) => page)).size,
  );

  async function undo() {
    const { pages, entangled } = await vault.api.undo.undoWriters(writers, since);
    const stayed = ` On ${counted(entangled.length, "page")}, words that others have rewritten since stay.`;
    toast(`Undid the changes to ${counted(pages.length, "page")}.${entangled.length > 0 ? stayed : ""}`);
  }
</script>

<Form title="Undo the changes of {member.name}" action="Undo them" danger run={undo} {onclose}>
  <label class="field">
    Made in
    <select class="input" bind:value={hours}>
      {#each Object.entries(SPANS) as [title, value] (value)}<option {value}>{title}</option>{/each}
    </select>
  </label>
  <p class="muted" aria-live="polite">
    {#if touched.value !== undefined}They changed {counted(touched.value, "page")} in that time.{/if}
    What others did afterwards is kept, and every version stays in the history.
  </p>
</Form>
