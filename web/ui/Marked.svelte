<!-- @component Plain text with some of its stretches highlighted. -->
<script lang="ts">
  import type { Snippet } from "../../core/search/snippet.ts";

  const { text, marks }: Snippet = $props();
</script>

{#each marks as [from, to], index (index)}{text.slice(marks[index - 1]?.[1], from)}<mark>
    {text.slice(from, to)}
  </mark>{/each}{text.slice(marks.at(-1)?.[1])}
