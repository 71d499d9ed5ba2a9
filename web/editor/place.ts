/** Opens the editor where the reader was, rather than at the top. */

export interface Place {
  /** The first words of the top block on the screen. */
  readonly words: readonly string[];
  /** How far down the page that is, from 0 to 1. It tells repeats of the words apart. */
  readonly depth: number;
}

/** Undefined while the top of the page is in view. */
export function readingPlace(article: HTMLElement): Place | undefined {
  const { left, top, width, height } = article.getBoundingClientRect();
  if (top > -100) return undefined;
  const blocks = [120, 140, 160, 200, 260].map((y) =>
    document.elementFromPoint(left + width / 2, y)?.closest("p, li, tr, pre, h1, h2, h3, h4"),
  );
  const block = blocks.find((each) => each instanceof HTMLElement);
  return { words: block?.innerText.match(/[\p{L}\p{N}]+/gu)?.slice(0, 4) ?? [], depth: -top / height };
}

/** Where in a page's Markdown a place is. */
export function offsetOf(text: string, { words, depth }: Place): number {
  const guess = Math.floor(Math.min(depth, 1) * text.length);
  // Between two words there may be marks, and a link's address.
  const pattern = new RegExp(words.join(String.raw`(?:\]\([^)\n]*\))?[^\p{L}\p{N}]{1,12}`), "gu");
  const found = words.length > 0 ? Array.from(text.matchAll(pattern), ({ index }) => index) : [];
  const [nearest = guess] = found.sort((a, b) => Math.abs(a - guess) - Math.abs(b - guess));
  return text.lastIndexOf("\n", nearest - 1) + 1;
}
