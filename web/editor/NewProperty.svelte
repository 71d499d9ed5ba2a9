<script lang="ts">
  import Form from "../ui/Form.svelte";

  const KNOWN = ["type", "title", "description", "tags", "aliases", "status", "stale_after", "resource"];

  const { add, onclose }: { add: (key: string, text: string) => unknown; onclose: () => void } = $props();
  let [key, text] = $state(["", ""]);
</script>

<Form title="Add a property" action="Add" run={() => add(key.trim(), text)} {onclose}>
  <label class="field">
    Name
    <input class="input" required list="property-names" autocapitalize="none" bind:value={key} />
  </label>
  <datalist id="property-names">
    {#each KNOWN as name (name)}<option value={name}></option>{/each}
  </datalist>
  <label class="field">Value <input class="input" required autocomplete="off" bind:value={text} /></label>
</Form>
