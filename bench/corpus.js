import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** The Markdown files under a folder, as `{ path, text }`, by path. */
export function readCorpus(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(".md"))
    .map((entry) => relative(dir, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => !/(^|\/)\./.test(path))
    .sort()
    .map((path) => ({ path, text: readFileSync(join(dir, path), "utf8") }));
}

export function writeCorpus(dir, files) {
  for (const { path, text } of files) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

/** Each copy's texts differ from the others', so that nobody can store them once. */
export const tenfold = (files) =>
  Array.from({ length: 10 }, (_, copy) =>
    copy === 0
      ? files
      : files.map(({ path, text }) => ({ path: `copy-${copy}/${path}`, text: `${text}\nCopy ${copy}\n` })),
  ).flat();

/** Linked concepts of about 6 kB, whose words are as unevenly common as a language's. The same every time. */
export function generateCorpus(count) {
  const generator = xoroshiro128plus(1);
  const random = () => (generator.next() >>> 0) / 2 ** 32;
  const syllables = [..."bdfgklmnprstvz"].flatMap((consonant) =>
    [..."aeiou"].map((vowel) => consonant + vowel),
  );
  const spell = (rank) =>
    rank < 1 ? "" : syllables[rank % syllables.length] + spell(Math.floor(rank / syllables.length));
  const words = (length) => Array.from({ length }, () => spell(Math.floor(40_000 ** random()))).join(" ");
  const pathOf = (index) => `topic-${index % 40}/page-${index}.md`;
  return Array.from({ length: count }, (_, index) => {
    const link = () => `[${words(2)}](/${pathOf(Math.floor(random() * count))})`;
    const section = () =>
      `## ${words(3)}\n\n${words(120)}.\n\n${words(60)} ${link()}.\n\n- ${words(9)}\n- ${words(9)}\n`;
    const fields = `type: Concept\ntitle: Page ${index} ${words(3)}\ndescription: ${words(16)}\ntags: [${words(1)}, topic]`;
    const body = Array.from({ length: 1 + Math.floor(random() * 10) }, section).join("\n");
    return { path: pathOf(index), text: `---\n${fields}\n---\n\n${body}` };
  });
}

/** The page of median length, and the longest word in the first plain line of its body. */
export function sampleOf(files) {
  const candidates = files.filter(({ path }) => !/(^|\/)(index|log)\.md$/.test(path));
  candidates.sort((left, right) => left.text.length - right.text.length);
  for (const { path, text } of candidates.slice(candidates.length >> 1)) {
    const words = /\n\r?\n(\p{L}[\p{L} ,]{20,})/u.exec(text)?.[1].split(/[ ,]/);
    if (words) return { path, word: words.sort((left, right) => right.length - left.length)[0] };
  }
  throw new Error("The corpus needs Markdown files with some prose in them.");
}
