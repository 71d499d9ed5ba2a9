import { linksOf } from "../okf/field-links.ts";
import { withoutMarkdownExtension } from "../okf/paths.ts";
import type { Transaction } from "../store/transaction.ts";
import type { Page } from "../vault/page.ts";
import {
  type Block,
  blockRows,
  fenceRows,
  nameRows,
  POSTING_BYTES,
  rowKey,
  type Segment,
} from "./segment.ts";
import { SUMMARIES_PER_ROW, summaryRows } from "./segment.ts";
import { type StoredSummary, summarize } from "./summary.ts";
import { facetTerms, idTerm, linkTerm } from "./terms.ts";
import { Vocabulary } from "./vocabulary.ts";

const BLOCK_BYTES = 16 * 1024;

/**
 * A posting's impact, from 1 to 255, is BM25's share for the text plus a share for the best place that names the
 * page by that word. The usual length is fixed, so that impacts of different segments compare.
 */
const TEXT_IMPACT = 135;
const [SATURATION, LENGTH_BIAS, USUAL_WORDS] = [1.6, 0.6, 500];
const NAMING = { title: 120, alias: 60, tag: 35, description: 25, path: 20 };

const KEYS = /^[ \t-]*[\w-]+:/gm;

export class SegmentBuilder {
  weight = 0;
  readonly summaries: StoredSummary[] = [];
  readonly #vocabulary: Vocabulary;
  /** By term: each slot times 256, plus the impact. */
  readonly #postings: number[][] = [];
  /** By term, for the page at hand. */
  readonly #counts: number[] = [];
  readonly #bonuses: number[] = [];
  #seen: number[] = [];
  #words = 0;

  constructor(expectedPages: number) {
    this.#vocabulary = new Vocabulary(expectedPages);
  }

  readonly #count = (term: number): void => {
    while (this.#counts.length <= term) {
      this.#counts.push(0);
      this.#bonuses.push(0);
      this.#postings.push([]);
    }
    const count = this.#counts[term] ?? 0;
    if (count === 0) this.#seen.push(term);
    this.#counts[term] = count + 1;
    this.#words++;
  };

  add(page: Page): void {
    const summary = summarize(page);
    const links = linksOf(page);
    const fields = page.fields.map(({ source }) => source.replace(KEYS, "")).join("");
    this.#vocabulary.scan(fields, 0, fields.length, this.#count);
    let from = 0;
    for (const { form, field, targetStart, targetEnd } of links) {
      if (form !== "markdown" || field !== undefined) continue;
      this.#vocabulary.scan(page.body, from, targetStart, this.#count);
      from = targetEnd;
    }
    this.#vocabulary.scan(page.body, from, page.body.length, this.#count);
    this.#name(summary.title, NAMING.title);
    for (const alias of summary.aliases) this.#name(alias, NAMING.alias);
    for (const tag of summary.tags) this.#name(tag, NAMING.tag);
    this.#name(summary.description ?? "", NAMING.description);
    this.#name(withoutMarkdownExtension(page.path), NAMING.path);
    const length = this.#words / USUAL_WORDS;
    for (const term of [
      idTerm(page.id),
      ...facetTerms(summary),
      ...links.map((link) => linkTerm(link, page.path)),
    ]) {
      if (term) this.#count(this.#vocabulary.numberOf(term));
    }
    this.#post(this.summaries.push(summary) - 1, SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * length));
    this.weight += page.body.length + fields.length;
  }

  /** A word says more of a page whose name is short. */
  #name(text: string, impact: number): void {
    const bonus = Math.round(impact * (0.4 + 0.6 * Math.min(1, 12 / text.length)));
    this.#vocabulary.scan(text, 0, text.length, (term) => {
      this.#count(term);
      this.#bonuses[term] = Math.max(this.#bonuses[term] ?? 0, bonus);
    });
  }

  #post(slot: number, damping: number): void {
    for (const term of this.#seen) {
      const count = this.#counts[term] ?? 0;
      const impact = Math.ceil((TEXT_IMPACT * count) / (count + damping)) + (this.#bonuses[term] ?? 0);
      this.#postings[term]?.push((slot << 8) | impact);
      this.#counts[term] = this.#bonuses[term] = 0;
    }
    [this.#seen, this.#words] = [[], 0];
  }

  write(tx: Transaction, id: string): Segment {
    const { summaries, weight } = this;
    const fences: string[] = [];
    for (const terms of this.#termsByBlock()) {
      blockRows.put(tx, rowKey({ id }, fences.length), this.#block(terms));
      fences.push(terms[0] ?? "");
    }
    fenceRows.put(tx, id, fences);
    nameRows.put(
      tx,
      id,
      summaries.map(({ id, path, title, aliases }) => ({
        id,
        path,
        title,
        ...(aliases.length > 0 && { aliases }),
      })),
    );
    for (let slot = 0; slot < summaries.length; slot += SUMMARIES_PER_ROW) {
      summaryRows.put(
        tx,
        rowKey({ id }, slot / SUMMARIES_PER_ROW),
        summaries.slice(slot, slot + SUMMARIES_PER_ROW),
      );
    }
    return { id, slots: summaries.length, weight, blocks: fences.length, struck: [] };
  }

  #postingsOf(term: string): readonly number[] {
    return this.#postings[this.#vocabulary.numberOf(term)] ?? [];
  }

  *#termsByBlock(): Generator<string[]> {
    let [terms, bytes] = [[] as string[], 0];
    for (const term of this.#vocabulary.terms.toSorted()) {
      terms.push(term);
      bytes += term.length + POSTING_BYTES * (1 + this.#postingsOf(term).length);
      if (bytes < BLOCK_BYTES) continue;
      yield terms;
      [terms, bytes] = [[], 0];
    }
    if (terms.length > 0) yield terms;
  }

  #block(terms: readonly string[]): Block {
    const lists = terms.map((term) => this.#postingsOf(term));
    const postings = new Uint8Array(
      lists.reduce((bytes, list) => bytes + 2 + POSTING_BYTES * list.length, 0),
    );
    let at = 0;
    for (const list of lists) {
      postings[at++] = list.length >> 8;
      postings[at++] = list.length;
      for (const posting of list) {
        postings[at++] = posting >> 16;
        postings[at++] = posting >> 8;
        postings[at++] = posting;
      }
    }
    return { terms: terms.join("\n"), postings };
  }
}
