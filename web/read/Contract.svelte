<!-- @component An Attested Computation's contract: how it is run, with what, and how a run is checked. -->
<script lang="ts">
  import { textOf } from "../../core/okf/values.ts";
  import { isMapping, listOf, type Value as Yaml } from "../../core/okf/yaml.ts";
  import Value from "./Value.svelte";

  const { values, from }: { values: ReadonlyMap<string, Yaml>; from: string } = $props();

  function part(key: string, name: string): Yaml | undefined {
    const value = values.get(key);
    return isMapping(value) ? value[name] : undefined;
  }

  const parameters = $derived(listOf(values.get("parameters")).filter(isMapping));
  const terms = $derived([
    { label: "Runtime", value: values.get("runtime") ?? "Not stated" },
    { label: "Computation", value: values.get("computation") ?? "In the text below", key: "computation" },
    { label: "Executor", value: part("executor", "resource"), key: "resource" },
    { label: "Receipt", value: part("executor", "receipt") },
    { label: "Attester", value: part("attester", "resource"), key: "resource" },
  ]);
</script>

<section class="card stack" aria-label="Contract">
  <h2 class="caption">Contract</h2>
  <dl class="small">
    {#each terms as { label, value, key } (label)}
      <dt class="muted">{label}</dt>
      <dd><Value {value} {key} {from} /></dd>
    {/each}
    <dt class="muted">Parameters</dt>
    <dd>
      {#each parameters as { name, type, required }, index (index)}
        <p>
          <code>{textOf(name)}</code>
          <span class="muted">
            {textOf(type) ?? "any type"}, {textOf(required) === "true" ? "required" : "optional"}
          </span>
        </p>
      {:else}
        None
      {/each}
    </dd>
  </dl>
</section>

<style>
  section {
    margin-top: 0.5rem;
    background: var(--panel);
    gap: 0.5rem;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    overflow-wrap: anywhere;
    gap: 0.375rem 1.25rem;
  }
</style>
