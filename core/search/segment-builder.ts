import { linksOf } from "../okf/field-links.ts";
import { lifted } from "../okf/file.ts";
import type { Link } from "../okf/links.ts";
import { withoutMarkdownExtension } from "../okf/paths.ts";
import type { Transaction } from "../store/transaction.ts";
import type { Page } from "../vault/page.ts";
import { Postings } from "./postings.ts";
import {
  blockRows,
  fenceRows,
  nameRows,
  rowKey,
  type Segment,
  SUMMARIES_PER_ROW,
  summaryRows,
} from "./segment.ts";
import { namedBy, type StoredSummary, summarize } from "./summary.ts";
import { facetTerms, idTerm, linkTerm, namesOf, nameTerm } from "./terms.ts";
import { roomFor, Vocabulary } from "./vocabulary.ts";

/**
 * A posting's impact, from 1 to 255, is BM25's share for the text plus a share for the best place that names the
 * page by that word. The usual length is fixed, so that impacts of different segments compare.
 */
const TEXT_IMPACT = 135;
const [SATURATION, LENGTH_BIAS, USUAL_WORDS] = [1.6, 0.6, 500];
const NAMING = { title: 120, alias: 60, tag: 35, description: 25, path: 20 };

const KEYS = /^[ \t-]*[\w-]+:/gm;

/** The fields' values and the body, without the paths that Markdown links hide behind their text. */
function searchedText({ fields, body }: Page, links: readonly Link[]): string {
  const parts = [
    fields
      .map(({ source }) => source)
      .join("")
      .replace(KEYS, ""),
  ];
  let from = 0;
  for (const { form, targetStart, targetEnd } of links) {
    if (form !== "markdown") continue;
    parts.push(body.slice(from, targetStart));
    from = targetEnd;
  }
  return parts.join("") + body.slice(from);
}

export class SegmentBuilder {
  weight = 0;
  readonly summaries: StoredSummary[] = [];
  readonly #vocabulary: Vocabulary;
  readonly #postings = new Postings();
  /** By term, for the page at hand: how often it occurs times 256, plus its best bonus. */
  #tallies = new Int32Array(1024);
  #seen: number[] = [];

  constructor(expectedPages: number) {
    this.#vocabulary = new Vocabulary(expectedPages);
  }

  add(page: Page): void {
    const summary = summarize({ ...page, ...lifted(page) });
    const links = linksOf(page);
    const text = searchedText(page, links);
    const words = this.#tally(this.#vocabulary.scan(text), 0);
    this.#name(summary.title, NAMING.title);
    for (const alias of summary.aliases) this.#name(alias, NAMING.alias);
    for (const tag of summary.tags) this.#name(tag, NAMING.tag);
    this.#name(summary.description ?? "", NAMING.description);
    this.#name(withoutMarkdownExtension(page.path), NAMING.path);
    const marks = [
      idTerm(page.id),
      ...namesOf(summary).map(nameTerm),
      ...facetTerms(summary),
      ...links.flatMap((link) => linkTerm(link, page.path) ?? []),
    ];
    this.#tally(Int32Array.from(marks.map((term) => this.#vocabulary.numberOf(term))), 0);
    this.#post(
      this.summaries.push(summary) - 1,
      SATURATION * (1 - LENGTH_BIAS + (LENGTH_BIAS * words) / USUAL_WORDS),
    );
    this.weight += text.length;
  }

  /** A word says more of a page whose name is short. */
  #name(text: string, impact: number): void {
    this.#tally(
      this.#vocabulary.scan(text),
      Math.round(impact * (0.4 + 0.6 * Math.min(1, 12 / text.length))),
    );
  }

  #tally(terms: Int32Array, bonus: number): number {
    const tallies = (this.#tallies = roomFor(this.#tallies, this.#vocabulary.terms.length));
    for (const term of terms) {
      const tally = tallies[term] ?? 0;
      if (tally === 0) this.#seen.push(term);
      tallies[term] = tally + 256 + Math.max(0, bonus - (tally & 255));
    }
    return terms.length;
  }

  #post(slot: number, damping: number): void {
    for (const term of this.#seen) {
      const tally = this.#tallies[term] ?? 0;
      const count = tally >>> 8;
      this.#postings.add(term, slot, Math.ceil((TEXT_IMPACT * count) / (count + damping)) + (tally & 255));
      this.#tallies[term] = 0;
    }
    this.#seen = [];
  }

  write(tx: Transaction, id: string): Segment {
    const { summaries, weight } = this;
    const blocks = this.#postings.blocks(this.#vocabulary.terms);
    for (const [row, block] of blocks.entries()) blockRows.put(tx, rowKey({ id }, row), block);
    fenceRows.put(
      tx,
      id,
      blocks.map(({ terms }) => terms.split("\n", 1)[0] ?? ""),
    );
    nameRows.put(tx, id, summaries.map(namedBy));
    for (let slot = 0; slot < summaries.length; slot += SUMMARIES_PER_ROW) {
      summaryRows.put(
        tx,
        rowKey({ id }, slot / SUMMARIES_PER_ROW),
        summaries.slice(slot, slot + SUMMARIES_PER_ROW),
      );
    }
    return { id, slots: summaries.length, weight, blocks: blocks.length, struck: [] };
  }
}
