<script lang="ts">
  import { encode } from "uqr";

  const { text }: { text: string } = $props();
  const { size, data } = $derived(encode(text, { border: 3 }));
  const squares = $derived(
    data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))),
  );
</script>

<svg viewBox="0 0 {size} {size}" role="img" aria-label="QR code of the link" shape-rendering="crispEdges">
  <path d={squares.join("")} />
</svg>

<style>
  svg {
    display: block;
    width: min(15rem, 100%);
    margin: auto;
    border-radius: var(--radius);
    background: #fff;
  }
</style>
