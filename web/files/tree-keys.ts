import type { TreeRow } from "../../core/browse/tree.ts";

export type TreeStep = { readonly to: number } | { readonly open: boolean } | "parent" | undefined;

/** What a key does in a tree, as the ARIA pattern has it. `row` is the active one, which is row `at` of `total`. */
export function stepFor(
  key: string,
  at: number,
  total: number,
  row?: TreeRow & { readonly open: boolean },
): TreeStep {
  const PAGE = 15;
  const to = {
    ArrowDown: at + 1,
    ArrowUp: at - 1,
    PageDown: at + PAGE,
    PageUp: at - PAGE,
    Home: 0,
    End: total,
  }[key];
  if (to !== undefined) return { to: Math.max(0, Math.min(total - 1, to)) };
  if (key === "ArrowRight" && row?.kind === "folder") return row.open ? { to: at + 1 } : { open: true };
  if (key === "ArrowLeft" && row) return row.open ? { open: false } : "parent";
  return undefined;
}

/** `a/b/c.md` is inside `a` and `a/b`. */
export const foldersAbove = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
