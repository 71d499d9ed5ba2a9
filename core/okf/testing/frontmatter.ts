import fc from "fast-check";

/** Fields as people and tools write them, by key. */
export const SOURCES = {
  type: ["type: Note\n", 'type: "Big Table"  # kind\n'],
  title: [
    "title: 1984\n",
    "title: 'It''s: here'\n",
    "title: >-\n  Folded\n\n  twice\n",
    '"title": Plain\n  and on\n',
  ],
  tags: [
    "tags: [a, b]\n",
    'tags: [ a,"b, c" , it\'s ] # mine\n',
    "tags:\n- b\n# between\n- a  # first\n",
    "tags:\n    - a\n    -\n    - 2026\n",
    "tags: a\n",
    "tags:\n",
    "tags: []\n",
    "tags: [\n  a,\n  b,\n]\n",
  ],
  verified: [
    "verified: { by: human:kim, at: 2026-06-01T09:00:00Z }\n",
    "verified:\n  - by: bot/1\n    at: 2026-06-01\n",
  ],
  sources: [
    "sources:\n  - id: a\n    resource: /a.md\n  - { id: b, resource: 'x, y' }\n",
    "sources: [{ id: a, n: [1, 2] }]\n",
  ],
  version: ["version: 1.10\n", "version: 00501   # zip\n", "version:\n"],
  note: ["note: |+\n  kept\n\n", "note: |\n  # no comment\n  ---\n", "note:\n  deep:\n    - 1\n  # inner\n"],
  ["__proto__"]: ["__proto__: { polluted: true }\n"],
  größe: ["größe: 'no'\n"],
};

const aside = fc.constantFrom("", "", "# A comment\n", "\n# Spaced\n");

/** A file whose frontmatter is valid. */
export const tidyFile = fc
  .tuple(
    fc
      .shuffledSubarray(Object.values(SOURCES))
      .chain((keys) => fc.tuple(...keys.map((forms) => fc.tuple(aside, fc.constantFrom(...forms))))),
    aside,
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\uFEFF"),
  )
  .map(([fields, tail, lineEnd, mark]) =>
    `${mark}---\n${fields.flat().join("")}${tail}---\nText.\n`.replaceAll("\n", lineEnd),
  );

const scrap = fc.constantFrom(
  ...[
    "a",
    "b",
    "k:",
    "k: ",
    "type: ",
    "tags: ",
    "- ",
    "  ",
    " ",
    "\n",
    "\n",
    "\n  ",
    "\n  - ",
    "\n- ",
    "\r\n",
    "\r",
    "\t",
  ],
  ...[
    "#",
    " # c",
    ":",
    "[",
    "]",
    "{",
    "}",
    ",",
    '"',
    "'",
    "|",
    ">",
    "&x ",
    "*x",
    "? ",
    "!",
    "---",
    "...",
    "~",
    "é",
    "\uFEFF",
  ],
);

/** Text made of YAML's own marks, which is seldom valid. */
export const rubble = fc.array(scrap, { maxLength: 14 }).map((scraps) => scraps.join(""));

const line = fc.tuple(
  fc.constantFrom("", "", "", " ", "  ", "  ", "    "),
  fc.constantFrom("", "", "- "),
  fc.constantFrom("", "a:", "b:", "c: ", "d: ", "e: ", "f: ", "true: "),
  fc.oneof(
    fc.constantFrom("", "", "x", "x y ", "a:b", "x#y", "null", '"q"', "'q'", "[x, y z]", "[]"),
    rubble,
  ),
);

/** Lines that are each nearly plain, at indents that may not agree. */
export const nearlyPlain = fc
  .array(line, { maxLength: 5 })
  .map((lines) => lines.map((parts) => `${parts.join("")}\n`).join(""));
