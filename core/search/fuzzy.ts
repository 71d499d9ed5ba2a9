/** Finds pages by a rough memory of their title, alias or path. */
import { distance } from "fastest-levenshtein";
import type { Named } from "../okf/directory.ts";
import { byPath, fileNameOf, withoutMarkdownExtension } from "../okf/paths.ts";
import { foldText } from "./words.ts";

export interface Suggestion extends Named {
  readonly title: string;
  /** The alias that matched, where it did better than the title. */
  readonly alias?: string;
}

/** A page's title, its aliases and its path, folded. */
const spellings = new WeakMap<Named, readonly string[]>();

function spellingsOf(page: Named): readonly string[] {
  let known = spellings.get(page);
  if (!known) {
    known = [page.title ?? "", ...(page.aliases ?? []), withoutMarkdownExtension(page.path)].map(foldText);
    spellings.set(page, known);
  }
  return known;
}

const startsWord = (text: string, at: number) => at === 0 || " /-_.(".includes(text.charAt(at - 1));

/** Above 1 where the text has every word. */
function wordScore(text: string, whole: string, words: readonly string[]): number {
  let score = text.startsWith(whole) ? 6 : 2;
  for (const word of words) {
    const at = text.indexOf(word);
    if (at < 0) return 0;
    if (startsWord(text, at)) score += 2 / words.length;
  }
  return score + (2 * whole.length) / text.length;
}

/** Up to 1 where the text has the letters in order, close together or at the starts of its words. */
function letterScore(text: string, letters: string): number {
  let [at, jumps] = [-1, 0];
  for (let index = 0; index < letters.length; index++) {
    const next = text.indexOf(letters.charAt(index), at + 1);
    if (next < 0) return 0;
    if (next > at + 1) jumps += startsWord(text, next) ? 0.25 : 1;
    at = next;
  }
  return jumps > letters.length / 2 ? 0 : 1 / (1 + jumps + text.length / 100);
}

/** Up to 1 where the text, or its last part as a path, is a few slips of the finger from what was typed. */
function likeness(text: string, typed: string): number {
  const name = typed.includes("/") ? text : fileNameOf(text);
  const slips = typed.length < 5 ? 1 : 2 + Math.floor(typed.length / 10);
  const apart = Math.abs(name.length - typed.length) > slips ? Infinity : distance(name, typed);
  return apart > slips ? 0 : 1 / (1 + apart);
}

export function suggest(pages: ReadonlySet<Named>, typed: string, limit: number): Suggestion[] {
  const whole = foldText(withoutMarkdownExtension(typed.trim().slice(0, 200)));
  if (!whole) return [];
  const words = whole.split(/\s+/);
  const letters = words.join("");
  const close = bestOf(pages, (text) => wordScore(text, whole, words) || letterScore(text, letters));
  const found = close.length > 0 ? close : bestOf(pages, (text) => likeness(text, whole));
  return found
    .sort((left, right) => right.score - left.score || byPath(left.page, right.page))
    .slice(0, limit)
    .map(({ page, spelling }) => ({
      ...page,
      title: page.title ?? page.path,
      alias: page.aliases?.[spelling - 1],
    }));
}

function bestOf(pages: ReadonlySet<Named>, scoreOf: (text: string) => number) {
  const found: { page: Named; score: number; spelling: number }[] = [];
  for (const page of pages) {
    const texts = spellingsOf(page);
    let [score, spelling] = [0, 0];
    for (let index = 0; index < texts.length; index++) {
      const own = scoreOf(texts[index] ?? "") * (index === 0 ? 1 : 0.9);
      if (own > score) [score, spelling] = [own, index];
    }
    if (score > 0) found.push({ page, score, spelling });
  }
  return found;
}
