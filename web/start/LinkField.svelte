<script lang="ts">
  let { label, value = $bindable() }: { label: string; value: string } = $props();
</script>

<label class="field">
  {label}
  <input class="input" required autocomplete="off" spellcheck="false" placeholder="https://…" bind:value />
</label>
