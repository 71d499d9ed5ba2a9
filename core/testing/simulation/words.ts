/** Every edit plants a word that no other has, and this keeps track of what people then did to it. */
import type { PageId } from "../../ids.ts";
import type { Page } from "../../vault/page.ts";

export const plantedIn = (text: string): string[] => text.match(/\bw\d+\b/g) ?? [];

/** Its text, and the tips left out of it. */
export const textsOf = (page: Page | undefined): string =>
  page ? [page.body, ...page.conflicts.map(({ body }) => body)].join("\n") : "";

export interface Fate {
  /** Somebody who saw it took it out. */
  removed?: true;
  /** Somebody who saw it deleted its page. */
  trashed?: true;
  /** Somebody copied it, or brought it back, so it may be there twice. */
  copied?: true;
}

export class Words {
  readonly byPage = new Map<PageId, Map<string, Fate>>();
  #count = 0;

  fresh = (): string => `w${++this.#count}`;

  mark(page: PageId, words: readonly string[], fate: Fate = {}): void {
    const fates = this.byPage.get(page) ?? new Map<string, Fate>();
    for (const word of words) fates.set(word, { ...fates.get(word), ...fate });
    this.byPage.set(page, fates);
  }

  /** Somebody who saw `before` chose `after`. */
  record(page: PageId, before: string, after: string): void {
    const [seen, kept] = [plantedIn(before), plantedIn(after)];
    const known = this.byPage.get(page);
    const isCopy = (word: string, index: number) =>
      kept.indexOf(word) < index || (known?.has(word) && !seen.includes(word));
    this.mark(page, kept.filter(isCopy), { copied: true });
    this.mark(page, kept);
    this.mark(
      page,
      seen.filter((word) => !kept.includes(word)),
      { removed: true },
    );
  }
}
