import { concat, toUtf8 } from "../bytes.ts";

const note = (front: string, body = "Text.\n") => `---\ntype: Note\n${front}---\n${body}`;
const utf16 = (text: string) => Uint8Array.from([...text].flatMap((letter) => [letter.charCodeAt(0), 0]));

/** Files that must come in without a word, and go out as they came. */
export const ORDINARY: Record<string, string | Uint8Array> = {
  "AGENTS.md": "# Rules\n\nNo newline ends this",
  "blank.md": "",
  "mark-only.md": "\uFEFF",
  "rules.md": "---\n\nProse between two rules.\n\n---\n",
  "empty-frontmatter.md": "---\n---\n",
  "journal/monday.md": "---\naliases:\n  - First day\ntags:\n---\n- [x] done\n",
  "yaml/as-typed.md": note(
    "price: 1.50\ncode: 007\nanswer: no\nday: 2027-01-04\nquoted: '2027-01-04'\nblank:\n",
  ),
  "yaml/remarks.md": note("\n# Why\nkey: value # beside\ntext: |+\n  kept\n\nlist:\n- b\n- a\n# last\n"),
  "yaml/anchors.md": note("unit: &unit {name: m}\nlength: *unit\n"),
  "yaml/flow.md": "---\n{type: Note, title: Flow}\n---\nText.\n",
  "yaml/prototype.md": note("__proto__: 1\nconstructor: 2\n"),
  "line-ends/windows.md": `\uFEFF${note("title: Windows\n").replaceAll("\n", "\r\n")}`,
  "line-ends/mixed.md": note("title: Mixed\r\n", "One\r\nTwo\nThree\r"),
  "line-ends/unclosed.md": "---\ntype: Note\n---",
  "names/LOUD.MD": "# Loud\n",
  "names/50% of (it)? #2 [x].md": note('title: "<b>[Half]</b>"\ndescription: |\n  Two\n  * lines\n'),
  "names/E\u0301te\u0301.md": note("", "E\u0301te\u0301\n"),
  "names/日記/一日目.md": note("title: 一日目\n"),
  "names/copy.conflict-00000000.conflict-11111111.md": "Named like a copy.\n",
  "names/CON": "A device, on Windows.",
  "own/index.md": "# Mine\n\n* [Log](Log.md)\n",
  "own/Log.md": "# Logarithms\n",
  "upper/INDEX.md": "# Shouted\n",
  "log.md": "# Log\n\n## 2026-01-01\n* Began.\n",
  "long.md": note("", "| a | row | of | cells |\n".repeat(12_000)),
  "files/bytes.bin": Uint8Array.from({ length: 256 }, (_, byte) => byte),
  "files/empty": "",
};

/** Files that come in with a warning, and go out as they came. */
export const ODD: Record<string, string | Uint8Array> = {
  "odd/colon.md": note("title: One: two\n"),
  "odd/commas.md": note("tags: one, two\n"),
  "odd/empty-type.md": "---\ntype: ''\n---\n",
  "odd/foreign.md": note("_id: user/7\n_rev: 2-ab\n"),
  "odd/latin1.md": concat([toUtf8("na"), Uint8Array.of(0xef), toUtf8("ve\n")]),
  "odd/template.md": note("day: {{date}}\n"),
  "odd/twice.md": note("owner: a\nowner: b\n"),
  "odd/utf16.md": utf16("# Saved by PowerShell\n"),
};

/** Bytes as a string of as many characters, without a stamp of ours, under a path in NFC. */
export function comparable(files: Record<string, string | Uint8Array>): Record<string, string> {
  const entries = Object.entries(files).map(([path, file]) => {
    const bytes = Array.from(typeof file === "string" ? toUtf8(file) : file, (byte) =>
      String.fromCharCode(byte),
    );
    return [path.normalize(), bytes.join("").replace(/^_id: "?\w{32}"?\r?\n_rev: [\w.]+-\w{8}\r?\n/m, "")];
  });
  return Object.fromEntries(entries);
}
