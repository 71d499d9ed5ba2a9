<script lang="ts">
  import type { TermsForm } from "./terms.ts";

  let { form = $bindable() }: { form: TermsForm } = $props();
</script>

<label class="field">
  Role
  <select class="input" bind:value={form.role}>
    <option value="reader">Reader: reads everything</option>
    <option value="writer">Writer: also edits and reviews</option>
    <option value="admin">Admin: also manages members</option>
  </select>
</label>
{#if form.role !== "reader"}
  <label class="field">
    Only in these folders
    <input
      class="input"
      placeholder="Everywhere. Or: drafts, tables/sales"
      autocomplete="off"
      bind:value={form.folders}
    />
  </label>
  <label class="field">
    Most changes a minute
    <input class="input" type="number" min="1" placeholder="No limit" bind:value={form.rate} />
  </label>
  <label class="row">
    <input type="checkbox" bind:checked={form.review} />
    Under review: changes wait in the inbox
  </label>
{/if}
