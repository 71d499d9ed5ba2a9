<!--
@component A scrolling box of `count` rows of one height, of which only those in view exist. The rows come from
`onrange`'s answer: `rows`, the first of which is row `first`.
-->
<script lang="ts" generics="Row">
  import type { Snippet } from "svelte";
  import type { HTMLAttributes } from "svelte/elements";

  interface Props extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
    count: number;
    rowHeight: number;
    first: number;
    rows: readonly Row[];
    /** The rows that are wanted. It moves in steps, so that scrolling asks for more only now and then. */
    range: { from: number; count: number };
    header?: Snippet;
    children: Snippet<[Row, number]>;
  }

  let { count, rowHeight, first, rows, range = $bindable(), header, children, ...rest }: Props = $props();
  const STEP = 8;
  let box: HTMLDivElement;
  let height = $state(0);
  let top = $state(0);

  $effect(() => {
    const from = Math.max(0, Math.floor(top / rowHeight / STEP) - 1) * STEP;
    const wanted = Math.ceil(height / rowHeight) + 3 * STEP;
    if (from !== range.from || wanted !== range.count) range = { from, count: wanted };
  });

  /** Scrolls a row into view, if it is not. */
  export function reveal(index: number, where: "nearest" | "middle" = "nearest"): void {
    const [start, end] = [index * rowHeight, (index + 1) * rowHeight - height];
    if (box.scrollTop <= start && box.scrollTop >= end) return;
    box.scrollTop = where === "middle" ? (start + end) / 2 : Math.min(start, Math.max(end, box.scrollTop));
  }
</script>

<div class="box" bind:this={box} bind:clientHeight={height} onscroll={() => (top = box.scrollTop)} {...rest}>
  {@render header?.()}
  <div class="rows" style:height="{count * rowHeight}px" style:padding-top="{first * rowHeight}px">
    {#each rows as row, offset (first + offset)}{@render children(row, first + offset)}{/each}
  </div>
</div>

<style>
  .box {
    height: 100%;
    overflow: auto;
    overflow-anchor: none;
    overscroll-behavior: contain;
    scrollbar-width: thin;
  }
</style>
