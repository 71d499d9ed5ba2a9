import { readFileSync } from "node:fs";

export type Files = Record<string, string | Uint8Array>;

const WORDS = "river delta lantern orchard signal harbour meadow compass ledger thistle quarry".split(" ");

export const concept = (title: string, body: string, fields = "") =>
  `---\ntype: Note\ntitle: ${title}\n${fields}---\n\n${body}\n`;

/** The pages that tests visit by name. */
export const LANDMARKS: Files = {
  "guides/start.md": concept(
    "Start here",
    "The first paragraph.\n\nThe second paragraph.\n\nThe third paragraph.\n\n" +
      "See [the tour](tour.md) and [[Glossary]].",
    "tags: [guide]\n",
  ),
  "guides/tour.md": concept(
    "The tour",
    "A picture:\n\n![The logo](../images/logo.png)\n\nBack to [the start](start.md).",
  ),
  "guides/old.md": concept("Old news", "Nobody needs this page."),
  "guides/draft.md": concept("A draft", "This page has the wrong name."),
  "glossary.md": concept("Glossary", "A vault holds pages. A hub joins replicas."),
  "images/logo.png": readFileSync(new URL("../../public/icon-192.png", import.meta.url)),
};

/** The landmarks, and `count` linked notes of about `words` words each. The same every time. */
export function generateBundle(count = 20, words = 200): Files {
  const files = { ...LANDMARKS };
  for (let note = 0; note < count; note++) {
    const text = Array.from({ length: words }, (_, at) => WORDS[(note + at * at + (at >> 3)) % WORDS.length]);
    const body = `${text.join(" ")}.\n\nNext is [note ${(note + 1) % count}](note-${(note + 1) % count}.md).`;
    files[`notes/note-${note}.md`] = concept(`Note ${note}`, body, `tags: [${WORDS[note % 3]}]\n`);
  }
  return files;
}
