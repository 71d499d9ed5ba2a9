import { LRUCache } from "lru-cache";
import type { RevisionId } from "../ids.ts";
import type { merge as mergeText } from "../text/merge.ts";
import { bitOf, commonAncestors, divergence, type RevisionGraph } from "./ancestry.ts";

export { isAncestor, type RevisionGraph } from "./ancestry.ts";

interface MergedTips {
  readonly text: string;
  /** The tips that are in the text, and those that overlap it. Both are in the order of merging. */
  readonly shown: readonly RevisionId[];
  readonly leftOut: readonly RevisionId[];
}

/** The text of a page, as a pure function of its tips. */
export class TipMerger {
  readonly #mergeText?: typeof mergeText;
  readonly #memo = new LRUCache<string, MergedTips>({
    maxSize: 32 * 1024 * 1024,
    sizeCalculation: ({ text }, key) => text.length + key.length + 256,
  });

  /** The merge of texts is loaded when a page first has two tips, which keeps it off the path of opening. */
  constructor(merge?: typeof mergeText) {
    this.#mergeText = merge;
  }

  async merge(graph: RevisionGraph, tips: readonly RevisionId[]): Promise<MergedTips> {
    const sorted = [...new Set(tips)].sort();
    const [only] = sorted;
    if (sorted.length < 2) return { text: only ? await graph.text(only) : "", shown: sorted, leftOut: [] };
    const key = `${graph.page} ${sorted.join()}`;
    const merged = this.#memo.get(key) ?? (await this.#mergeInOrder(graph, sorted));
    this.#memo.set(key, merged);
    return merged;
  }

  /** It awaits before it recurs, so a long ladder of criss-cross merges takes no stack. */
  async #mergeInOrder(graph: RevisionGraph, tips: readonly RevisionId[]): Promise<MergedTips> {
    const visits = await divergence(graph, tips);
    // Of two tips, the first has the earliest revision that the other lacks. Later saves cannot change that.
    const ordered = tips
      .map((tip, index) => ({ tip, bit: bitOf(index) }))
      .sort((a, b) => {
        const earliest = visits.findLast(({ reach }) => !(reach & a.bit) !== !(reach & b.bit));
        return earliest && earliest.reach & a.bit ? -1 : 1;
      });

    const [shown, leftOut]: [RevisionId[], RevisionId[]] = [[], []];
    let text = "";
    let included = 0n;
    for (const { tip, bit } of ordered) {
      const next = await graph.text(tip);
      const merged =
        shown.length === 0 || next === text
          ? next
          : await this.#mergeOver(graph, commonAncestors(visits, included, bit), text, next);
      (merged === undefined ? leftOut : shown).push(tip);
      if (merged !== undefined) [text, included] = [merged, included | bit];
    }
    return { text, shown, leftOut };
  }

  /** Ancestors that overlap give several bases. The merge then stands only if it is the same over each of them. */
  async #mergeOver(graph: RevisionGraph, ancestors: readonly RevisionId[], first: string, second: string) {
    if (ancestors.length === 0) return undefined;
    const base = await this.merge(graph, ancestors);
    const mergeThree = this.#mergeText ?? (await import("../text/merge.ts")).merge;
    const merged = mergeThree(base.text, first, second);
    for (const other of base.leftOut) {
      if (mergeThree(await graph.text(other), first, second) !== merged) return undefined;
    }
    return merged;
  }
}
