/** The words of a heading and its anchor, which take no scan of the body. */

/** Inline Markdown as the words that it shows, closely enough for a title, an anchor or a snippet. */
export const plainText = (markdown: string): string =>
  markdown
    .replace(/!?\[\[(?:[^[\]|\n]*\|)?([^[\]|\n]*)\]\]/g, "$1")
    .replace(/!?\[([^[\]\n]*)\]\((?:[^()\n]|\([^()\n]*\))*\)/g, "$1")
    .replace(
      /\\([!-/:-@[-`{-~])|`+([^`\n]*)`+|\*+(?=\S)|(?<=\S)\*+|~~|\b_{1,3}(?=[^\s_])|(?<=[^\s_])_{1,3}\b/g,
      "$1$2",
    );

/** As GitHub makes them, so that a link to a heading works there too. `text` has no Markdown in it. */
export const anchorOf = (text: string): string =>
  text
    .normalize("NFC")
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");

/** Gives the anchors of one page's headings, in order. A repeated one gets `-1`, `-2` and so on. */
export function anchorMaker(): (text: string) => string {
  const repeats = new Map<string, number>();
  return (text) => {
    const base = anchorOf(text);
    let anchor = base;
    while (repeats.has(anchor)) {
      const count = (repeats.get(base) ?? 0) + 1;
      repeats.set(base, count);
      anchor = `${base}-${count}`;
    }
    repeats.set(anchor, 0);
    return anchor;
  };
}

/** `line` is a heading without its opening marks. */
export const wordsOf = (line: string) => plainText(line.trim().replace(/(?:^|[ \t])#+$/, "")).trim();

/** The words of a top heading that the body opens with. */
export function firstTitle(body: string): string | undefined {
  const [, hashed, underlined] =
    /^(?:# +(.*)|(.+)\r?\n=+[ \t]*(?:\r?\n|$))/.exec(body.trimStart().slice(0, 1024)) ?? [];
  return wordsOf(hashed ?? underlined ?? "") || undefined;
}
